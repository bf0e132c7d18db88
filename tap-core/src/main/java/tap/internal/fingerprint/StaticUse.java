package tap.internal.fingerprint;

import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/**
 * What one instruction does with a static field.
 *
 * @param reads false when the value can reach no result, as in {@code calls++;} or {@code
 *     SEEN.add(x);}
 * @param writes it assigns the field or plainly changes its object
 * @param counts the write adds to a number, so what it leaves depends on all earlier writes
 * @param mayConfigure it writes, or makes some call on the object just for the effect
 * @param recalls its answer tells what was written before, as a cache's answers do not
 */
record StaticUse(
    boolean reads, boolean writes, boolean counts, boolean mayConfigure, boolean recalls) {
  static final StaticUse READ = new StaticUse(true, false, false, false, false);

  private static final Set<String> COUNTING =
      Names.of(
          "increment decrement incrementAndGet decrementAndGet getAndIncrement getAndDecrement"
              + " addAndGet getAndAdd");
  private static final Set<String> STORING =
      Names.of(
          "add addAll addFirst addLast offer push put putAll putIfAbsent set clear remove append merge");
  private static final Set<String> UPDATING =
      Names.of(
          "compute computeIfAbsent computeIfPresent replace replaceAll removeIf removeAll"
              + " retainAll poll pop sort getAndSet compareAndSet updateAndGet accumulateAndGet");

  private static final Set<String> SURVEYING =
      Names.of("contains containsKey size length iterator stream forEach keySet values entrySet");

  /** The use of the field that an instruction sets, or of the object that it gives. */
  static StaticUse at(MethodCode method, int index) {
    List<Instruction> code = method.instructions;
    Instruction access = code.get(index);
    if (access.opcode == Opcodes.PUTSTATIC || access.opcode == Opcodes.PUTFIELD) {
      int before = index == 0 ? Opcodes.NOP : code.get(index - 1).opcode;
      boolean counts = before >= Opcodes.IADD && before <= Opcodes.DSUB;
      boolean carriesOver = access.opcode == Opcodes.PUTSTATIC && !setsUp(method);
      return new StaticUse(false, true, counts, true, carriesOver);
    }
    if (access.descriptor.length() == 1) {
      return isBareIncrement(code, index) ? new StaticUse(false, true, true, true, false) : READ;
    }
    OperandStack stack = method.stack();
    int consumer = stack.consumerOf(index);
    Instruction use = code.get(consumer);
    if (use.isArrayStore() || use.opcode == Opcodes.PUTFIELD) {
      boolean isTarget = stack.depthBefore(consumer) + use.growth() == stack.slotOf(index);
      return new StaticUse(true, isTarget, false, isTarget, false);
    }
    if (!use.isCall()) {
      return READ;
    }
    boolean statement = stack.isStatement(consumer);
    if (!stack.isReceiver(index, consumer)) {
      return new StaticUse(true, false, false, statement, false);
    }
    if (use.owner.equals("java/lang/ThreadLocal")) {
      return READ;
    }
    if (use.owner.startsWith("java/util/")
        && (use.name.startsWith("next") || use.name.equals("complete"))) {
      return new StaticUse(true, true, false, true, true);
    }
    boolean container =
        (use.owner.startsWith("java/util/") && !use.owner.endsWith("Calendar"))
            || use.owner.equals("java/lang/StringBuilder")
            || use.owner.equals("java/lang/StringBuffer");
    boolean counts = container && COUNTING.contains(use.name);
    boolean stores = counts || (container && STORING.contains(use.name));
    boolean writes =
        stores
            || (container && UPDATING.contains(use.name))
            || (statement && use.name.startsWith("set"));
    boolean recalls =
        (container && SURVEYING.contains(use.name))
            || (writes && !statement && !use.name.equals("computeIfAbsent"));
    return new StaticUse(!(stores && statement), writes, counts, writes || statement, recalls);
  }

  /** Whether a method that assigns a static field has no record in hand to carry over. */
  private static boolean setsUp(MethodCode method) {
    return method.descriptor.startsWith("()") || method.descriptor.startsWith("(Ltap/TapContext;)");
  }

  static boolean testsForNull(MethodCode method, String field) {
    List<Instruction> code = method.instructions;
    for (int i = 1; i < code.size(); i++) {
      int test = code.get(i).opcode;
      if ((test == Opcodes.IFNULL || test == Opcodes.IFNONNULL)
          && code.get(i - 1).isStaticAccess()
          && code.get(i - 1).name.equals(field)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isBareIncrement(List<Instruction> code, int index) {
    if (index + 3 >= code.size()) {
      return false;
    }
    int amount = code.get(index + 1).opcode;
    int operation = code.get(index + 2).opcode;
    Instruction store = code.get(index + 3);
    return amount <= Opcodes.DLOAD
        && operation >= Opcodes.IADD
        && operation <= Opcodes.DSUB
        && store.opcode == Opcodes.PUTSTATIC
        && store.owner.equals(code.get(index).owner)
        && store.name.equals(code.get(index).name);
  }
}
