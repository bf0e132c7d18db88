package tap.internal.fingerprint.outside;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import tap.internal.fingerprint.code.CallGraph;
import tap.internal.fingerprint.code.DataFlow;
import tap.internal.fingerprint.code.MethodCode;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Site;

/**
 * Follows a value forwards, to tell whether it can reach nothing but logs, metrics and counters.
 * The time that a mapper measures, or a count that it prints, is then no part of any row.
 */
public final class LogFlow {
  private static final int MOST_SITES = 500;

  /** The JDK's classes whose methods only compute, or change their receiver. */
  private static final Set<String> COMPUTING =
      Names.of(
          "java/lang/String java/lang/Long java/lang/Integer java/lang/Double java/lang/Float"
              + " java/lang/Boolean java/lang/Math java/time/ java/util/Date java/util/UUID"
              + " java/util/Objects java/util/concurrent/TimeUnit java/util/concurrent/atomic/"
              + " java/net/InetAddress java/text/ java/lang/management/ kotlin/jvm/internal/Intrinsics");

  private static final Set<String> IMMUTABLE =
      Names.of("java/lang/ java/time/ java/util/concurrent/TimeUnit");

  /** The calls that put something in a collection, or take a member out to change it. */
  private static final Set<String> COLLECTING =
      Names.of(
          "add addAll addFirst addLast offer push put putAll putIfAbsent clear remove merge get"
              + " computeIfAbsent size");

  private final CallGraph graph;
  private final Predicate<Class<?>> holdsData;
  private final boolean elapsed;
  private final Set<Site> seen = new HashSet<>();

  private LogFlow(CallGraph graph, Predicate<Class<?>> holdsData, boolean elapsed) {
    this.graph = graph;
    this.holdsData = holdsData;
    this.elapsed = elapsed;
  }

  /**
   * Whether what a call or a field gives is only reported.
   *
   * @param holdsData whether Tap or a library may read the fields of a class's objects
   */
  public static boolean isOnlyReported(Site site, CallGraph graph, Predicate<Class<?>> holdsData) {
    LogFlow flow = new LogFlow(graph, holdsData, site.name().equals("nanoTime"));
    if (site.name().equals("<init>")) {
      return flow.all(site.operand(0));
    }
    return !site.descriptor().endsWith(")V") && flow.harmless(site);
  }

  private boolean all(List<Site> values) {
    for (Site value : values) {
      if (!harmless(value)) {
        return false;
      }
    }
    return true;
  }

  private boolean harmless(Site value) {
    if (!seen.add(value)) {
      return true;
    }
    for (DataFlow.Use use : value.uses()) {
      if (seen.size() > MOST_SITES || !harmless(use.site(), use.operand())) {
        return false;
      }
    }
    return true;
  }

  private boolean harmless(Site user, int operand) {
    int opcode = user.opcode();
    MethodCode lambda = user.lambda();
    if (elapsed && (opcode == Opcodes.LSUB || opcode == Opcodes.LCMP)) {
      // The difference of two readings is elapsed time, which is taken to change no row.
      return true;
    } else if (opcode >= Opcodes.IADD && opcode <= Opcodes.DCMPG) {
      return harmless(user);
    } else if (user.instruction instanceof JumpInsnNode) {
      return guardsOnlyReports(user);
    } else if (user.isArrayStore()) {
      return operand == 0 || changes(user.operand(0));
    } else if (user.isFieldStore()) {
      return (opcode == Opcodes.PUTSTATIC || operand == 1) && readers(user);
    } else if (user.isReturn()) {
      List<Site> callers = graph.callers(user.method);
      callers.addAll(graph.makers(user.method));
      return !callers.isEmpty() && !mayBeCalledBack(user.method) && all(callers);
    } else if (lambda != null) {
      return all(lambda.flow().parameter(operand));
    } else if (user.instruction instanceof InvokeDynamicInsnNode dynamic) {
      return dynamic.bsm.getOwner().endsWith("/StringConcatFactory") && harmless(user);
    }
    return user.instruction instanceof MethodInsnNode && call(user, operand);
  }

  /** Whether code that is not followed may call a method, as an accessor or as an override. */
  private boolean mayBeCalledBack(MethodCode method) {
    return graph.overridesUnfollowed(method)
        || (!method.is(Opcodes.ACC_STATIC)
            && !method.isNumbered()
            && holdsData.test(method.owner.type));
  }

  private boolean call(Site call, int operand) {
    boolean isReceiver = operand == 0 && call.hasReceiver();
    if (OutsideCalls.onlyReports(call, graph.program)) {
      // A timer hands back what the code that it timed returned.
      return isReceiver || !call.descriptor().endsWith(")Ljava/lang/Object;") || harmless(call);
    }
    boolean collects =
        call.hasReceiver()
            && call.owner().startsWith("java/util/")
            && COLLECTING.contains(call.name());
    if (collects || Names.startsWithAny(call.owner(), COMPUTING)) {
      boolean mutable =
          call.name().equals("<init>")
              || call.owner().endsWith("Builder")
              || call.owner().endsWith("Buffer")
              || !(call.name().equals("format") || Names.startsWithAny(call.owner(), IMMUTABLE));
      return !Names.startsWithAny(call.name(), Set.of("getChars", "formatTo"))
          && !takesClosure(call)
          && harmless(call)
          && (isReceiver || !call.hasReceiver() || !mutable || changes(call.operand(0)));
    }
    List<MethodCode> targets = graph.targets(call);
    if (targets.isEmpty() || call.owner().startsWith("java/") || isReceiver) {
      return elapsed && !call.owner().contains("Random") && !call.owner().startsWith("tap/");
    }
    for (MethodCode target : targets) {
      if (!all(target.flow().parameter(operand))) {
        return false;
      }
    }
    return true;
  }

  /** A lambda that has captured something may hand the value on to it. */
  private static boolean takesClosure(Site call) {
    for (int i = 0; i < call.operandCount(); i++) {
      for (Site given : call.operand(i)) {
        if (given.lambda() != null && given.operandCount() > 0) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether it is harmless to put the value in some objects. */
  private boolean changes(List<Site> objects) {
    for (Site object : objects) {
      boolean known =
          switch (object.opcode()) {
            case Opcodes.NEW, Opcodes.ANEWARRAY, Opcodes.NEWARRAY -> harmless(object);
            case Opcodes.GETSTATIC, Opcodes.GETFIELD -> readers(object);
            default ->
                object.name().equals("append") && harmless(object) && changes(object.operand(0));
          };
      if (!known && !elapsed) {
        return false;
      }
    }
    return true;
  }

  private boolean readers(Site access) {
    Field field = graph.fieldOf(access);
    return field != null
        && (Modifier.isStatic(field.getModifiers()) || !holdsData.test(field.getDeclaringClass()))
        && all(graph.accesses(field));
  }

  /** Whether the code that a conditional jump passes over does nothing but report. */
  private boolean guardsOnlyReports(Site jump) {
    int end = jump.jumps().get(0);
    boolean reports = false;
    for (int at = jump.position + 1; at < end; at++) {
      Site site = jump.method.sites().get(at);
      int opcode = site.opcode();
      if (site.instruction instanceof MethodInsnNode) {
        boolean logs = OutsideCalls.onlyReports(site, graph.program);
        reports |= logs;
        boolean forTheEffect = site.uses().isEmpty() && !site.name().equals("<init>");
        if (!logs && (forTheEffect || !harmless(site))) {
          return false;
        }
      } else if (site.isFieldStore() ? !readers(site) : leavesOrStores(site, opcode, end)) {
        return false;
      }
    }
    return reports;
  }

  private boolean leavesOrStores(Site site, int opcode, int end) {
    for (int target : site.jumps()) {
      if (target > end || target < site.position) {
        return true;
      }
    }
    return site.isReturn()
        || opcode == Opcodes.ATHROW
        || opcode == Opcodes.IINC
        || (opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE)
        || (site.isArrayStore() && !changes(site.operand(0)));
  }
}
