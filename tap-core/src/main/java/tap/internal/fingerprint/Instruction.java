package tap.internal.fingerprint;

import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** One bytecode instruction, free of the constant pool and of byte offsets. */
final class Instruction {
  private static final int[] NONE = {};

  /** The growth of each simple opcode, plus four; twenty opcodes to a line. */
  private static final String GROWTH =
      "45555555566555665544" // 0
          + "45656544444444444444" // 20
          + "44444434343333323234" // 40
          + "44444444444444444441" // 60
          + "01011113255566643232" // 80
          + "32323232323232324444" // 100
          + "33333332323245453344" // 120
          + "55343444133113333332" // 140
          + "22222224543332323444" // 160
          + "44444445444344334433"; // 180

  final int opcode;
  int line;
  int operand;
  String owner = "";
  String name = "";
  String descriptor = "";
  List<Object> constants = List.of();

  /** Distances in instructions. A switch has its default first, then one for each key. */
  int[] jumps = NONE;

  int[] keys = NONE;

  Instruction(int opcode) {
    this.opcode = opcode;
  }

  Instruction(int opcode, String owner, String name, String descriptor) {
    this(opcode);
    this.owner = owner;
    this.name = name;
    this.descriptor = descriptor;
  }

  /** The instruction that does what a method handle does. */
  static Instruction of(Handle handle) {
    int opcode =
        switch (handle.getTag()) {
          case Opcodes.H_GETFIELD -> Opcodes.GETFIELD;
          case Opcodes.H_GETSTATIC -> Opcodes.GETSTATIC;
          case Opcodes.H_PUTFIELD -> Opcodes.PUTFIELD;
          case Opcodes.H_PUTSTATIC -> Opcodes.PUTSTATIC;
          case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
          case Opcodes.H_INVOKEVIRTUAL, Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEVIRTUAL;
          default -> Opcodes.INVOKESPECIAL;
        };
    return new Instruction(opcode, handle.getOwner(), handle.getName(), handle.getDesc());
  }

  boolean isCall() {
    return opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.INVOKEINTERFACE;
  }

  boolean isStaticAccess() {
    return opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC;
  }

  boolean isArrayStore() {
    return opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE;
  }

  boolean neverFallsThrough() {
    return opcode == Opcodes.ATHROW || (opcode >= Opcodes.GOTO && opcode <= Opcodes.RETURN);
  }

  /** The stack slots that a call takes, its receiver included. */
  int argumentSlots() {
    boolean noReceiver = opcode == Opcodes.INVOKESTATIC || opcode == Opcodes.INVOKEDYNAMIC;
    return (Type.getArgumentsAndReturnSizes(descriptor) >> 2) - (noReceiver ? 1 : 0);
  }

  /** By how many slots the operand stack grows. */
  int growth() {
    if (isCall() || opcode == Opcodes.INVOKEDYNAMIC) {
      return (Type.getArgumentsAndReturnSizes(descriptor) & 3) - argumentSlots();
    }
    int size = descriptor.equals("J") || descriptor.equals("D") ? 2 : 1;
    return switch (opcode) {
      case Opcodes.LDC ->
          constants.get(0) instanceof Long || constants.get(0) instanceof Double ? 2 : 1;
      case Opcodes.GETSTATIC -> size;
      case Opcodes.PUTSTATIC -> -size;
      case Opcodes.GETFIELD -> size - 1;
      case Opcodes.PUTFIELD -> -size - 1;
      case Opcodes.MULTIANEWARRAY -> 1 - operand;
      default -> GROWTH.charAt(opcode) - '4';
    };
  }
}
