package tap.internal.fingerprint;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** The depth of the operand stack through a method, which shows where a value goes. */
final class OperandStack {
  private final List<Instruction> code;
  private final int[] depths;
  private final boolean[] jumpedTo;

  OperandStack(MethodCode method) {
    code = method.instructions;
    depths = new int[code.size() + 1];
    jumpedTo = new boolean[code.size() + 1];
    Arrays.fill(depths, -1);
    for (MethodCode.Handler handler : method.handlers) {
      depths[handler.target()] = 1;
    }
    for (int i = 0; i < code.size(); i++) {
      Instruction instruction = code.get(i);
      depths[i] = Math.max(depths[i], 0);
      int after = depths[i] + instruction.growth();
      for (int jump : instruction.jumps) {
        jumpedTo[i + jump] = true;
        depths[i + jump] = after;
      }
      if (!instruction.neverFallsThrough()) {
        depths[i + 1] = after;
      }
    }
  }

  int depthBefore(int index) {
    return depths[index];
  }

  /** Where the reference that an instruction gives comes to lie. */
  int slotOf(int index) {
    Instruction giver = code.get(index);
    return giver.isCall()
            || giver.opcode == Opcodes.GETFIELD
            || giver.opcode == Opcodes.INVOKEDYNAMIC
        ? depths[index] + giver.growth() - 1
        : depths[index];
  }

  /** The index of the instruction that takes the reference pushed at an index, or jumps with it. */
  int consumerOf(int index) {
    int slot = slotOf(index);
    for (int i = index + 1; i < code.size(); i++) {
      Instruction next = code.get(i);
      int opcode = next.opcode;
      int taken;
      if (next.isCall() || opcode == Opcodes.INVOKEDYNAMIC) {
        taken = next.argumentSlots();
      } else if (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD) {
        taken = 2;
      } else if (opcode == Opcodes.GETFIELD
          || opcode == Opcodes.ARRAYLENGTH
          || opcode == Opcodes.INSTANCEOF
          || opcode == Opcodes.DUP
          || opcode == Opcodes.GOTO) {
        taken = 1;
      } else {
        taken = -next.growth();
      }
      if (depths[i] - taken <= slot) {
        return i;
      }
    }
    return index;
  }

  /** Whether the value pushed at an index is the receiver of a call. */
  boolean isReceiver(int index, int call) {
    Instruction instruction = code.get(call);
    return instruction.isCall()
        && instruction.opcode != Opcodes.INVOKESTATIC
        && depths[call] - instruction.argumentSlots() == slotOf(index);
  }

  /** Whether a call has no result, or its result is dropped. */
  boolean isStatement(int call) {
    int next = call + 1 < code.size() ? code.get(call + 1).opcode : Opcodes.NOP;
    return code.get(call).descriptor.endsWith(")V") || next == Opcodes.POP || next == Opcodes.POP2;
  }

  /** The first constant of a kind that a call is given, on every path; null if there is none. */
  <T> @Nullable T constantGiven(int call, Class<T> kind) {
    T found = null;
    for (int i = call - 1; i >= 0 && !jumpedTo[i + 1] && depths[i + 1] > 0; i--) {
      Instruction earlier = code.get(i);
      if (earlier.opcode == Opcodes.LDC
          && kind.isInstance(earlier.constants.get(0))
          && consumerOf(i) == call) {
        found = kind.cast(earlier.constants.get(0));
      }
    }
    return found;
  }
}
