package tap.internal.fingerprint.outside;

import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import tap.internal.fingerprint.code.CallGraph;
import tap.internal.fingerprint.code.DataFlow;
import tap.internal.fingerprint.code.MethodCode;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Site;
import tap.internal.fingerprint.values.Value;

/**
 * Traces a path or a name back through fields, calls and lambdas to the constants, captured values
 * and parameters that it is made of. The answer is a {@link PathText} set.
 */
public final class PathFlow {
  /** What the running program holds, as far as a trace needs to know. */
  public interface Facts {
    /** The object in a static field, which may be null; none if it cannot be read. */
    List<?> staticField(Field field);

    /** The values that the stage may get for a parameter. */
    Set<String> parameter(String key);

    /** The value of an environment variable or a system property; none if it is not set. */
    Set<String> setting(boolean environment, String name);

    /** The captured values, and those of the static fields that were read. */
    List<Value> values();

    /** Whether reflection may call the methods of a name. */
    boolean isLookedUp(String member);

    /** Whether Tap or a library may fill the fields of a class's objects with data. */
    boolean isFilledWithData(Class<?> type);
  }

  /** A loop that still adds texts after this many turns is taken to make any. */
  private static final int MOST_ROUNDS = 8;

  private static final int MOST_DEPTH = 200;

  private static final Set<String> MUTABLE = Set.of("Ljava/util", "Ljava/lang/StringB", "[");
  private static final Set<String> FILLING =
      Names.of("add put set compute load merge append insert offer push replace delete fill copy");

  /**
   * How many instructions and texts one trace may handle, in the team's code and in a library's.
   */
  private static final int MOST_STEPS = 100_000;

  private static final int MOST_STEPS_IN_LIBRARY = 2_000;

  private final CallGraph graph;
  private final Facts facts;
  private final PathCalls calls;
  private final Map<Site, Set<String>> known = new HashMap<>();
  private final Set<Site> visited = new HashSet<>();
  private boolean grew;
  private boolean metNull;
  private boolean nullIsCertain;
  private int depth;
  private int stepsLeft;

  public PathFlow(CallGraph graph, Facts facts) {
    this.graph = graph;
    this.facts = facts;
    calls = new PathCalls(this, facts);
  }

  /** The texts that an operand of an instruction may be. */
  public Set<String> trace(Site site, int operand) {
    known.clear();
    metNull = false;
    nullIsCertain = false;
    stepsLeft = graph.program.isOwn(site.from()) ? MOST_STEPS : MOST_STEPS_IN_LIBRARY;
    for (int round = 0; round < MOST_ROUNDS && stepsLeft > 0; round++) {
      visited.clear();
      grew = false;
      Set<String> texts = operand(site, operand);
      if (!grew && (nullIsCertain || !metNull)) {
        return texts;
      }
      nullIsCertain |= !grew;
    }
    return PathText.UNKNOWN;
  }

  Set<String> operand(Site site, int index) {
    List<Set<String>> all = new ArrayList<>();
    for (Site giver : site.operand(index)) {
      all.add(given(giver));
    }
    return all.isEmpty() ? PathText.UNKNOWN : PathText.union(all);
  }

  /**
   * The texts of an operand that may be null. Null has no texts, but neither has a value that is
   * still being worked out, so the two are told apart only once nothing else grows.
   */
  Set<String> operandOr(Site site, int index, String ifNull) {
    Set<String> texts = operand(site, index);
    metNull |= texts.isEmpty();
    return texts.isEmpty() && nullIsCertain ? Set.of(ifNull) : texts;
  }

  private Set<String> given(Site site) {
    Set<String> before = known.getOrDefault(site, Set.of());
    stepsLeft -= 1 + before.size();
    if (stepsLeft <= 0) {
      grew = true;
      return PathText.UNKNOWN;
    } else if (!visited.add(site)) {
      return before;
    }
    boolean tooFar = ++depth > MOST_DEPTH;
    Set<String> texts = PathText.union(List.of(before, tooFar ? PathText.UNKNOWN : evaluate(site)));
    depth--;
    stepsLeft -= texts.size();
    grew |= !texts.equals(before);
    known.put(site, texts);
    return texts;
  }

  private Set<String> evaluate(Site site) {
    if (isChangedLater(site, new HashSet<>())) {
      return PathText.UNKNOWN;
    } else if (site.isParameter()) {
      return parameter(site.method, -1 - site.position);
    } else if (site.instruction instanceof LdcInsnNode load) {
      return PathText.of(load.cst instanceof Type type ? type.getClassName() : load.cst);
    } else if (site.instruction instanceof MethodInsnNode) {
      return calls.result(site);
    }
    Site constructor = site.opcode() == Opcodes.NEW ? site.constructor() : null;
    return switch (site.opcode()) {
      case Opcodes.ACONST_NULL -> Set.of();
      case Opcodes.AALOAD -> operand(site, 0);
      case Opcodes.GETFIELD, Opcodes.GETSTATIC -> field(site);
      case Opcodes.NEW -> constructor == null ? PathText.UNKNOWN : calls.result(constructor);
      case Opcodes.ANEWARRAY ->
          elements(site).isEmpty() ? PathText.UNKNOWN : PathText.union(elements(site));
      case Opcodes.INVOKEDYNAMIC -> calls.concatenation(site);
      default -> PathText.UNKNOWN;
    };
  }

  /** Whether an array, a collection or a builder may get other contents beside the use at hand. */
  private boolean isChangedLater(Site value, Set<Site> seen) {
    if (!seen.add(value)) {
      return false;
    }
    List<DataFlow.Use> uses = new ArrayList<>(value.uses());
    uses.removeIf(use -> use.operand() == 0 && use.site().name().equals("<init>"));
    for (DataFlow.Use use : uses.size() > 1 || seen.size() > 1 ? uses : List.<DataFlow.Use>of()) {
      Site user = use.site();
      boolean counted = value.opcode() == Opcodes.ANEWARRAY && user.isArrayStore();
      if (!counted && fills(user, use.operand())) {
        return true;
      }
      for (MethodCode target :
          mayChange(user, use.operand()) ? graph.targets(user) : List.<MethodCode>of()) {
        for (Site parameter : target.flow().parameter(use.operand())) {
          if (isChangedLater(parameter, seen)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** Whether an operand of a call is of a type whose contents can change. */
  private static boolean mayChange(Site call, int operand) {
    int index = call.hasReceiver() ? operand - 1 : operand;
    return call.instruction instanceof MethodInsnNode
        && index >= 0
        && Names.startsWithAny(
            Type.getArgumentTypes(call.descriptor())[index].getDescriptor(), MUTABLE);
  }

  /** What is stored in a new array, in order. */
  List<Set<String>> elements(Site newArray) {
    List<Set<String>> elements = new ArrayList<>();
    for (DataFlow.Use use : newArray.uses()) {
      if (use.site().isArrayStore() && use.operand() == 0) {
        elements.add(operand(use.site(), 2));
      }
    }
    return elements;
  }

  private Set<String> parameter(MethodCode method, int index) {
    if ((index == 0 && !method.is(Opcodes.ACC_STATIC))
        || graph.overridesUnfollowed(method)
        || facts.isLookedUp(method.name)) {
      return PathText.UNKNOWN;
    }
    List<Set<String>> all = new ArrayList<>();
    for (Site call : graph.callers(method)) {
      all.add(operand(call, index));
    }
    for (Site maker : graph.makers(method)) {
      int captured = maker.operandCount();
      all.add(
          index < captured ? operand(maker, index) : calls.givenToLambda(maker, index - captured));
    }
    for (Value value : facts.values()) {
      for (Value.Lambda lambda : value.lambdas) {
        SerializedLambda form = lambda.form();
        if (lambda.host() == method.owner.type
            && method
                .signature()
                .equals(form.getImplMethodName() + form.getImplMethodSignature())) {
          boolean captured = index < form.getCapturedArgCount();
          all.add(captured ? PathText.of(form.getCapturedArg(index)) : PathText.UNKNOWN);
        }
      }
    }
    // A setter is reached because a library might call it; the field's own value is known.
    return all.isEmpty() && !method.name.startsWith("set") ? PathText.UNKNOWN : PathText.union(all);
  }

  /** What the methods and lambdas that a call may run return, if all of them are followed. */
  Set<String> returnedBy(Site call) {
    MethodCode declared = graph.declaredTarget(call);
    List<MethodCode> bodies = graph.targets(call);
    if (declared == null) {
      return PathText.UNKNOWN;
    } else if (declared.owner.type.isInterface() && declared.is(Opcodes.ACC_ABSTRACT)) {
      for (Value value : facts.values()) {
        if (value.instances.contains(declared.owner.type)
            || value.classes.contains(declared.owner.type)) {
          return PathText.UNKNOWN;
        }
      }
      for (Site site : graph.sites()) {
        if (site.instruction instanceof InvokeDynamicInsnNode maker
            && maker.name.equals(call.name())) {
          bodies.add(Objects.requireNonNull(site.lambda()));
        }
      }
    }
    return returned(bodies);
  }

  /** What the code itself may set a system property to. */
  Set<String> assignedTo(String property) {
    List<Set<String>> all = new ArrayList<>();
    for (Site call : graph.sites()) {
      if (call.name().equals("setProperty")
          && call.owner().equals("java/lang/System")
          && operand(call, 0).stream()
              .anyMatch(key -> key.equals(property) || PathText.isOpen(key))) {
        all.add(operand(call, 1));
      }
    }
    return PathText.union(all);
  }

  Set<String> returned(List<MethodCode> bodies) {
    List<Set<String>> all = new ArrayList<>();
    for (MethodCode body : bodies) {
      for (Site site : body.sites()) {
        if (site.opcode() == Opcodes.ARETURN || site.opcode() == Opcodes.IRETURN) {
          all.add(operand(site, 0));
        }
      }
    }
    return all.isEmpty() ? PathText.UNKNOWN : PathText.union(all);
  }

  private Set<String> field(Site access) {
    Field field = graph.fieldOf(access);
    if (field == null || !field.trySetAccessible()) {
      return PathText.UNKNOWN;
    }
    List<Set<String>> all = new ArrayList<>();
    if (access.opcode() == Opcodes.GETSTATIC) {
      List<?> held = facts.staticField(field);
      all.add(held.isEmpty() ? PathText.UNKNOWN : PathText.of(held.get(0)));
    } else if (facts.isFilledWithData(field.getDeclaringClass())) {
      return PathText.UNKNOWN;
    } else {
      addHeld(field, all);
    }
    boolean filledLater = false;
    for (Site other : graph.accesses(field)) {
      if (other.isFieldStore()) {
        all.add(operand(other, other.operandCount() - 1));
      }
      filledLater |= !other.isFieldStore() && changesInTasks(other);
    }
    Set<String> texts = PathText.union(all);
    // A collection that is empty now is there to be filled.
    boolean container = Names.startsWithAny(access.descriptor(), MUTABLE);
    return all.isEmpty() || (container && (filledLater || texts.isEmpty()))
        ? PathText.UNKNOWN
        : texts;
  }

  /** What a map or a configuration in a static field has for the key of a call; null if unknown. */
  @Nullable Set<String> lookedUp(Site call) {
    Site giver = call.operand(0).size() == 1 ? call.operand(0).get(0) : call;
    Field field = giver.opcode() == Opcodes.GETSTATIC ? graph.fieldOf(giver) : null;
    if (field == null || graph.accesses(field).stream().anyMatch(PathFlow::changesInTasks)) {
      return null;
    }
    Object table =
        facts.staticField(field).stream().filter(Objects::nonNull).findAny().orElse(null);
    Set<String> keys = operand(call, 1);
    if (table == null || keys.stream().anyMatch(PathText::isOpen)) {
      return null;
    }
    return PathText.each(keys, key -> PathText.of(valueOf(table, key, call)));
  }

  private static boolean changesInTasks(Site access) {
    return !access.method.isInitialiser()
        && (access.isFieldStore()
            || access.uses().stream().anyMatch(use -> mayFill(use.site(), use.operand())));
  }

  /**
   * Gives all of a map's values if the key is not a text, and the table itself if it cannot tell.
   */
  private @Nullable Object valueOf(Object table, String key, Site call) {
    if (table instanceof Properties properties) {
      return properties.getProperty(key);
    } else if (table instanceof Map<?, ?> map) {
      return map.keySet().stream().allMatch(String.class::isInstance) ? map.get(key) : map;
    }
    try {
      Class<?> type = graph.program.resolve(call.owner(), call.from());
      return type == null ? table : type.getMethod(call.name(), String.class).invoke(table, key);
    } catch (ReflectiveOperationException missing) {
      return table;
    }
  }

  /** Whether an instruction may put something in one of its operands, to judge by its name. */
  private static boolean mayFill(Site user, int operand) {
    if (user.what().equals("System.arraycopy")) {
      return operand == 2;
    }
    boolean named = Names.startsWithAny(user.name(), FILLING) && !user.name().startsWith("copyOf");
    return operand == 0 && (user.isArrayStore() || named);
  }

  /** Whether an instruction fills an array, or a collection or a builder of the JDK. */
  private static boolean fills(Site user, int operand) {
    return mayFill(user, operand)
        && (user.isArrayStore()
            || user.what().equals("System.arraycopy")
            || Names.startsWithAny(user.owner(), Set.of("java/util/", "java/lang/StringB")));
  }

  private void addHeld(Field field, List<Set<String>> all) {
    for (Value value : facts.values()) {
      for (Object object : value.objects) {
        try {
          if (field.getDeclaringClass().isInstance(object) && all.size() <= PathText.MOST_TEXTS) {
            all.add(
                all.size() == PathText.MOST_TEXTS
                    ? PathText.UNKNOWN
                    : PathText.of(field.get(object)));
          }
        } catch (IllegalAccessException e) {
          all.add(PathText.UNKNOWN);
        }
      }
    }
  }
}
