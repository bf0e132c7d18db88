package tap.internal.fingerprint;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.Ownership.Owner;
import tap.internal.fingerprint.Undeclared.Kind;

/**
 * Counts the static fields that one stage reads: data by its value, and loggers and the like by the
 * statements that build them.
 */
final class StaticReads {
  private final Program program;
  private final @Nullable StaticFields fields;
  private final Reach reach;
  private final Set<Field> read = new HashSet<>();
  private final Set<Field> written = new HashSet<>();
  private final Set<Field> counters = new HashSet<>();
  private final Set<Field> recalled = new HashSet<>();

  /** Those written, and those whose objects change as they answer, as one with a cache does. */
  private final Set<Field> changed = new HashSet<>();

  private final Map<Field, Value> counted = new HashMap<>();
  private final Map<Field, Value> opaque = new HashMap<>();
  private final Set<Field> shared = new HashSet<>();
  private final Map<Field, Set<String>> methods = new HashMap<>();

  /** Fields that hold what tasks left, with that value. */
  private final Map<Field, Value> inherited = new HashMap<>();

  StaticReads(Program program, @Nullable StaticFields fields, Reach reach) {
    this.program = program;
    this.fields = fields;
    this.reach = reach;
  }

  void access(Field field, StaticUse use, boolean inInitialiser) {
    Class<?> declarer = field.getDeclaringClass();
    Owner owner = program.ownerOf(declarer);
    reach.use(declarer);
    boolean constantOfLibrary =
        owner == Owner.LIBRARY
            && Modifier.isFinal(field.getModifiers())
            && !isContainer(field.getType());
    if (owner == Owner.JDK || owner == Owner.TAP || constantOfLibrary || field.isSynthetic()) {
      return;
    }
    if (use.writes() && !inInitialiser && !Inert.is(field.getType())) {
      written.add(field);
      changed.add(field);
      if (use.counts()) {
        counters.add(field);
      }
    }
    if (!inInitialiser && (use.recalls() || use.counts())) {
      recalled.add(field);
    }
    if ((use.reads() || (!inInitialiser && holdsUsersContainer(field))) && read.add(field)) {
      count(field);
    }
  }

  void usedIn(MethodCode method, Field field) {
    methods.putIfAbsent(field, new HashSet<>());
    methodsUsing(field).add(method.owner.type.getName() + "." + method.name + method.descriptor);
  }

  private Set<String> methodsUsing(Field field) {
    return methods.getOrDefault(field, Set.of());
  }

  /** Notes what a method of the field's object does to that object. */
  void accessInside(Field field, StaticUse use, boolean forTheEffect) {
    if (use.writes()) {
      changed.add(field);
      if (forTheEffect) {
        written.add(field);
      }
    }
    if (!forTheEffect && (use.recalls() || use.counts())) {
      recalled.add(field);
    }
  }

  /** Adding to the user's own kind of collection runs the user's code. */
  private boolean holdsUsersContainer(Field field) {
    StaticFields.Reading reading =
        fields != null && isContainer(field.getType()) ? fields.read(field, reach.standIn) : null;
    Object object = reading == null ? null : reading.object();
    return object != null && program.ownerOf(object.getClass()) == Owner.USER;
  }

  private void count(Field field) {
    Class<?> type = field.getType();
    Owner owner = program.ownerOf(type);
    // These are not even read, which spares starting a logging system or a JSON mapper.
    if (fields == null
        || isGeneratedMachinery(field)
        || (owner != Owner.USER && Inert.is(type))
        || (owner == Owner.LIBRARY && !isContainer(type) && fields.configurers(field).isEmpty())) {
      countBuilders(field);
      return;
    }
    StaticFields.Reading reading = fields.read(field, reach.standIn);
    if (reading == null) {
      reach.parts.add(new Undeclared(Kind.UNREADABLE_VALUE, type.getName(), label(field)));
      countBuilders(field);
      return;
    }
    Value value;
    synchronized (FieldHistory.LOCK) {
      value = FieldHistory.of(field).original(reading.value());
    }
    counted.put(field, value);
    if (!value.equals(reading.value())) {
      inherited.put(field, reading.value());
    }
    reach.parts.add(new StaticValue(field));
    count(field, value);
  }

  /** What other code's tasks left in a field stays there for this stage, so it counts. */
  void countWhatOthersLeft() {
    for (Field field : List.copyOf(inherited.keySet())) {
      boolean stays;
      synchronized (FieldHistory.LOCK) {
        FieldHistory history = FieldHistory.of(field);
        stays = history.holdsChanges() && !history.wasChangedBy(methodsUsing(field));
      }
      Value left = stays && !changed.contains(field) ? inherited.remove(field) : null;
      if (left != null) {
        count(field, left);
      }
    }
  }

  private void count(Field field, Value value) {
    Hash identity = CodeDigest.ofName(program, field.getDeclaringClass()).add(field.getName());
    reach.parts.add(label(field), identity.add(value.hash));
    reach.follow(value, label(field));
    if (value.needsBuilder || !value.opaque.isEmpty()) {
      countBuilders(field);
    }
    if (!value.opaque.isEmpty()) {
      opaque.put(field, value);
    }
  }

  /** The schemas, codecs and default instances in Avro's and Protobuf's generated classes. */
  private boolean isGeneratedMachinery(Field field) {
    Class<?> type =
        field.getType().isArray() ? field.getType().getComponentType() : field.getType();
    if (!Modifier.isFinal(field.getModifiers())
        || (program.ownerOf(type) != Owner.LIBRARY && type != field.getDeclaringClass())) {
      return false;
    }
    List<Class<?>> parents = Hierarchy.of(field.getDeclaringClass());
    parents.addAll(Hierarchy.of(field.getDeclaringClass().getNestHost()));
    for (Class<?> parent : parents) {
      if (parent.getName().startsWith("org.apache.avro.specific.")
          || parent.getName().startsWith("com.google.protobuf.")) {
        return true;
      }
    }
    return false;
  }

  private void countBuilders(Field field) {
    ClassCode code = program.code(field.getDeclaringClass());
    if (code != null) {
      reach.statements(
          "the code that builds " + label(field),
          Initialiser.of(program, code).buildersOf(field.getName()));
    }
  }

  /** A value that cannot be read is accounted for only if code in reach is all that built it. */
  void checkOpaqueValues(Set<String> lambdasMade) {
    if (fields == null) {
      return;
    }
    for (Map.Entry<Field, Value> entry : opaque.entrySet()) {
      Value value = entry.getValue();
      boolean accounted = lambdasMade.containsAll(value.opaqueLambdas);
      for (StaticFields.Configurer each : fields.configurers(entry.getKey())) {
        accounted &= !each.surely() || reach.hasReached(each.method());
      }
      if (!accounted) {
        String what = value.opaque.iterator().next();
        reach.parts.add(new Undeclared(Kind.UNREADABLE_VALUE, what, label(entry.getKey())));
      }
    }
  }

  /**
   * If another stage's tasks leave data in a field for this one, neither may be skipped. A cache
   * that both fill is not such data, but a counter that both advance is.
   */
  void checkAgainst(StaticReads other) {
    for (Field field : read) {
      if (other.written.contains(field)
          && (!written.contains(field) || other.counters.contains(field))) {
        for (StaticReads each : List.of(this, other)) {
          each.shared.add(field);
          each.reach.parts.add(new Undeclared(Kind.SHARED_STATIC, name(field), "the phase"));
        }
      }
    }
  }

  Set<Field> changed() {
    return changed;
  }

  /** What the stage's tasks may leave in static fields for later tasks to find. */
  StageStatics state(Fingerprinter run) {
    Set<Field> used = new HashSet<>(read);
    used.addAll(shared);
    List<StageStatics.Use> uses = new ArrayList<>();
    boolean remembers = false;
    for (Field field : used) {
      Value value = counted.get(field);
      boolean fills = changed.contains(field);
      remembers |= fills && recalled.contains(field);
      if (!Inert.is(field.getType()) && !isGeneratedMachinery(field)) {
        String digest = value == null || value.isNull ? "" : value.hash.hex();
        uses.add(
            new StageStatics.Use(
                field, methodsUsing(field), fills, shared.contains(field), digest));
      }
    }
    return new StageStatics(run, uses, remembers);
  }

  /** After the run, notes what tasks left in those of these fields that the stage reads. */
  void noteWhatIsLeft(Set<Field> changedByTasks, StaticFields now) {
    for (Map.Entry<Field, Value> before : counted.entrySet()) {
      FieldHistory history = FieldHistory.of(before.getKey());
      boolean wasChanged;
      synchronized (FieldHistory.LOCK) {
        wasChanged = history.holdsChanges() || changedByTasks.contains(before.getKey());
      }
      StaticFields.Reading left =
          wasChanged && history.isSmall() ? now.read(before.getKey(), reach.standIn) : null;
      if (left != null) {
        synchronized (FieldHistory.LOCK) {
          history.note(before.getValue(), left.value());
        }
      }
    }
  }

  private static boolean isContainer(Class<?> type) {
    return type.isArray()
        || Collection.class.isAssignableFrom(type)
        || Map.class.isAssignableFrom(type)
        || type.getName().startsWith("java.util.concurrent.atomic.");
  }

  private static String label(Field field) {
    return "static field " + name(field);
  }

  static String name(Field field) {
    return ClassCode.label(field.getDeclaringClass().getName()) + "." + field.getName();
  }
}
