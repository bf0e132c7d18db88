package tap.internal.fields;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.Interpreter;
import tap.spi.FieldUse;

/** Tells a {@link UseTracer} what the instructions of one method do with its arguments. */
final class UseInterpreter extends Interpreter<Referents> {
  private final UseTracer tracer;
  private final MethodBody method;
  private final Iterator<Referents> arguments;
  private final Map<AbstractInsnNode, Referent> allocated = new HashMap<>();
  private Referents returned = Referents.NULL;

  UseInterpreter(UseTracer tracer, MethodBody method, List<Referents> arguments) {
    super(Opcodes.ASM9);
    this.tracer = tracer;
    this.method = method;
    this.arguments = arguments.iterator();
  }

  /** Goes through the method, and gives what it may return. */
  Referents run() {
    Analyzer<Referents> analyzer =
        new Analyzer<>(this) {
          @Override
          protected Frame<Referents> newFrame(int locals, int stack) {
            return new ConstructingFrame(locals, stack);
          }

          @Override
          protected Frame<Referents> newFrame(Frame<? extends Referents> frame) {
            return newFrame(frame.getLocals(), frame.getMaxStackSize()).init(frame);
          }
        };
    try {
      analyzer.analyze(method.owner.getName().replace('.', '/'), method.node);
    } catch (AnalyzerException e) {
      throw new IllegalStateException(e);
    }
    return returned.sized(1);
  }

  /** A constructor returns nothing, but changes what the copies of its receiver stand for. */
  private final class ConstructingFrame extends Frame<Referents> {
    ConstructingFrame(int locals, int stack) {
      super(locals, stack);
    }

    @Override
    public void execute(AbstractInsnNode instruction, Interpreter<Referents> interpreter)
        throws AnalyzerException {
      if (!(instruction instanceof MethodInsnNode call) || !call.name.equals("<init>")) {
        super.execute(instruction, interpreter);
        return;
      }
      List<Referents> given = new ArrayList<>();
      for (int left = Type.getArgumentCount(call.desc); left > 0; left--) {
        given.add(0, pop());
      }
      Referents blank = pop();
      Referents object = tracer.construct(CallTarget.of(call, method), given);
      for (int i = 0; i < getStackSize(); i++) {
        setStack(i, getStack(i).equals(blank) ? object : getStack(i));
      }
      for (int i = 0; i < getLocals(); i++) {
        setLocal(i, getLocal(i).equals(blank) ? object : getLocal(i));
      }
    }
  }

  @Override
  public @Nullable Referents newValue(@Nullable Type type) {
    return Type.VOID_TYPE.equals(type)
        ? null
        : Referents.UNKNOWN.sized(type == null ? 1 : type.getSize());
  }

  @Override
  public Referents newParameterValue(boolean isInstanceMethod, int local, Type type) {
    return arguments.next().sized(type.getSize());
  }

  @Override
  public Referents newOperation(AbstractInsnNode instruction) {
    if (instruction instanceof FieldInsnNode read) {
      tracer.readsState(read, method);
    }
    return switch (instruction.getOpcode()) {
      // Null has no fields, but code that may write it in place of its input is not a filter.
      case Opcodes.ACONST_NULL -> tracer.pure ? Referents.UNKNOWN : Referents.NULL;
      case Opcodes.NEW -> fresh(instruction);
      default -> unknown(instruction);
    };
  }

  private Referents fresh(AbstractInsnNode instruction) {
    allocated.putIfAbsent(instruction, new Referent.Fresh());
    return Referents.of(allocated.get(instruction));
  }

  private static Referents unknown(AbstractInsnNode instruction) {
    return Referents.UNKNOWN.sized(Instructions.resultSize(instruction));
  }

  @Override
  public Referents copyOperation(AbstractInsnNode instruction, Referents value) {
    return value;
  }

  @Override
  public Referents unaryOperation(AbstractInsnNode instruction, Referents value) {
    return switch (instruction.getOpcode()) {
      case Opcodes.CHECKCAST -> value;
      case Opcodes.NEWARRAY, Opcodes.ANEWARRAY -> fresh(instruction);
      case Opcodes.GETFIELD ->
          tracer
              .field(value, (FieldInsnNode) instruction, method)
              .sized(Instructions.resultSize(instruction));
      case Opcodes.PUTSTATIC, Opcodes.ATHROW -> store(value, false);
      default -> unknown(instruction);
    };
  }

  private Referents store(Referents value, boolean unseen) {
    tracer.use(value, FieldUse.ALL);
    tracer.pure &= unseen;
    return Referents.UNKNOWN;
  }

  @Override
  public Referents binaryOperation(
      AbstractInsnNode instruction, Referents first, Referents second) {
    return instruction.getOpcode() == Opcodes.PUTFIELD
        ? store(second, false)
        : unknown(instruction);
  }

  @Override
  public Referents ternaryOperation(
      AbstractInsnNode instruction, Referents array, Referents index, Referents value) {
    return store(value, array.only() instanceof Referent.Fresh && value.known().isEmpty());
  }

  @Override
  public Referents naryOperation(AbstractInsnNode instruction, List<? extends Referents> values) {
    List<Referents> given = new ArrayList<>(values);
    if (instruction instanceof MethodInsnNode call) {
      return tracer.call(CallTarget.of(call, method), given).sized(Instructions.resultSize(call));
    } else if (instruction instanceof InvokeDynamicInsnNode call) {
      if (call.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")) {
        Handle handle = (Handle) call.bsmArgs[1];
        CallTarget target =
            new CallTarget(
                CallTarget.opcode(handle.getTag()),
                method.resolve(handle.getOwner()),
                handle.getName(),
                handle.getDesc(),
                List.of());
        String descriptor = ((Type) call.bsmArgs[0]).getDescriptor();
        return tracer.closure(call, new Referent.Closure(call.name, descriptor, target, given));
      }
      tracer.pure &= call.bsm.getOwner().equals("java/lang/invoke/StringConcatFactory");
    }
    tracer.escape(given);
    return unknown(instruction);
  }

  @Override
  public void returnOperation(AbstractInsnNode instruction, Referents value, Referents expected) {
    returned = returned.or(value);
  }

  @Override
  public Referents merge(Referents first, Referents second) {
    return first.or(second);
  }
}
