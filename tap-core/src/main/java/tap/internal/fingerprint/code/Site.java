package tap.internal.fingerprint.code;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * An instruction of a method, and the value that it gives. Each parameter has a site too. Sites are
 * compared by identity.
 */
public final class Site {
  public final MethodCode method;
  public final AbstractInsnNode instruction;

  /** Its position among the instructions. Parameter {@code n}, counting a receiver, has -1 - n. */
  public final int position;

  private @Nullable MethodCode reference;

  Site(MethodCode method, AbstractInsnNode instruction, int position) {
    this.method = method;
    this.instruction = instruction;
    this.position = position;
  }

  public int opcode() {
    return instruction.getOpcode();
  }

  public Class<?> from() {
    return method.owner.type;
  }

  public boolean isParameter() {
    return position < 0;
  }

  public boolean isReturn() {
    return opcode() >= Opcodes.IRETURN && opcode() <= Opcodes.RETURN;
  }

  public boolean isArrayStore() {
    return opcode() >= Opcodes.IASTORE && opcode() <= Opcodes.SASTORE;
  }

  public boolean isFieldStore() {
    return opcode() == Opcodes.PUTFIELD || opcode() == Opcodes.PUTSTATIC;
  }

  /** Whether it calls a method on an object, which is then its first operand. */
  public boolean hasReceiver() {
    return instruction instanceof MethodInsnNode && opcode() != Opcodes.INVOKESTATIC;
  }

  /** The name of the method that it calls, or of the field that it uses; else empty. */
  public String name() {
    return instruction instanceof MethodInsnNode call
        ? call.name
        : instruction instanceof FieldInsnNode field ? field.name : "";
  }

  /** The internal name of the class whose member it uses, or that it makes; else empty. */
  public String owner() {
    if (instruction instanceof TypeInsnNode type) {
      return type.desc;
    }
    return instruction instanceof MethodInsnNode call
        ? call.owner
        : instruction instanceof FieldInsnNode field ? field.owner : "";
  }

  /** The descriptor of the member that it uses; else empty. */
  public String descriptor() {
    if (instruction instanceof InvokeDynamicInsnNode dynamic) {
      return dynamic.desc;
    }
    return instruction instanceof MethodInsnNode call
        ? call.desc
        : instruction instanceof FieldInsnNode field ? field.desc : "";
  }

  public int operandCount() {
    return method.flow().operandsOf(this).size();
  }

  /** The sites that may have given an operand. Variables, copies and casts are seen through. */
  public List<Site> operand(int index) {
    List<List<Site>> operands = method.flow().operandsOf(this);
    return index >= 0 && index < operands.size() ? operands.get(index) : List.of();
  }

  /** The instructions that take the value. */
  public List<DataFlow.Use> uses() {
    return method.flow().usesOf(this);
  }

  /** The constructor call that fills in the object which this instruction allocates. */
  public @Nullable Site constructor() {
    for (DataFlow.Use use : uses()) {
      if (use.operand() == 0 && use.site().name().equals("<init>")) {
        return use.site();
      }
    }
    return null;
  }

  /** The positions to which it may jump. */
  public List<Integer> jumps() {
    List<LabelNode> labels = new ArrayList<>();
    if (instruction instanceof JumpInsnNode jump) {
      labels.add(jump.label);
    } else if (instruction instanceof TableSwitchInsnNode table) {
      labels.add(table.dflt);
      labels.addAll(table.labels);
    } else if (instruction instanceof LookupSwitchInsnNode lookup) {
      labels.add(lookup.dflt);
      labels.addAll(lookup.labels);
    }
    List<Integer> positions = new ArrayList<>();
    for (LabelNode label : labels) {
      positions.add(method.positionOf(label));
    }
    return positions;
  }

  /** Whether the method may, from a position on, go past this instruction or end before it. */
  public boolean mayBeSkippedFrom(int start) {
    for (Site earlier : method.sites().subList(start, position)) {
      for (int target : earlier.jumps()) {
        if (target > position) {
          return true;
        }
      }
      if (earlier.isReturn()) {
        return true;
      }
    }
    return false;
  }

  /**
   * The body of the lambda or method reference that it makes; else null. The body's first
   * parameters are this instruction's operands.
   */
  public @Nullable MethodCode lambda() {
    if (reference == null
        && instruction instanceof InvokeDynamicInsnNode dynamic
        && dynamic.bsm.getOwner().endsWith("/LambdaMetafactory")
        && dynamic.bsmArgs[1] instanceof Handle target) {
      reference = bodyOf(method.owner, target);
    }
    return reference;
  }

  /** The body of a lambda that a class makes, or a method that stands for a method reference. */
  public static MethodCode bodyOf(ClassCode host, Handle target) {
    MethodCode own =
        target.getOwner().equals(host.node.name)
            ? host.methods.get(target.getName() + target.getDesc())
            : null;
    return own != null && own.isNumbered() && !own.name.equals("<init>")
        ? own
        : MethodCode.calling(host, target);
  }

  /** The instruction that makes the call that a method handle does. */
  static MethodInsnNode callOf(Handle handle) {
    int opcode =
        switch (handle.getTag()) {
          case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
          case Opcodes.H_INVOKEVIRTUAL, Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEVIRTUAL;
          default -> Opcodes.INVOKESPECIAL;
        };
    return new MethodInsnNode(opcode, handle.getOwner(), handle.getName(), handle.getDesc(), false);
  }

  /** The call or field, for people. */
  public String what() {
    String type = Names.label(owner());
    return name().equals("<init>") ? "new " + type : type + "." + name();
  }

  /** Where it stands, for people. */
  public String where() {
    for (AbstractInsnNode each = instruction; each != null; each = each.getPrevious()) {
      if (each instanceof LineNumberNode number) {
        return method.label() + " (line " + number.line + ")";
      }
    }
    return method.label();
  }
}
