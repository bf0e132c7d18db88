package tap.internal.fingerprint.analysis;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.StaticField;
import tap.internal.fingerprint.StaticField.Trait;
import tap.internal.fingerprint.Undeclared;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.code.CallGraph;
import tap.internal.fingerprint.code.ClassCode;
import tap.internal.fingerprint.code.CodeDigest;
import tap.internal.fingerprint.code.DataFlow;
import tap.internal.fingerprint.code.Hierarchy;
import tap.internal.fingerprint.code.Library.Role;
import tap.internal.fingerprint.code.MethodCode;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Program;
import tap.internal.fingerprint.code.Site;
import tap.internal.fingerprint.outside.LogFlow;
import tap.internal.fingerprint.outside.OutsideCalls;
import tap.internal.fingerprint.outside.PathFlow;
import tap.internal.fingerprint.values.JdkValues;
import tap.internal.fingerprint.values.Value;

/**
 * Counts the static fields that one stage reads by their values. Where a value cannot be read in
 * full, the statements that build it count too, and no other code may have changed it.
 */
final class StaticReads {
  /**
   * How far an initialiser is followed when it is only looked at. It is also the most code in which
   * data is traced in full into a library's fields.
   */
  private static final int MOST_SITES = 3_000;

  /** The compiler's tables, which follow from code that counts. */
  private static final Set<String> GENERATED =
      Names.of("$VALUES $ENTRIES $assertionsDisabled $jacoco");

  private static final Set<String> CONVERTING =
      Names.of("read write convertValue valueToTree treeToValue create toJson fromJson");

  private final Reach reach;
  private final @Nullable StaticFields fields;
  private final UnreadableValues unread;

  /** The fields that are used, and whether reflection may read them. */
  private final Map<Field, Boolean> used = new LinkedHashMap<>();

  private final Set<Field> read = new HashSet<>();
  private final Set<Field> failed = new HashSet<>();
  private final Map<Field, Value> counted = new LinkedHashMap<>();

  /** The statements that build a class's fields, and may do more, that are not followed so far. */
  private final Map<List<Site>, CallGraph> unfollowed = new LinkedHashMap<>();

  StaticReads(Reach reach, @Nullable StaticFields fields) {
    this.reach = reach;
    this.fields = fields;
    unread = new UnreadableValues(reach);
  }

  void add(Field field, boolean byReflection) {
    Program program = reach.program;
    Class<?> declarer = field.getDeclaringClass();
    reach.use(declarer);
    boolean counts =
        program.isFollowed(declarer)
            || (program.library(declarer) != null
                && !program.hasRole(declarer, Role.SILENT)
                && !Modifier.isFinal(field.getModifiers()));
    if (counts
        && !Names.startsWithAny(field.getName(), GENERATED)
        && (ClassLoader.class.isAssignableFrom(field.getType())
            || !JdkValues.isInert(field.getType(), program))) {
      used.merge(field, byReflection || field.isEnumConstant(), Boolean::logicalOr);
    }
  }

  /** Notes a class whose initialiser may change other classes' fields as it builds its own. */
  void initialises(ClassCode code) {
    for (List<List<Site>> builders : code.initialiser().builders.values()) {
      for (List<Site> statement :
          reach.program.isOwn(code.type) ? builders : List.<List<Site>>of()) {
        unfollowed.put(
            statement, CallGraph.around(reach.program, List.of(statement), MOST_SITES / 10));
      }
    }
  }

  /** Counts the fields whose values can reach a row, as far as the code reached so far shows. */
  void count() {
    for (Map.Entry<Field, Boolean> each : List.copyOf(used.entrySet())) {
      Field field = each.getKey();
      if (!read.contains(field) && (each.getValue() || mayReachRows(field))) {
        read.add(field);
        count(field);
      }
    }
    for (List<Site> statement : List.copyOf(unfollowed.keySet())) {
      ClassCode code = statement.get(0).method.owner;
      if (changesWhatIsRead(Objects.requireNonNull(unfollowed.get(statement)), code.type)) {
        unfollowed.remove(statement);
        reach.statements("the static initialiser of " + code.label(), code, List.of(statement));
      }
    }
  }

  private boolean mayReachRows(Field field) {
    for (Site access : reach.graph.accesses(field)) {
      if (!access.isFieldStore()
          && !LogFlow.isOnlyReported(access, reach.graph, reach.reflection::exposes)) {
        return true;
      }
    }
    return false;
  }

  /** An initialiser that has not run yet would change a field after its value was taken. */
  private boolean changesWhatIsRead(CallGraph statement, Class<?> initialised) {
    for (Field field : counted.keySet()) {
      Class<?> declarer = field.getDeclaringClass();
      List<Site> accesses = declarer == initialised ? List.of() : statement.accesses(field);
      if (!accesses.isEmpty()
          && new StaticUse(statement, accesses).traits.contains(Trait.WRITTEN)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a field is an option of a format, source or sink, and not state that it keeps. */
  private boolean isOption(Field field) {
    Class<?> type = field.getType();
    List<Site> accesses = reach.graph.accesses(field);
    accesses.removeIf(access -> access.method.isInitialiser());
    return (reach.isFormat
            || reach.isSink
            || type.isPrimitive()
            || type.isEnum()
            || type == String.class)
        && !field.isEnumConstant()
        && reach.program.isOwn(field.getDeclaringClass())
        && !new StaticUse(reach.graph, accesses).traits.contains(Trait.CHANGED);
  }

  private void count(Field field) {
    StaticFields.Reading option =
        fields == null && isOption(field) && !isGeneratedMachinery(field) && !isMapperAsBuilt(field)
            ? reach.observations.field(field)
            : null;
    if (option != null) {
      Hash digest = new Hash().add(label(field)).add(option.digest);
      reach.addCode(label(field), field.getDeclaringClass(), digest);
      reach.follow(option.value, label(field));
      if (option.value.needsBuilder || !option.value.opaque.isEmpty()) {
        countBuilders(field);
      }
      return;
    }
    if (fields == null || isGeneratedMachinery(field) || isMapperAsBuilt(field)) {
      countBuilders(field);
      return;
    }
    StaticFields.Reading reading = reach.observations.field(field);
    if (reading == null) {
      failed.add(field);
      unreadable(field, field.getType().getName());
      countBuilders(field);
      return;
    }
    Value value = reading.value;
    counted.put(field, value);
    Hash digest = CodeDigest.ofName(reach.program, field.getDeclaringClass()).add(field.getName());
    digest.add(fields.stableDigest(field, reading, reach.observations.roots.standIn()));
    reach.addCode(label(field), field.getDeclaringClass(), digest);
    reach.follow(value, label(field));
    if (value.needsBuilder || !value.opaque.isEmpty()) {
      countBuilders(field);
    }
  }

  private void unreadable(Field field, String what) {
    Class<?> declarer = field.getDeclaringClass();
    String library = reach.program.isOwn(declarer) ? "" : Names.libraryOf(declarer);
    reach.parts.add(new Undeclared(Kind.UNREADABLE_VALUE, what, label(field), library));
  }

  /** The schemas, codecs and default instances in Avro's and Protobuf's generated classes. */
  private boolean isGeneratedMachinery(Field field) {
    Class<?> type =
        field.getType().isArray() ? field.getType().getComponentType() : field.getType();
    if (!Modifier.isFinal(field.getModifiers())
        || (reach.program.library(type) == null && type != field.getDeclaringClass())) {
      return false;
    }
    List<Class<?>> parents = Hierarchy.of(field.getDeclaringClass());
    parents.addAll(Hierarchy.of(field.getDeclaringClass().getNestHost()));
    Set<String> generators = Set.of("org.apache.avro.specific.", "com.google.protobuf.");
    return parents.stream().anyMatch(parent -> Names.startsWithAny(parent.getName(), generators));
  }

  /**
   * Whether a field holds a JSON mapper that no code does anything with but convert values. Its
   * builder then says all, which spares an up-to-date run the time that a mapper takes to start.
   */
  private boolean isMapperAsBuilt(Field field) {
    Class<?> declarer = field.getDeclaringClass();
    if (!Modifier.isFinal(field.getModifiers())
        || !reach.program.hasRole(field.getType(), Role.BINDING)
        || !reach.program.isOwn(declarer)) {
      return false;
    }
    for (ClassCode code : reach.program.classesThatSee(field)) {
      for (MethodCode method : code.methods.values()) {
        for (Site site : method.sites()) {
          if (site.opcode() == Opcodes.GETSTATIC
              && site.name().equals(field.getName())
              && !site.uses().stream().allMatch(StaticReads::converts)) {
            return false;
          }
        }
      }
    }
    return unread.isBuiltFromSteadyFields(field);
  }

  private static boolean converts(DataFlow.Use use) {
    return use.operand() == 0
        && use.site().hasReceiver()
        && Names.startsWithAny(use.site().name(), CONVERTING);
  }

  private void countBuilders(Field field) {
    ClassCode code = reach.program.code(field.getDeclaringClass());
    if (code != null) {
      reach.statements(
          "the code that builds " + label(field),
          code,
          code.initialiser().buildersOf(field.getName()));
    }
  }

  /** Says what the stage does with each field, once all of its code is known. */
  List<StaticField> describe() {
    List<StaticField> all = new ArrayList<>();
    for (Field field : fields == null ? Set.<Field>of() : used.keySet()) {
      Value value = counted.get(field);
      if (value != null && !value.opaque.isEmpty() && !isAccountedFor(field, value)) {
        unreadable(field, value.opaque.iterator().next());
      }
      List<Site> accesses = reach.graph.accesses(field);
      boolean registry =
          accesses.stream()
              .anyMatch(
                  each -> each.method.isInitialiser() && each.from() != field.getDeclaringClass());
      accesses.removeIf(access -> access.method.isInitialiser());
      StaticUse use = new StaticUse(reach.graph, accesses);
      Set<Trait> traits = use.traits;
      if (registry) {
        traits.add(Trait.REGISTRY);
      }
      if (read.contains(field)) {
        traits.add(Trait.READ);
      }
      if (value == null) {
        List<String> files = failed.contains(field) ? loadedFrom(field, use, List.of()) : List.of();
        all.add(new StaticField(field, traits, files, List.of()));
      } else {
        traits.add(Trait.BY_VALUE);
        boolean inLargeLibrary =
            !reach.program.isOwn(field.getDeclaringClass())
                && reach.graph.sites().size() >= MOST_SITES;
        List<String> keeps = keeps(use, value, inLargeLibrary);
        all.add(new StaticField(field, traits, loadedFrom(field, use, keeps), keeps));
      }
    }
    return all;
  }

  private List<String> keeps(StaticUse use, Value value, boolean inLargeLibrary) {
    Set<String> sources = new TreeSet<>();
    boolean replaced = false;
    for (Site store : use.traits.contains(Trait.COUNTER) ? List.<Site>of() : use.stores) {
      sources.addAll(KeptData.storedBy(store, reach, inLargeLibrary));
      boolean replaces = store.opcode() == Opcodes.PUTSTATIC || store.name().equals("clear");
      replaced |=
          (replaces || (store.name().equals("set") && store.operandCount() == 2))
              && KeptData.alwaysRuns(store, reach.graph, 0);
    }
    if (sources.stream().anyMatch(source -> !source.startsWith(StaticField.PERHAPS))) {
      use.traits.add(Trait.EXCLUSIVE);
    }
    if (inLargeLibrary && !use.stores.isEmpty() && !use.traits.contains(Trait.COUNTER)) {
      KeptData.allOf(reach).forEach(source -> sources.add(StaticField.PERHAPS + source));
    }
    if (value.fillsItself && !inLargeLibrary) {
      PathFlow flow = reach.paths(reach.graph);
      for (Site call : reach.graph.sites()) {
        if (reach.outside.kindOf(call) == Kind.FILE) {
          declaredIfUntraced(OutsideUses.pathsRead(call, flow))
              .forEach(path -> sources.add(StaticField.FILE + path));
        }
      }
    }
    return replaced ? List.of() : List.copyOf(sources);
  }

  private Set<String> declaredIfUntraced(Set<String> paths) {
    Set<String> known = new TreeSet<>(paths);
    if (known.remove("")) {
      known.addAll(reach.observations.roots.declared());
    }
    return known;
  }

  /** The files that the field's initialiser reads, or the code that fills it when it is null. */
  private List<String> loadedFrom(Field field, StaticUse use, List<String> keeps) {
    Set<String> paths = new TreeSet<>();
    ClassCode code = reach.program.code(field.getDeclaringClass());
    if (use.traits.contains(Trait.LAZY)) {
      for (String source : keeps) {
        if (source.startsWith(StaticField.FILE)) {
          paths.add(source.substring(StaticField.FILE.length()));
        }
      }
    } else if (code != null) {
      List<List<Site>> statements = new ArrayList<>(code.initialiser().buildersOf(field.getName()));
      for (List<Site> effect : code.initialiser().effects) {
        if (!CallGraph.around(reach.program, List.of(effect), MOST_SITES)
            .accesses(field)
            .isEmpty()) {
          statements.add(effect);
        }
      }
      paths.addAll(filesRead(CallGraph.around(reach.program, statements, MOST_SITES), code.type));
    }
    // A path that cannot be traced is taken for a declared file that the tasks do not read.
    if (reach.outside.usesFiles()) {
      paths.remove("");
    }
    return List.copyOf(declaredIfUntraced(paths));
  }

  /** A library is not looked into: it is taken to read the files that it is given. */
  private Set<String> filesRead(CallGraph code, Class<?> initialised) {
    Program program = reach.program;
    Set<String> paths = new TreeSet<>();
    PathFlow flow = reach.paths(code);
    for (Site call : code.sites()) {
      boolean near = program.isOwn(call.from()) || call.from() == initialised;
      Class<?> owner =
          near && call.instruction instanceof MethodInsnNode
              ? program.resolve(call.owner(), call.from())
              : null;
      if (owner != null
          && !program.isTap(owner)
          && (program.isFollowed(owner)
              ? !program.isOwn(owner)
              : OutsideCalls.kindOf(call, owner, program.library(owner)) != null)) {
        paths.addAll(OutsideUses.pathsRead(call, flow));
      }
    }
    return paths;
  }

  /** A value that cannot be read is accounted for only if code in reach is all that built it. */
  private boolean isAccountedFor(Field field, Value value) {
    return reach.scan.lambdasMade.containsAll(value.opaqueLambdas)
        && unread.isChangedOnlyInReach(field, value)
        && unread.isBuiltFromSteadyFields(field);
  }

  private static String label(Field field) {
    return "static field " + StaticField.nameOf(field);
  }
}
