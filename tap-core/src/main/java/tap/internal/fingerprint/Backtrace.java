package tap.internal.fingerprint;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Walks one method backwards, to the instructions that a value may come from. */
final class Backtrace {
  /** Stands for the start of the method among instruction indexes. */
  static final int ENTRY = -1;

  private final List<Instruction> code;
  private final OperandStack stack;
  private final List<List<Integer>> earlier = new ArrayList<>();

  Backtrace(MethodCode method) {
    code = method.instructions;
    stack = method.stack();
    for (int i = 0; i <= code.size(); i++) {
      earlier.add(new ArrayList<>());
      if (i == 0 || !code.get(i - 1).neverFallsThrough()) {
        earlier.get(i).add(i - 1);
      }
    }
    for (int i = 0; i < code.size(); i++) {
      for (int jump : code.get(i).jumps) {
        earlier.get(i + jump).add(i);
      }
    }
    for (MethodCode.Handler handler : method.handlers) {
      for (int i = handler.from(); i < handler.to(); i++) {
        earlier.get(handler.target()).add(i);
      }
    }
  }

  /** The stack slots of a call's receiver, if it has one, and of its arguments. */
  List<Integer> argumentSlots(int index) {
    Instruction call = code.get(index);
    List<Integer> slots = new ArrayList<>();
    int slot = stack.depthBefore(index) - call.argumentSlots();
    if (call.opcode != Opcodes.INVOKESTATIC && call.opcode != Opcodes.INVOKEDYNAMIC) {
      slots.add(slot++);
    }
    for (Type type : Type.getArgumentTypes(call.descriptor)) {
      slots.add(slot);
      slot += type.getSize();
    }
    return slots;
  }

  /** What may have put a one-slot value where an instruction finds it. A constructor counts. */
  List<Integer> givers(int index, int slot) {
    return search(index, i -> gives(code.get(i), stack.depthBefore(i), slot));
  }

  private static boolean gives(Instruction each, int depth, int slot) {
    int after = depth + each.growth();
    if (each.isCall() && each.descriptor.endsWith(")V")) {
      return each.name.equals("<init>") && after == slot + 1;
    }
    int opcode = each.opcode;
    boolean onlyTakes =
        (opcode >= Opcodes.ISTORE && opcode <= Opcodes.POP2)
            || (opcode >= Opcodes.IFEQ && opcode <= Opcodes.RETURN)
            || opcode == Opcodes.IINC
            || opcode == Opcodes.PUTSTATIC
            || opcode == Opcodes.PUTFIELD
            || opcode == Opcodes.CHECKCAST
            || opcode >= Opcodes.MONITORENTER;
    return after > slot && (depth <= slot || (after == slot + 1 && !onlyTakes));
  }

  /** The instructions that may have last set the local variable that an instruction loads. */
  List<Integer> stores(int load) {
    int variable = code.get(load).operand;
    return search(
        load,
        i -> {
          int opcode = code.get(i).opcode;
          return code.get(i).operand == variable
              && (opcode == Opcodes.IINC || (opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE));
        });
  }

  /** The instructions that fill a new array from an initialiser, in order. */
  List<Integer> elementStores(int newArray) {
    List<Integer> stores = new ArrayList<>();
    int depth = stack.depthBefore(newArray);
    for (int i = newArray + 1; i < code.size() && stack.depthBefore(i) >= depth; i++) {
      if (code.get(i).opcode == Opcodes.AASTORE && stack.depthBefore(i) == depth + 3) {
        stores.add(i);
      } else if (stack.depthBefore(i) == depth && code.get(i).opcode != Opcodes.DUP) {
        break;
      }
    }
    return stores;
  }

  private List<Integer> search(int from, IntPredicate wanted) {
    List<Integer> found = new ArrayList<>();
    Set<Integer> seen = new HashSet<>();
    Deque<Integer> pending = new ArrayDeque<>(earlier.get(from));
    for (Integer next = pending.poll(); next != null; next = pending.poll()) {
      if (!seen.add(next)) {
        continue;
      }
      if (next == ENTRY || wanted.test(next)) {
        found.add(next);
      } else {
        pending.addAll(earlier.get(next));
      }
    }
    return found;
  }
}
