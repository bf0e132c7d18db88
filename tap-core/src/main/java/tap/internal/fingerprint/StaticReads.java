package tap.internal.fingerprint;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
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
  private final Set<String> inherited = new TreeSet<>();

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
    Value value = LeftByTasks.original(field, reading.value());
    counted.put(field, value);
    if (!value.equals(reading.value())) {
      inherited.add(name(field));
    }
    Hash identity = CodeDigest.ofName(program, field.getDeclaringClass()).add(field.getName());
    reach.parts.add(label(field), identity.add(value.hash));
    reach.parts.add(new StaticValue(field, reading.object(), reading.value().hash.hex()));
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
        Undeclared shared = new Undeclared(Kind.SHARED_STATIC, name(field), "the phase");
        reach.parts.add(shared);
        other.reach.parts.add(shared);
      }
    }
  }

  Set<Field> changed() {
    return changed;
  }

  /** What the stage's tasks may leave in static fields for later tasks to find. */
  SharedState state() {
    boolean fills = false;
    boolean remembers = false;
    for (Field field : read) {
      fills |= changed.contains(field);
      remembers |= changed.contains(field) && recalled.contains(field);
    }
    return new SharedState(fills, remembers, List.copyOf(inherited));
  }

  /** After the run, notes what tasks left in those of these fields that the stage reads. */
  void noteWhatIsLeft(Set<Field> changedByTasks, StaticFields now) {
    for (Map.Entry<Field, Value> before : counted.entrySet()) {
      Field field = before.getKey();
      if (changedByTasks.contains(field) && LeftByTasks.isSmall(field)) {
        StaticFields.Reading left = now.read(field, reach.standIn);
        if (left != null) {
          LeftByTasks.note(field, before.getValue(), left.value());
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

  private static String name(Field field) {
    return ClassCode.label(field.getDeclaringClass().getName()) + "." + field.getName();
  }
}
