package tap.internal.fields;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Facts about the JVM's instructions. */
final class Instructions {
  private Instructions() {}

  /** How many slots the value takes that an instruction computes: 2 for a long or double. */
  static int resultSize(AbstractInsnNode instruction) {
    if (instruction instanceof FieldInsnNode field) {
      return Type.getType(field.desc).getSize();
    } else if (instruction instanceof MethodInsnNode call) {
      return Math.max(1, Type.getReturnType(call.desc).getSize());
    } else if (instruction instanceof InvokeDynamicInsnNode call) {
      return Math.max(1, Type.getReturnType(call.desc).getSize());
    } else if (instruction instanceof LdcInsnNode constant) {
      return constant.cst instanceof Long || constant.cst instanceof Double ? 2 : 1;
    }
    int opcode = instruction.getOpcode();
    if (opcode >= Opcodes.IADD && opcode <= Opcodes.LXOR) {
      return opcode % 2 == 0 ? 1 : 2; // They go int, long, float, double, or int, long.
    }
    return switch (opcode) {
      case Opcodes.LCONST_0, Opcodes.LCONST_1, Opcodes.DCONST_0, Opcodes.DCONST_1 -> 2;
      case Opcodes.LALOAD, Opcodes.DALOAD -> 2;
      case Opcodes.I2L, Opcodes.I2D, Opcodes.L2D, Opcodes.F2L, Opcodes.F2D, Opcodes.D2L -> 2;
      default -> 1;
    };
  }
}
