package tap;

import java.time.Clock;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tap.internal.build.EngineRegistry;
import tap.internal.build.Settings;
import tap.internal.driver.Driver;
import tap.internal.driver.RunFailure;
import tap.internal.report.Mermaid;
import tap.internal.report.RunLog;
import tap.internal.report.RunSummary;
import tap.internal.report.UnsafeWarning;
import tap.relational.DataChecks;
import tap.relational.Relation;
import tap.type.RecordType;

/**
 * A pipeline: the pipes that it must produce, and how to run it.
 *
 * <pre>{@code
 * Tap tap = new Tap(getClass()).named("analysis");
 * tap.produces(output);
 * RunReport report = tap.run();
 * }</pre>
 *
 * <p>Each run looks at the declaration and the files afresh, so a {@code Tap} can run many times.
 * It is for one thread.
 */
public final class Tap implements AutoCloseable {
  static {
    Driver.reachBy(tap -> tap.driver);
  }

  private final Driver driver;
  private final List<Pipe<?>> outputs = new ArrayList<>();

  /**
   * A pipeline named after its main class. The class also tells the user's code from libraries in a
   * fat jar, and which jar to send to a cluster.
   */
  public Tap(Class<?> mainClass) {
    EngineRegistry.prepareProgram();
    RunLog.tolerateNoProvider();
    driver = new Driver(mainClass);
  }

  /** Names the pipeline in reports and in the path of its work folder. */
  public Tap named(String name) {
    require(!name.isBlank(), "a pipeline's name cannot be blank");
    driver.name = name;
    return this;
  }

  /** Adds final outputs. A run builds these and whatever they need, and nothing else. */
  public Tap produces(Pipe<?> pipe, Pipe<?>... more) {
    if (!driver.outputs.contains(pipe.spec())) {
      driver.outputs.add(pipe.spec());
      outputs.add(pipe);
    }
    for (Pipe<?> another : more) {
      produces(another);
    }
    return this;
  }

  /** Makes a relation the producer of a pipe, and adds that pipe to the final outputs. */
  public <T> Tap write(Relation<T> relation, Pipe<T> output) {
    relation.writes(output);
    return produces(output);
  }

  /**
   * Starts checks on a relation's records. Until all of them have passed, a run publishes no output
   * and writes no sink.
   */
  public <T> DataChecks<T> check(Relation<T> relation) {
    return DataChecks.of(this, relation);
  }

  /** Starts checks on the records of a pipe, which may be an input or an output. */
  public <T> DataChecks<T> check(Pipe<T> pipe) {
    return check(Relation.of(pipe));
  }

  /**
   * Adds a pipe that is built before anything is published. If a phase behind it fails, the run
   * replaces no output and writes no sink. Checks on data are built on this.
   */
  public Tap requires(Pipe<?> verdict) {
    if (!driver.required.contains(verdict.spec())) {
      driver.required.add(verdict.spec());
    }
    return this;
  }

  /** The final outputs so far, in the order in which they were added. */
  public List<Pipe<?>> outputs() {
    return List.copyOf(outputs);
  }

  /**
   * Vouches for the libraries in some package trees: what they return follows from their arguments
   * and their jars. Tap then counts each as a whole and does not follow its code, so its use of the
   * clock, of files or of static fields reruns nothing.
   */
  public Tap vouchFor(String... packages) {
    List<String> all = new ArrayList<>(driver.settings.build().vouched());
    for (String name : packages) {
      if (name.isEmpty() || name.endsWith(".") || name.contains("*") || name.contains(":")) {
        throw new IllegalArgumentException(
            "vouchFor takes a package, such as com.vendor.geo, and not \"" + name + "\"");
      }
      all.add(name);
    }
    driver.settings.vouched(all);
    return this;
  }

  /**
   * Names package trees as the user's own, besides those of the main class's organisation. They are
   * followed method by method even if they look like a well-known library.
   */
  public Tap userPackages(String... packages) {
    List<String> all = new ArrayList<>(driver.settings.build().userPackages());
    all.addAll(List.of(packages));
    driver.settings.userPackages(all);
    return this;
  }

  /**
   * Chooses {@code local}, {@code hadoop} or {@code spark}. The default is local, except under
   * {@code hadoop jar} and {@code spark-submit}.
   */
  public Tap engine(String engine) {
    driver.engine(engine);
    return this;
  }

  /** Sets how many tasks run at once. The default is one for each core. */
  public Tap threads(int threads) {
    require(threads > 0, "threads must be at least 1");
    driver.settings.threads(threads);
    return this;
  }

  /** Sets the engine's memory budget in bytes. The default is a share of the heap. */
  public Tap memory(long bytes) {
    require(bytes > 0, "the memory budget must be at least 1 byte");
    driver.settings.memory(bytes);
    return this;
  }

  /**
   * Caps the disk space of the work that is kept file by file. The default is 2 GiB; 0 keeps none.
   */
  public Tap keep(long bytes) {
    require(bytes >= 0, "the cap on kept work cannot be negative");
    driver.settings.keepBytes(bytes);
    return this;
  }

  /** Sets the work folder. The default is {@code .tap/NAME} beside the first file output. */
  public Tap workDir(String path) {
    require(!path.isBlank(), "the work folder's path cannot be blank");
    driver.settings.workDir(path);
    return this;
  }

  /**
   * Keeps intermediates in a fresh temporary folder, in place of the work folder, until {@link
   * #close}. This suits a pipeline that is only read, as it leaves nothing behind.
   */
  public Tap temporary() {
    driver.temporary = true;
    return this;
  }

  /** Removes the folder of a {@link #temporary} pipeline. Any other needs no closing. */
  @Override
  public void close() {
    try {
      driver.close();
    } catch (RunFailure e) {
      throw RunReport.exception(e);
    }
  }

  /**
   * Makes {@link #run} run the named phases, or with no names all, although they are up to date.
   */
  public Tap force(String... phases) {
    Settings before = driver.settings.build();
    List<String> all = new ArrayList<>(before.forced());
    all.addAll(List.of(phases));
    driver.settings.forceAll(before.forceAll() || phases.length == 0).forced(all);
    return this;
  }

  /** Makes {@link #run} say which phases would run, and why, and change nothing. */
  public Tap dryRun(boolean dryRun) {
    driver.settings.dryRun(dryRun);
    return this;
  }

  /**
   * Makes the run recompute the phases that are up to date, and fail those whose rows differ from
   * the stored ones. Like a dry run, it builds no stale phase and publishes nothing.
   */
  public Tap verify(boolean verify) {
    driver.settings.verify(verify);
    return this;
  }

  /** Gives a setting, as {@code -Dkey=value} does, to {@link TapContext#get} and to Hadoop. */
  public Tap set(String key, Object value) {
    Map<String, String> all = new HashMap<>(driver.settings.build().properties());
    all.put(key, value.toString());
    driver.settings.properties(all);
    return this;
  }

  /**
   * Prints to standard output how each phase was run: the fields that it read, the files that it
   * skipped, the plans of its joins and its counts of records.
   */
  public Tap explain(boolean explain) {
    driver.settings.explain(explain);
    return this;
  }

  /** Turns progress and the summary off. Notices, such as of a file moved aside, still show. */
  public Tap quiet(boolean quiet) {
    driver.quiet = quiet;
    if (quiet) {
      UnsafeWarning.skip();
    }
    return this;
  }

  /** Sets the clock that decides which period is the last complete one, and times the run. */
  public Tap clock(Clock clock) {
    driver.schedule.clock = clock;
    return this;
  }

  /** Sets the most input that one task reads, so that a test gets many tasks from little data. */
  public Tap splitSize(long bytes) {
    require(bytes > 0, "the split size must be at least 1 byte");
    driver.settings.splitBytes(bytes);
    return this;
  }

  /**
   * With false, gives each fusable phase a stage of its own. The rows are the same either way,
   * except that {@code Relation.sample} picks others, as it does with another split size.
   */
  public Tap fusion(boolean fuse) {
    driver.fuse = fuse;
    return this;
  }

  /**
   * Makes the pipeline run by {@code HOURS}, {@code DAYS}, {@code WEEKS} or {@code MONTHS}. The
   * default is the finest unit in the outputs' paths or, if they have no date, in the inputs'
   * paths.
   */
  public Tap every(ChronoUnit unit) {
    require(
        unit.compareTo(ChronoUnit.HOURS) >= 0
            && unit.compareTo(ChronoUnit.MONTHS) <= 0
            && unit != ChronoUnit.HALF_DAYS,
        "a pipeline runs every HOURS, DAYS, WEEKS or MONTHS");
    driver.schedule.unit = unit;
    return this;
  }

  /** Sets the time zone in which periods begin. The default is UTC. */
  public Tap zone(ZoneId zone) {
    driver.schedule.zone = zone.normalized();
    return this;
  }

  /**
   * Sets the period to run for, such as {@code 2026-12-30} or {@code 2026-12-30T05}. The default is
   * the last complete one.
   */
  public Tap date(String date) {
    driver.schedule.date = TimePeriod.parse(date, ZoneOffset.UTC).toString();
    return this;
  }

  /**
   * The period of the run. Unless {@link #every} or the pipes produced so far say otherwise, it is
   * a day.
   */
  public TimePeriod period() {
    return driver.schedule.tell();
  }

  /**
   * Puts a pipe where another is: for a test, values in memory in place of an input, or files in
   * place of a table. The phases behind a pipe that is replaced by values do not run.
   */
  public <T> Tap replace(Pipe<T> pipe, Pipe<T> replacement) {
    driver.replacements.put(pipe.spec(), replacement.spec());
    return this;
  }

  /** Replaces the pipes that were declared with this path, or whose connector is so described. */
  public Tap replace(String declared, Pipe<?> replacement) {
    driver.replacements.put(declared, replacement.spec());
    return this;
  }

  /**
   * Runs the stale phases, with progress and a summary on standard error. Earlier periods that they
   * read are brought up to date first.
   *
   * @throws TapException with every mistake in the declaration, before any data is read; or, once
   *     the phases that do not depend on it have finished, when a phase fails or is waiting for a
   *     marker file
   */
  public RunReport run() {
    List<RunSummary> runs = driver.run();
    driver.summarize(runs);
    for (RunSummary run : runs) {
      if (!run.succeeded()) {
        throw RunReport.exception(new RunFailure(runs));
      }
    }
    return new RunReport(runs);
  }

  /**
   * Streams the records of any pipe, in order, after building it if it is stale. Close the stream.
   *
   * @throws TapException if the pipe cannot be built; the stream throws it if it cannot be read
   */
  public <T> Stream<T> read(Pipe<T> pipe) {
    try {
      return driver.read(pipe.spec());
    } catch (RunFailure e) {
      throw RunReport.exception(e);
    }
  }

  /**
   * As {@link Pipe#type}, but the pipe's files are reached with this pipeline's engine, settings
   * and replacements.
   */
  @SuppressWarnings("unchecked")
  public <T> RecordType<T> typeOf(Pipe<T> pipe) {
    try {
      return (RecordType<T>) driver.typeOf(pipe.spec());
    } catch (RunFailure e) {
      throw RunReport.exception(e);
    }
  }

  /**
   * The pipeline as a Mermaid flowchart. Nothing runs.
   *
   * @throws TapException with every mistake in the declaration
   */
  public String graph() {
    try {
      return Mermaid.of(driver.plan());
    } catch (RunFailure e) {
      throw RunReport.exception(e);
    }
  }

  private static void require(boolean sound, String problem) {
    if (!sound) {
      throw new IllegalArgumentException(problem);
    }
  }
}
