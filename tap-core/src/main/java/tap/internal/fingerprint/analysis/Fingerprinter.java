package tap.internal.fingerprint.analysis;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.Fingerprint;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.Roots;
import tap.internal.fingerprint.StaticField;
import tap.internal.fingerprint.StaticField.Trait;
import tap.internal.fingerprint.code.LoadTime;
import tap.internal.fingerprint.code.Program;
import tap.internal.fingerprint.values.Value;
import tap.internal.fingerprint.values.ValueWalk;

/**
 * Takes the fingerprints of one run. It remembers classes and static values as it first saw them,
 * so each run needs a new one.
 */
public final class Fingerprinter {
  private final Program program;
  private final StaticFields fields;
  private final AnalysisCache cache;
  private final SettingCalls settingCalls;
  private final long id = System.nanoTime();

  /** What each stage found in a static field before any task ran. */
  private record Found(StaticField use, Roots roots, StaticFields.Reading reading) {}

  private final List<Found> found = new ArrayList<>();
  private final Map<Field, String> glances = new HashMap<>();
  private final Set<Field> changedByTasks = new HashSet<>();

  /** Tasks may change these in ways that their traits do not show. */
  private final Set<Field> mayChangeUnseen = new HashSet<>();

  private @Nullable String setting;

  /**
   * Starts a run.
   *
   * @param cacheFolder where analyses are kept; only {@link #saveCache} writes there
   */
  public Fingerprinter(Program program, @Nullable Path cacheFolder) {
    this.program = program;
    fields = new StaticFields(program);
    settingCalls = new SettingCalls(program);
    cache = new AnalysisCache(program, cacheFolder);
  }

  /** For a program with no options, and with no cache on disk. */
  public Fingerprinter(Class<?> mainClass) {
    this(new Program(mainClass, List.of(), List.of()), null);
  }

  /**
   * Fingerprints every stage of a run. Call it before any task starts, because tasks may change
   * static fields. It initialises the classes whose static data the stages read.
   *
   * @throws IOException if a static field was loaded from a file that has changed since
   */
  public synchronized List<Fingerprint> ofAll(List<Roots> stages) throws IOException {
    ProcessState.runs(program.mainClass);
    List<Fingerprint> fingerprints = new ArrayList<>();
    try {
      for (Roots roots : stages) {
        Value captured = ValueWalk.ofCaptured(program, roots.objects(), roots.standIn(), false);
        fingerprints.add(withHistory(of(roots, captured, true), roots));
      }
      cache.seal();
    } finally {
      program.classPath.release();
    }
    return SharedStatics.check(fingerprints);
  }

  private Fingerprint of(Roots roots, Value captured, boolean isStage) {
    if (setting == null) {
      setting = Runtime.version().feature() + program.describe();
    }
    String key = Hash.of(setting, captured.hash.hex(), Hash.of(roots.declared()), "" + isStage);
    Fingerprint known = cache.get(key, new Observations(program, fields, roots));
    if (known != null) {
      return known;
    }
    Observations observations = new Observations(program, fields, roots);
    Reach reach = new Reach(program, observations, settingCalls, isStage ? fields : null);
    Fingerprint fingerprint = reach.from(captured);
    if (reach.parts.repeatable) {
      cache.put(key, observations, fingerprint);
    }
    return fingerprint;
  }

  /** Adds what earlier runs in this JVM have to say of the static fields that a stage reads. */
  private Fingerprint withHistory(Fingerprint stage, Roots roots) throws IOException {
    Fingerprint result = stage;
    for (StaticField use : stage.statics()) {
      if (use.is(Trait.CHANGED)) {
        changedByTasks.add(use.field());
      }
      StaticFields.Reading now =
          use.is(Trait.BY_VALUE) ? fields.read(use.field(), roots.standIn()) : null;
      if (now == null) {
        continue;
      }
      FieldHistory history = FieldHistory.of(use.field());
      found.add(new Found(use, roots, now));
      glances.putIfAbsent(use.field(), now.glance);
      if (use.is(Trait.REGISTRY) || !program.isOwn(use.field().getDeclaringClass())) {
        mayChangeUnseen.add(use.field());
      }
      if (!use.is(Trait.CHANGED) && history.holdsWrites(now)) {
        result = result.with("static field " + use.name(), now.digest);
      }
      int identity = use.field().getType().isPrimitive() ? 0 : System.identityHashCode(now.object);
      for (String path : now.object == null ? List.<String>of() : use.loadedFrom()) {
        if (history.isOlderThan(identity + now.digest, path, StaticGuard.versionOf(path))) {
          throw new IOException(
              "The static field "
                  + use.name()
                  + " was filled from "
                  + path
                  + ", which has changed since. Start the program again, or read the file in"
                  + " setup().");
        }
      }
    }
    return result;
  }

  /**
   * Call before a stage's tasks start, and close the result once they have ended. It waits for
   * other stages that put their data in the same static fields.
   *
   * @param sideInputs the version of each side input, by its name
   * @param parameters all that the stage's code can get by key
   * @throws IOException if a static field holds data from other versions of these
   */
  public StaticGuard guard(
      String name,
      Fingerprint stage,
      Map<String, String> sideInputs,
      Map<String, String> parameters)
      throws IOException, InterruptedException {
    StaticGuard guard = new StaticGuard(this, name);
    try {
      guard.enter(stage, sideInputs, parameters);
      return guard;
    } catch (IOException | RuntimeException e) {
      guard.close();
      throw e;
    }
  }

  /** Whether a field that no stage's code changes has changed since its value was taken. */
  synchronized boolean wasChangedByOthers(Field field) {
    String before =
        changedByTasks.contains(field) || mayChangeUnseen.contains(field)
            ? null
            : glances.get(field);
    return before != null && !before.equals(StaticFields.glanceAt(StaticGuard.valueOf(field)));
  }

  /**
   * Call once the run's tasks have ended. What they left in static fields then does not count as a
   * change in this JVM's next run.
   */
  public synchronized void noteWhatTasksLeft() {
    Set<Field> written = new HashSet<>();
    for (Found each : found) {
      if (each.use.is(Trait.WRITTEN)) {
        written.add(each.use.field());
      }
    }
    StaticFields after = new StaticFields(program);
    IdentityHashMap<Found, StaticFields.Reading> originals = new IdentityHashMap<>();
    for (Found each : found) {
      originals.put(each, FieldHistory.of(each.use.field()).original(each.reading));
    }
    for (Found each : found) {
      Field field = each.use.field();
      boolean large = each.reading.value.size > StaticGuard.MOST_MEMBERS;
      if (large && !changedByTasks.contains(field)) {
        continue;
      }
      // Every run would pay for digesting a large cache, though most JVMs have no second run.
      boolean tooLarge = StaticGuard.membersIn(field) > StaticGuard.MOST_MEMBERS;
      StaticFields.Reading left = tooLarge ? null : after.read(field, each.roots.standIn());
      if (left == null || !left.digest.equals(each.reading.digest)) {
        ProcessState.tasksChanged(each.use.name());
        if (left != null) {
          StaticFields.Reading before = Objects.requireNonNull(originals.get(each));
          FieldHistory.of(field).changed(id, before, left.digest, written.contains(field));
        }
      }
    }
  }

  /**
   * Fingerprints a format, source or sink: its code and its fields. Static fields that hold its
   * state do not count. Only a format has undeclared calls, since the others' job is to reach
   * outside.
   */
  public synchronized Fingerprint ofConnector(Object connector) {
    try {
      Value captured = ValueWalk.ofCaptured(program, List.of(connector), null, false);
      if (captured.objects.isEmpty() && captured.lambdas.isEmpty() && captured.classes.isEmpty()) {
        return new Fingerprint(captured.hash.hex(), Map.of(), List.of(), Map.of(), List.of());
      }
      Roots roots = new Roots(List.of(connector), UnaryOperator.identity(), List.of(), Map.of());
      Fingerprint fingerprint = of(roots, captured, false);
      cache.seal();
      return fingerprint;
    } finally {
      program.classPath.release();
    }
  }

  /**
   * A one-way digest of an object graph by value, equal in every JVM. The code of the objects'
   * classes is not part of it. If some object cannot be read, the digest equals no other.
   */
  public synchronized String digest(@Nullable Object value) {
    try {
      Value walked = ValueWalk.ofLive(program, value, null, true);
      if (!walked.opaque.isEmpty()) {
        walked.hash.add(LoadTime.THIS_JVM).add(System.nanoTime());
      }
      return walked.hash.hex();
    } finally {
      program.classPath.release();
    }
  }

  /**
   * The digest of what a static field now holds, equal in every JVM that runs the same classes;
   * null if it cannot be read.
   */
  public synchronized @Nullable String digestOf(Field field) {
    StaticFields.Reading reading = new StaticFields(program).read(field, null);
    return reading == null ? null : reading.digest;
  }

  /** Stores the analyses for later runs, if there are new ones. A failure is ignored. */
  public synchronized void saveCache() {
    cache.save();
  }
}
