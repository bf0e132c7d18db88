package tap.internal.fingerprint.analysis;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;
import tap.internal.fingerprint.StaticField;
import tap.internal.fingerprint.code.CallGraph;
import tap.internal.fingerprint.code.DataFlow;
import tap.internal.fingerprint.code.MethodCode;
import tap.internal.fingerprint.code.Site;
import tap.internal.fingerprint.outside.ContextCalls;
import tap.internal.fingerprint.outside.PathFlow;
import tap.internal.fingerprint.outside.PathText;

/**
 * Follows what tasks store in a static field backwards, to the files, side inputs and parameters
 * that it comes from. Later tasks in this JVM would go on using it when those have changed.
 */
final class KeptData {
  private static final int MOST_SITES = 500;

  private final Reach reach;
  private final PathFlow flow;
  private final Set<Site> seen = new HashSet<>();
  private final Deque<Site> pending = new ArrayDeque<>();
  private final Set<MethodCode> entered = new HashSet<>();
  private final Set<String> sources = new TreeSet<>();

  /**
   * In much of a library's code everything seems to flow everywhere, so there the data is followed
   * only into the methods that are called by name, and out to the team's own calls.
   */
  private final boolean nearby;

  private KeptData(Reach reach, boolean nearby) {
    this.reach = reach;
    this.nearby = nearby;
    flow = reach.paths(reach.graph);
  }

  /** The sources of what an instruction stores, as {@link StaticField#keeps} names them. */
  static Set<String> storedBy(Site store, Reach reach, boolean nearby) {
    int first = store.opcode() == Opcodes.PUTSTATIC ? 0 : 1;
    int count = store.operandCount();
    boolean keyed = count == 3 && (StaticUse.isMemo(store) || store.name().startsWith("put"));
    Set<String> sources = new KeptData(reach, nearby).of(store, keyed ? 2 : first, count);
    if (keyed) {
      // Another value of a parameter that the key follows from makes another entry.
      Set<String> ofKey = new KeptData(reach, nearby).of(store, 1, 2);
      sources.removeIf(each -> each.startsWith(StaticField.PARAMETER) && ofKey.contains(each));
      if (!StaticUse.isMemo(store)) {
        ofKey.stream()
            .filter(each -> !each.startsWith(StaticField.PARAMETER))
            .forEach(sources::add);
      }
    }
    return sources;
  }

  /** Every source that a stage's code has, for a store that cannot be followed to its own. */
  static Set<String> allOf(Reach reach) {
    if (reach.allSources == null) {
      KeptData data = new KeptData(reach, true);
      reach.graph.sites().forEach(data::note);
      reach.allSources = data.sources;
    }
    return reach.allSources;
  }

  /** Whether every task runs an instruction, whatever earlier tasks left. */
  static boolean alwaysRuns(Site site, CallGraph graph, int depth) {
    if (depth > 5 || site.mayBeSkippedFrom(0) || !graph.makers(site.method).isEmpty()) {
      return false;
    }
    List<Site> callers = graph.callers(site.method);
    return callers.isEmpty()
        || callers.stream().anyMatch(call -> alwaysRuns(call, graph, depth + 1));
  }

  private Set<String> of(Site store, int from, int to) {
    for (int i = from; i < to; i++) {
      pending.addAll(store.operand(i));
    }
    while (!pending.isEmpty() && seen.size() < MOST_SITES) {
      Site site = pending.remove();
      if (seen.add(site)) {
        visit(site);
      }
    }
    if (!pending.isEmpty() || entered.size() >= MOST_SITES) {
      allOf(reach).forEach(source -> sources.add(StaticField.PERHAPS + source));
    }
    return sources;
  }

  private void visit(Site site) {
    CallGraph graph = reach.graph;
    if (site.isParameter()) {
      int index = -1 - site.position;
      for (Site call : graph.callers(site.method)) {
        if (isTraced(call)) {
          pending.addAll(call.operand(index));
        }
      }
      for (Site maker : graph.makers(site.method)) {
        if (index < maker.operandCount()) {
          pending.addAll(maker.operand(index));
        } else {
          maker.uses().stream()
              .filter(use -> !StaticUse.isMemo(use.site()))
              .forEach(use -> pending.addAll(use.site().operand(0)));
        }
      }
      return;
    }
    note(site);
    Field field = site.isFieldStore() ? null : graph.fieldOf(site);
    if (field != null) {
      graph.accesses(field).stream()
          .filter(access -> access.isFieldStore() && isTraced(access))
          .forEach(pending::add);
      return;
    }
    for (int i = site.opcode() == Opcodes.PUTFIELD ? 1 : 0; i < site.operandCount(); i++) {
      pending.addAll(site.operand(i));
    }
    enter(site);
    // An object that is made here is filled by the calls and lambdas that it is given to.
    boolean made = site.opcode() == Opcodes.NEW || site.opcode() == Opcodes.ANEWARRAY;
    for (DataFlow.Use use :
        made || site.name().startsWith("new") ? site.uses() : List.<DataFlow.Use>of()) {
      Site user = use.site();
      if (use.operand() == 0 && !user.isReturn() && user.opcode() != Opcodes.PUTSTATIC) {
        pending.add(user);
      }
      if (user.lambda() != null) {
        user.uses().forEach(taker -> pending.add(taker.site()));
      }
    }
  }

  private boolean isTraced(Site site) {
    return !nearby || reach.program.isOwn(site.from());
  }

  /** Takes all that a called method or a lambda reads to be in its result. */
  private void enter(Site start) {
    Deque<Site> code = new ArrayDeque<>(List.of(start));
    for (Site site = code.poll(); site != null && entered.size() < MOST_SITES; site = code.poll()) {
      note(site);
      MethodCode lambda = site.lambda();
      boolean direct =
          site.instruction instanceof MethodInsnNode && !site.owner().startsWith("java/");
      for (MethodCode body :
          lambda != null
              ? List.of(lambda)
              : direct ? reach.graph.targets(site) : List.<MethodCode>of()) {
        boolean named = lambda != null || body.equals(reach.graph.declaredTarget(site));
        if ((named || isTraced(site)) && entered.add(body)) {
          code.addAll(body.sites());
        }
      }
    }
  }

  private void note(Site call) {
    if (ContextCalls.readsSideInput(call)) {
      sources.add(StaticField.SIDE_INPUT);
    } else if (ContextCalls.getsPeriod(call)) {
      sources.add(StaticField.PARAMETER + StaticField.PERIOD);
    } else if (ContextCalls.getsParameter(call)) {
      for (String key : flow.trace(call, 1)) {
        sources.add(StaticField.PARAMETER + (PathText.isOpen(key) ? "" : key));
      }
    } else if (reach.outside.kindOf(call) != null && call.instruction instanceof MethodInsnNode) {
      for (String path : OutsideUses.pathsRead(call, flow)) {
        (path.isEmpty() ? reach.observations.roots.declared() : List.of(path))
            .forEach(each -> sources.add(StaticField.FILE + each));
      }
    }
  }
}
