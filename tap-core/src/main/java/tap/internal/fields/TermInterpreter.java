package tap.internal.fields;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.analysis.Interpreter;
import tap.internal.fields.Term.Sort;
import tap.type.Field;
import tap.type.RecordType;

/** The terms that one method's instructions compute, other than calls. */
final class TermInterpreter extends Interpreter<Term> {
  private final MethodBody method;
  private final RecordType<?> type;

  TermInterpreter(MethodBody method, RecordType<?> type) {
    super(Opcodes.ASM9);
    this.method = method;
    this.type = type;
  }

  private static Term sized(Term term, AbstractInsnNode instruction) {
    return term.sized(Instructions.resultSize(instruction));
  }

  @Override
  public Term newValue(@Nullable Type declared) {
    return Term.UNKNOWN;
  }

  @Override
  public Term newOperation(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    Object value = null;
    if (opcode == Opcodes.NEW) {
      return Term.of(Sort.BLANK, instruction);
    } else if (opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.ICONST_5) {
      value = opcode - Opcodes.ICONST_0;
    } else if (opcode == Opcodes.LCONST_0 || opcode == Opcodes.LCONST_1) {
      value = (long) opcode - Opcodes.LCONST_0;
    } else if (opcode == Opcodes.DCONST_0 || opcode == Opcodes.DCONST_1) {
      value = (double) opcode - Opcodes.DCONST_0;
    } else if (instruction instanceof IntInsnNode push) {
      value = push.operand;
    } else if (instruction instanceof LdcInsnNode load) {
      value = load.cst instanceof Number || load.cst instanceof String ? load.cst : null;
    } else if (instruction instanceof FieldInsnNode read) {
      value = method.finalValue(read, null);
    }
    return sized(Term.constant(value), instruction);
  }

  @Override
  public Term copyOperation(AbstractInsnNode instruction, Term value) {
    return value;
  }

  @Override
  public Term unaryOperation(AbstractInsnNode instruction, Term value) {
    Term result = Term.UNKNOWN;
    if (instruction.getOpcode() == Opcodes.CHECKCAST) {
      result = value;
    } else if (instruction.getOpcode() == Opcodes.I2L && value.is(Sort.FIELD)) {
      result = value;
    } else if (value.is(Sort.CONSTANT) && value.constant() instanceof Integer number) {
      result = instruction.getOpcode() == Opcodes.I2L ? Term.constant(number.longValue()) : result;
    } else if (instruction instanceof FieldInsnNode read) {
      Field field = type.field(read.name).orElse(null);
      if (value.is(Sort.RECORD) && field != null && field.type().kind().isScalar()) {
        result = new Term(1, Sort.FIELD, null, field, 0);
      } else if (value.is(Sort.CONSTANT)) {
        result = Term.constant(method.finalValue(read, value.constant()));
      }
    }
    return sized(result, instruction);
  }

  @Override
  public Term binaryOperation(AbstractInsnNode instruction, Term first, Term second) {
    return switch (instruction.getOpcode()) {
      case Opcodes.LCMP -> Term.difference(first, second, 0);
      case Opcodes.DCMPL -> Term.difference(first, second, Term.LESS);
      case Opcodes.DCMPG -> Term.difference(first, second, Term.GREATER);
      default -> sized(Term.UNKNOWN, instruction);
    };
  }

  @Override
  public Term ternaryOperation(AbstractInsnNode instruction, Term array, Term index, Term value) {
    return Term.UNKNOWN;
  }

  @Override
  public Term naryOperation(AbstractInsnNode instruction, List<? extends Term> values) {
    return sized(Term.UNKNOWN, instruction);
  }

  @Override
  public void returnOperation(AbstractInsnNode instruction, Term value, Term expected) {}

  @Override
  public Term merge(Term first, Term second) {
    return Term.UNKNOWN;
  }
}
