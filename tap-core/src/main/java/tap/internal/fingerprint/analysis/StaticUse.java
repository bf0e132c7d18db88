package tap.internal.fingerprint.analysis;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import tap.internal.fingerprint.StaticField.Trait;
import tap.internal.fingerprint.code.CallGraph;
import tap.internal.fingerprint.code.DataFlow;
import tap.internal.fingerprint.code.MethodCode;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Site;
import tap.internal.fingerprint.outside.OutsideCalls;

/** What some code does to a static field, and to the objects that it gets from there. */
final class StaticUse {
  private static final int MOST_SITES = 2_000;

  private static final Set<String> COUNTING =
      Names.of(
          "increment decrement incrementAndGet decrementAndGet getAndIncrement getAndDecrement"
              + " addAndGet getAndAdd");
  private static final Set<String> STORING =
      Names.of(
          "add put set clear remove append merge offer push compute replace retainAll poll pop sort"
              + " getAndSet getAndUpdate compareAndSet updateAndGet accumulate load complete");
  private static final Set<String> CONFIGURING =
      Names.of("set put add register configure enable disable invalidate init");
  private static final Set<String> SURVEYING =
      Names.of("contains containsKey size length iterator stream forEach keySet values entrySet");
  private static final Set<String> ONLY_ASKING =
      Names.of(
          "get is has to as new create size equals apply accept test compare forEach format parse"
              + " check require close shutdown");
  private static final Set<String> ADVANCING = Names.of("next read take doFinal digest sign");
  private static final Set<String> HARMLESS_OWNERS =
      Names.of(
          "tap/ java/lang/String java/lang/Integer java/lang/Long java/lang/Double java/time/");
  private static final Set<String> FILLING = Names.of("addAll fill sort shuffle reverse setAll");

  /** The traits that follow from the writes. */
  final Set<Trait> traits = new TreeSet<>();

  /** The instructions that assign the field or put something in its object. */
  final List<Site> stores = new ArrayList<>();

  private final CallGraph graph;
  private final Set<Site> seen = new HashSet<>();

  /** The methods that were entered with the object, and whether they give back a part of it. */
  private final Map<MethodCode, Boolean> entered = new HashMap<>();

  /** Whether a call counts as a store unless it is known to change nothing. */
  private final boolean suspicious;

  /** The classes of the objects in the field, if they are known. */
  private final @Nullable Set<Class<?>> held;

  StaticUse(CallGraph graph, List<Site> accesses) {
    this(graph, accesses, null);
  }

  /** What some code does to the object that certain instructions give. */
  static StaticUse ofObject(CallGraph graph, List<Site> givers) {
    StaticUse use = new StaticUse(graph, List.of());
    givers.forEach(giver -> use.follow(giver, true));
    return use;
  }

  /** The instructions that may change a field's object, for when its value cannot show that. */
  static List<Site> possibleStores(CallGraph graph, Field field, Set<Class<?>> held) {
    return new StaticUse(graph, graph.accesses(field), held).stores;
  }

  private StaticUse(CallGraph graph, List<Site> accesses, @Nullable Set<Class<?>> held) {
    this.graph = graph;
    this.held = held;
    suspicious = held != null;
    for (Site access : accesses) {
      if (access.isFieldStore()) {
        assigns(access, true);
        if (!setsUp(access.method)) {
          traits.add(Trait.RECALLED);
        }
      } else if (access.descriptor().length() > 1) {
        follow(access, true);
      }
    }
    if (isNullTested(accesses) && accesses.stream().anyMatch(Site::isFieldStore)) {
      traits.add(Trait.LAZY);
    }
  }

  /** Whether a method that assigns a static field has no record in hand to carry over. */
  private static boolean setsUp(MethodCode method) {
    return method.node.desc.startsWith("()") || method.node.desc.startsWith("(Ltap/TapContext;)");
  }

  private static boolean isNullTested(List<Site> accesses) {
    for (Site access : accesses) {
      for (DataFlow.Use use : access.uses()) {
        int test = use.site().opcode();
        if (test == Opcodes.IFNULL || test == Opcodes.IFNONNULL) {
          return true;
        }
      }
    }
    return false;
  }

  private void assigns(Site store, boolean onPurpose) {
    write(store, onPurpose);
    for (Site value : store.operand(store.operandCount() - 1)) {
      if (value.opcode() >= Opcodes.IADD && value.opcode() <= Opcodes.DSUB && addsToField(value)) {
        count(onPurpose);
      }
    }
  }

  private static boolean addsToField(Site sum) {
    return sum.operand(0).stream()
        .anyMatch(
            term ->
                term.instruction instanceof FieldInsnNode
                    || (term.opcode() >= Opcodes.IALOAD && term.opcode() <= Opcodes.SALOAD));
  }

  private void count(boolean onPurpose) {
    traits.addAll(
        List.of(Trait.COUNTER, Trait.RECALLED, onPurpose ? Trait.WRITTEN : Trait.CHANGED));
  }

  private void write(Site store, boolean onPurpose) {
    stores.add(store);
    traits.add(Trait.CHANGED);
    if (onPurpose) {
      traits.add(Trait.WRITTEN);
    }
  }

  /**
   * Follows the field's object or a part of it.
   *
   * @param onPurpose false inside a method that was called for its result
   */
  private void follow(Site object, boolean onPurpose) {
    if (suspicious && seen.size() > MOST_SITES) {
      stores.add(object);
    }
    if (seen.size() > MOST_SITES || !seen.add(object)) {
      return;
    }
    for (DataFlow.Use use : object.uses()) {
      Site user = use.site();
      MethodCode lambda = user.lambda();
      if (use.operand() == 0 && (user.isArrayStore() || user.opcode() == Opcodes.PUTFIELD)) {
        assigns(user, onPurpose);
      } else if (use.operand() == 0
          && (user.opcode() == Opcodes.GETFIELD || user.opcode() == Opcodes.AALOAD)) {
        follow(user, onPurpose);
      } else if (user.opcode() == Opcodes.PUTFIELD || (suspicious && user.isFieldStore())) {
        Field alias = graph.fieldOf(user);
        (alias == null ? List.<Site>of() : graph.accesses(alias))
            .forEach(read -> follow(read, onPurpose));
      } else if (user.opcode() == Opcodes.ARETURN) {
        if (entered.replace(user.method, true) == null) {
          graph.callers(user.method).forEach(call -> follow(call, onPurpose));
        }
      } else if (lambda != null) {
        lambda.flow().parameter(use.operand()).forEach(given -> follow(given, onPurpose));
      } else if (user.instruction instanceof MethodInsnNode) {
        call(user, use.operand(), onPurpose);
      }
    }
  }

  private void call(Site call, int operand, boolean onPurpose) {
    boolean statement = call.uses().isEmpty();
    String name = call.name();
    List<MethodCode> targets = graph.targets(call);
    if (held != null && graph.declaredTarget(call) == null) {
      // The program has many maps and iterators, but only those in the field can be meant.
      targets.removeIf(target -> held.stream().noneMatch(target.owner.type::isAssignableFrom));
    }
    for (MethodCode target : targets) {
      entered.putIfAbsent(target, false);
      target.flow().parameter(operand).forEach(given -> follow(given, onPurpose && statement));
      if (entered.getOrDefault(target, false)) {
        follow(call, onPurpose);
      }
    }
    if (suspicious && targets.isEmpty() && mayChange(call, operand, statement)) {
      stores.add(call);
    }
    if (graph.declaredTarget(call) != null
        || (operand > 0 && !(suspicious && !call.hasReceiver()))
        || call.owner().endsWith("ThreadLocal")
        || (suspicious && call.owner().startsWith("java/util/function/"))
        || OutsideCalls.onlyReports(call, graph.program)) {
      return;
    }
    String owner = call.owner();
    boolean container = isContainer(owner);
    if (suspicious
        && container
        && (owner.endsWith("Stream") || !Names.startsWithAny(name, STORING))) {
      followMembers(call);
    } else if (!call.hasReceiver()) {
      if (container && statement && operand == 0 && FILLING.contains(name)) {
        write(call, onPurpose);
      }
    } else if (container && (COUNTING.contains(name) || name.startsWith("next"))) {
      write(call, onPurpose);
      count(onPurpose);
    } else if (container ? Names.startsWithAny(name, STORING) : configures(call, statement)) {
      write(call, onPurpose);
      if (!statement && !isMemo(call)) {
        traits.add(Trait.RECALLED);
      }
    } else if (container && SURVEYING.contains(name)) {
      traits.add(Trait.RECALLED);
      return;
    }
    if (Names.startsWithAny(name, Set.of("get", "compute", "orElse", "as"))) {
      follow(call, onPurpose);
    }
  }

  /** Follows what a container gives back, or gives to a lambda. */
  private void followMembers(Site call) {
    follow(call, true);
    for (Site argument : call.operand(call.operandCount() - 1)) {
      MethodCode lambda = argument.lambda();
      for (int i = argument.operandCount();
          lambda != null && i < argument.operandCount() + 2;
          i++) {
        lambda.flow().parameter(i).forEach(member -> follow(member, true));
      }
    }
  }

  private static boolean isContainer(String owner) {
    return (owner.startsWith("java/util/") && !owner.endsWith("Calendar"))
        || owner.startsWith("java/lang/StringBu")
        || owner.contains("/collect")
        || owner.contains("/fastutil/");
  }

  /** Whether a call whose code is not at hand may change the object that is one of its operands. */
  private boolean mayChange(Site call, int operand, boolean statement) {
    MethodCode declared = graph.declaredTarget(call);
    if (Names.startsWithAny(call.name(), ONLY_ASKING)
        || (declared != null && declared.is(Opcodes.ACC_ABSTRACT))
        || call.owner().endsWith("ThreadLocal")
        || (Names.startsWithAny(call.owner(), HARMLESS_OWNERS) && !isContainer(call.owner()))
        || OutsideCalls.onlyReports(call, graph.program)) {
      return false;
    }
    boolean container = isContainer(call.owner());
    if (operand > 0 || !call.hasReceiver()) {
      return statement && !container;
    }
    // An iterator that was made on the spot may advance, but not one that is kept.
    boolean advances =
        Names.startsWithAny(call.name(), ADVANCING)
            && (!container
                || call.operand(0).stream().anyMatch(giver -> giver.opcode() == Opcodes.GETSTATIC));
    return statement || advances || (!container && call.operandCount() > 1);
  }

  /** Whether a call changes a library's object, as a setter or in a chain of them. */
  private static boolean configures(Site call, boolean statement) {
    boolean chained = call.descriptor().endsWith(")L" + call.owner() + ";");
    return isMemo(call)
        || ((statement || chained)
            && Names.startsWithAny(call.name(), CONFIGURING)
            && !Names.startsWithAny(call.owner(), Set.of("java/math/", "java/time/")));
  }

  /** Whether a call asks a cache for a key, with the code that works out a missing value. */
  static boolean isMemo(Site call) {
    return call.name().equals("computeIfAbsent")
        || (call.owner().endsWith("Cache") && call.name().equals("get") && call.operandCount() > 2);
  }
}
