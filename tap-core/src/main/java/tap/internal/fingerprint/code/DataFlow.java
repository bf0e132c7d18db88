package tap.internal.fingerprint.code;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Which instructions of one method give the values that others take. */
public final class DataFlow {
  /** An instruction that takes a value, and as which operand. A call's receiver is the first. */
  public record Use(Site site, int operand) {}

  private final List<Site> parameters = new ArrayList<>();
  private final Map<AbstractInsnNode, Site> sites = new HashMap<>();
  private final Map<Site, List<List<Site>>> operands = new HashMap<>();
  private final Map<Site, List<Use>> uses = new HashMap<>();
  private final int[] stackSizes;

  DataFlow(MethodCode method) {
    for (Site site : method.sites()) {
      sites.put(site.instruction, site);
    }
    Frame<SourceValue>[] frames;
    try {
      frames = new Analyzer<>(new Recorder(method)).analyze(method.owner.node.name, method.node);
    } catch (AnalyzerException e) {
      throw new VerifyError(method.label() + ": " + e.getMessage());
    }
    stackSizes = new int[method.sites().size() + 1];
    for (Site site : method.sites()) {
      Frame<SourceValue> frame = frames[method.node.instructions.indexOf(site.instruction)];
      stackSizes[site.position] = frame == null ? 0 : frame.getStackSize();
      List<List<Site>> taken = operandsOf(site);
      for (int i = 0; i < taken.size(); i++) {
        for (Site giver : taken.get(i)) {
          uses.putIfAbsent(giver, new ArrayList<>());
          usesOf(giver).add(new Use(site, i));
        }
      }
    }
  }

  /**
   * The site of a parameter, counting the receiver; none if the method has no such one, or no code.
   */
  public List<Site> parameter(int index) {
    return index >= 0 && index < parameters.size() ? List.of(parameters.get(index)) : List.of();
  }

  int stackSizeBefore(int position) {
    return stackSizes[position];
  }

  List<List<Site>> operandsOf(Site site) {
    return operands.getOrDefault(site, List.of());
  }

  List<Use> usesOf(Site site) {
    return uses.getOrDefault(site, List.of());
  }

  /** ASM visits an instruction until its operands stop growing, so the last record is whole. */
  private final class Recorder extends SourceInterpreter {
    private final MethodCode method;

    Recorder(MethodCode method) {
      super(Opcodes.ASM9);
      this.method = method;
    }

    @Override
    public SourceValue newParameterValue(boolean ofInstance, int local, Type type) {
      Site parameter = new Site(method, new InsnNode(Opcodes.NOP), -1 - parameters.size());
      parameters.add(parameter);
      sites.put(parameter.instruction, parameter);
      return new SourceValue(type.getSize(), parameter.instruction);
    }

    @Override
    public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
      return value;
    }

    @Override
    public SourceValue unaryOperation(AbstractInsnNode instruction, SourceValue value) {
      if (instruction.getOpcode() == Opcodes.CHECKCAST) {
        return value;
      }
      note(instruction, List.of(value));
      return super.unaryOperation(instruction, value);
    }

    @Override
    public SourceValue binaryOperation(AbstractInsnNode instruction, SourceValue a, SourceValue b) {
      note(instruction, List.of(a, b));
      return super.binaryOperation(instruction, a, b);
    }

    @Override
    public SourceValue ternaryOperation(
        AbstractInsnNode instruction, SourceValue a, SourceValue b, SourceValue c) {
      note(instruction, List.of(a, b, c));
      return super.ternaryOperation(instruction, a, b, c);
    }

    @Override
    public SourceValue naryOperation(
        AbstractInsnNode instruction, List<? extends SourceValue> values) {
      note(instruction, values);
      return super.naryOperation(instruction, values);
    }

    private void note(AbstractInsnNode instruction, List<? extends SourceValue> values) {
      List<List<Site>> all = new ArrayList<>();
      for (SourceValue value : values) {
        Map<Integer, Site> givers = new TreeMap<>();
        for (AbstractInsnNode giver : value.insns) {
          Site site = Objects.requireNonNull(sites.get(giver));
          givers.put(site.position, site);
        }
        all.add(List.copyOf(givers.values()));
      }
      operands.put(Objects.requireNonNull(sites.get(instruction)), all);
    }
  }
}
