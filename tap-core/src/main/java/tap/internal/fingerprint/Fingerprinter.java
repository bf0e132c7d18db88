package tap.internal.fingerprint;

import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.Undeclared.Kind;

/**
 * Takes the fingerprints of one run. It remembers classes and static values as it first saw them,
 * so each run needs a new one.
 */
public final class Fingerprinter {
  private static final AtomicLong RUNS = new AtomicLong();

  final long id = RUNS.incrementAndGet();
  private final Program program;
  private final StaticFields fields;
  private final List<StaticReads> staticReads = new ArrayList<>();

  /**
   * Starts a run.
   *
   * @param mainClass its package tree is the user's code, even in a jar shared with libraries
   * @param userPackages further package trees that are the user's
   * @param cacheFolder where library checksums are kept; only {@link #saveCache} writes there
   */
  public Fingerprinter(Class<?> mainClass, List<String> userPackages, @Nullable Path cacheFolder) {
    program = new Program(mainClass, userPackages, new Cache(cacheFolder));
    fields = new StaticFields(program);
  }

  /**
   * Fingerprints every stage of a run. Call it before any task starts, because tasks may change
   * static fields. It initialises the classes whose static data the stages read.
   */
  public synchronized List<Fingerprint> ofAll(List<Roots> stages) {
    List<Reach> reaches = new ArrayList<>();
    try {
      for (Roots roots : stages) {
        Reach reach = follow(new Reach(program, fields, roots.standIn()), roots.objects());
        for (Undeclared file : reach.files.undeclared(roots.files(), reach, fields)) {
          reach.parts.add(file);
        }
        reaches.add(reach);
      }
    } finally {
      program.classPath.release();
    }
    for (int reader = 0; reader < reaches.size(); reader++) {
      for (int writer = 0; writer < reaches.size(); writer++) {
        if (reader != writer) {
          reaches.get(reader).statics.checkAgainst(reaches.get(writer).statics);
        }
      }
    }
    List<Fingerprint> fingerprints = new ArrayList<>();
    for (Reach reach : reaches) {
      fingerprints.add(reach.parts.fingerprint(reach.statics.state(this)));
      staticReads.add(reach.statics);
    }
    return fingerprints;
  }

  /**
   * Call once the run's tasks have ended. What they left in static fields then does not count as a
   * change in this JVM's next run.
   */
  public synchronized void noteWhatTasksLeft() {
    Set<Field> changed = new HashSet<>();
    for (StaticReads stage : staticReads) {
      changed.addAll(stage.changed());
    }
    try {
      StaticFields now = new StaticFields(program);
      for (StaticReads stage : staticReads) {
        stage.noteWhatIsLeft(changed, now);
      }
    } finally {
      program.classPath.release();
    }
  }

  /**
   * A digest of a format, source or sink: its code and its fields. The values of static fields and
   * undeclared calls do not count, since a connector's job is to reach outside.
   */
  public synchronized String ofConnector(Object connector) {
    try {
      Reach reach = follow(new Reach(program, null, null), List.of(connector));
      return reach.parts.fingerprint(reach.statics.state(this)).digest();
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
      Value walked = ValueWalk.ofLive(program, value, null);
      if (!walked.opaque.isEmpty()) {
        walked.hash.add(LoadTime.THIS_JVM).add(System.nanoTime());
      }
      return walked.hash.hex();
    } finally {
      program.classPath.release();
    }
  }

  /** Whether a static field now holds a value with a digest from {@link #digestOf}. */
  public boolean holds(Field field, String digest) {
    return digest.equals(digestOf(field));
  }

  /** The digest of what a static field now holds; null if it cannot be read. */
  public synchronized @Nullable String digestOf(Field field) {
    try {
      StaticFields.Reading reading = new StaticFields(program).read(field, null);
      return reading == null ? null : reading.value().hash.hex();
    } finally {
      program.classPath.release();
    }
  }

  synchronized boolean isUsers(Class<?> type) {
    return program.ownerOf(type) == Ownership.Owner.USER;
  }

  /**
   * Whether a static field may have its value from a path, by code that will not run again: its
   * initialiser or, if it {@code isSet} already, a method that fills it only while it is null.
   */
  synchronized boolean mayBeFilledOnceFrom(Field field, boolean isSet, String path) {
    try {
      ClassCode code = program.code(field.getDeclaringClass());
      if (code == null) {
        return false;
      }
      Initialiser initialiser = Initialiser.of(program, code);
      Set<MethodCode> statements = new HashSet<>(initialiser.effects);
      statements.addAll(initialiser.buildersOf(field.getName()));
      for (StaticFields.Configurer each : fields.configurers(field)) {
        if (isSet && each.surely() && StaticUse.testsForNull(each.method(), field.getName())) {
          statements.add(each.method());
        }
      }
      return FileUses.mayUse(program, statements, path);
    } finally {
      program.classPath.release();
    }
  }

  /** Stores library checksums for later runs, if there are new ones. A failure is ignored. */
  public synchronized void saveCache() {
    program.cache.save();
  }

  private static Reach follow(Reach reach, List<?> roots) {
    try {
      reach.from(roots);
    } catch (UncheckedIOException | LinkageError | TypeNotPresentException e) {
      reach.parts.add(new Undeclared(Kind.UNREADABLE_CODE, e.toString(), "the phase"));
      reach.parts.add("its code", new Hash().add(System.nanoTime()));
    }
    return reach;
  }
}
