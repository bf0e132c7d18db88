package tap.internal.fingerprint.code;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Some code, indexed by what calls what and by who uses each field. It grows as code is added. */
public final class CallGraph {
  public final Program program;

  private final Set<Site> firstSites = new HashSet<>();
  private final Map<String, List<MethodCode>> bodies = new HashMap<>();

  /** Calls by name and descriptor, and uses of fields by name. */
  private final Map<String, List<Site>> uses = new HashMap<>();

  private final Map<MethodCode, List<Site>> lambdas = new HashMap<>();
  private final Map<Site, @Nullable MethodCode> declaredTargets = new HashMap<>();
  private final List<Site> all = new ArrayList<>();

  public CallGraph(Program program) {
    this.program = program;
  }

  /**
   * Some statements, with the methods that they call by name and the lambdas that they make. It is
   * a quick look, which knows nothing of overriding methods.
   */
  public static CallGraph around(Program program, List<List<Site>> statements, int mostSites) {
    CallGraph graph = new CallGraph(program);
    for (List<Site> statement : statements) {
      graph.add(statement);
    }
    for (int next = 0; next < graph.all.size() && graph.all.size() < mostSites; next++) {
      Site site = graph.all.get(next);
      MethodCode body = site.lambda() == null ? graph.declaredTarget(site) : site.lambda();
      if (body != null && (site.lambda() == null || !isForLater(site))) {
        graph.add(body.sites());
      }
    }
    return graph;
  }

  /** Whether a lambda is handed to something that runs it when it is first asked for a value. */
  private static boolean isForLater(Site lambda) {
    for (DataFlow.Use use : lambda.uses()) {
      Site taker = use.site();
      if (taker.isFieldStore()
          || Names.startsWithAny(taker.name(), Set.of("withInitial", "memoize", "lazy"))
          || taker.owner().contains("Cache")
          || taker.owner().endsWith("Caffeine")) {
        return true;
      }
    }
    return false;
  }

  /** Adds a method's instructions, or a statement's; false if they were there. */
  public boolean add(List<Site> code) {
    if (code.isEmpty() || !firstSites.add(code.get(0))) {
      return false;
    }
    MethodCode method = code.get(0).method;
    put(bodies, method.signature(), method);
    for (Site site : code) {
      MethodCode lambda = site.lambda();
      if (lambda != null) {
        put(lambdas, lambda, site);
      } else if (site.instruction instanceof MethodInsnNode call) {
        put(uses, call.name + call.desc, site);
      } else if (site.instruction instanceof FieldInsnNode field) {
        put(uses, field.name, site);
      } else {
        continue;
      }
      all.add(site);
    }
    return true;
  }

  private static <K, V> void put(Map<K, List<V>> lists, K key, V value) {
    List<V> list = lists.get(key);
    if (list == null) {
      list = new ArrayList<>();
      lists.put(key, list);
    }
    list.add(value);
  }

  public boolean contains(MethodCode method) {
    return !method.sites().isEmpty() && firstSites.contains(method.sites().get(0));
  }

  /** Every call, lambda and use of a field, in the order in which they were added. */
  public List<Site> sites() {
    return all;
  }

  /** The methods here that a call may run. */
  public List<MethodCode> targets(Site call) {
    List<MethodCode> targets = new ArrayList<>();
    for (MethodCode body : bodies.getOrDefault(call.name() + call.descriptor(), List.of())) {
      if (mayRun(call, body)) {
        targets.add(body);
      }
    }
    return targets;
  }

  /** The calls here that may run a method. */
  public List<Site> callers(MethodCode method) {
    List<Site> callers = new ArrayList<>();
    for (Site call : uses.getOrDefault(method.signature(), List.of())) {
      if (mayRun(call, method)) {
        callers.add(call);
      }
    }
    return callers;
  }

  /** The instructions here that make a lambda with a body. */
  public List<Site> makers(MethodCode body) {
    return lambdas.getOrDefault(body, List.of());
  }

  /** The field that an instruction uses; null if it uses none, or one that is missing. */
  public @Nullable Field fieldOf(Site site) {
    return site.instruction instanceof FieldInsnNode field
        ? program.field(field.owner, field.name, site.from())
        : null;
  }

  /** The instructions here that read or assign a field. */
  public List<Site> accesses(Field field) {
    List<Site> found = new ArrayList<>();
    for (Site site : uses.getOrDefault(field.getName(), List.of())) {
      if (field.equals(fieldOf(site))) {
        found.add(site);
      }
    }
    return found;
  }

  /**
   * The instructions here that may have made an operand, seen through parameters, the results of
   * methods and fields. A field may hold what other code put there, so its reading is among them.
   */
  public Set<Site> origins(Site site, int operand) {
    Set<Site> origins = new LinkedHashSet<>();
    Set<Site> seen = new HashSet<>();
    Deque<Site> pending = new ArrayDeque<>(site.operand(operand));
    for (Site next = pending.poll(); next != null; next = pending.poll()) {
      if (seen.add(next)) {
        List<Site> givers = giversOf(next);
        pending.addAll(givers);
        if (givers.isEmpty() || next.instruction instanceof FieldInsnNode) {
          origins.add(next);
        }
      }
    }
    return origins;
  }

  private List<Site> giversOf(Site value) {
    List<Site> givers = new ArrayList<>();
    Field field = fieldOf(value);
    if (value.isParameter()) {
      callers(value.method).forEach(call -> givers.addAll(call.operand(-1 - value.position)));
    } else if (field != null) {
      accesses(field).stream()
          .filter(Site::isFieldStore)
          .forEach(store -> givers.addAll(store.operand(store.operandCount() - 1)));
    } else if (value.instruction instanceof MethodInsnNode) {
      targets(value).stream()
          .flatMap(body -> body.sites().stream())
          .filter(Site::isReturn)
          .forEach(end -> givers.addAll(end.operand(0)));
    }
    return givers;
  }

  /** Whether code that is not followed may call a method, since it overrides one of theirs. */
  public boolean overridesUnfollowed(MethodCode method) {
    if (method.is(Opcodes.ACC_STATIC) || method.isNumbered()) {
      return false;
    }
    for (Class<?> parent : Hierarchy.of(method.owner.type)) {
      Set<String> names = program.isFollowed(parent) ? Set.of() : Hierarchy.overridable(parent);
      if (names == null || names.contains(method.name)) {
        return true;
      }
    }
    return false;
  }

  /** The class whose member an instruction uses; null if there is none, or it is in java.*. */
  public @Nullable Class<?> ownerOf(Site site) {
    String name = site.owner();
    return name.isEmpty() || name.startsWith("[") || name.startsWith("java/")
        ? null
        : program.resolve(name, site.from());
  }

  /** The class that a call names or, if that is followed, the first superclass that is not. */
  public @Nullable Class<?> unfollowedOwner(Site call) {
    Class<?> type = program.resolve(call.owner(), call.from());
    Class<?> named = type;
    while (type != null && program.isFollowed(type)) {
      type = type.getSuperclass();
    }
    if (named != null && named.isInterface() && program.isFollowed(named)) {
      for (Class<?> parent : Hierarchy.of(named)) {
        type = type == null && !program.isFollowed(parent) ? parent : type;
      }
    }
    return type;
  }

  /** The followed method that the class named by a call has or inherits. */
  public @Nullable MethodCode declaredTarget(Site call) {
    if (!declaredTargets.containsKey(call)) {
      declaredTargets.put(call, lookUp(call));
    }
    return declaredTargets.get(call);
  }

  private @Nullable MethodCode lookUp(Site call) {
    Class<?> type = call.instruction instanceof MethodInsnNode ? ownerOf(call) : null;
    for (ClassCode code : type == null ? List.<ClassCode>of() : program.lineage(type)) {
      MethodCode method = code.methods.get(call.name() + call.descriptor());
      if (method != null) {
        return method;
      }
    }
    return null;
  }

  private boolean mayRun(Site call, MethodCode method) {
    if (call.opcode() == Opcodes.INVOKESTATIC || call.opcode() == Opcodes.INVOKESPECIAL) {
      return method.equals(declaredTarget(call));
    }
    Class<?> named = program.resolve(call.owner(), call.from());
    Class<?> declarer = method.owner.type;
    return named != null && (named.isAssignableFrom(declarer) || declarer.isAssignableFrom(named));
  }
}
