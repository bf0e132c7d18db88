package tap.internal.driver;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tap.Tap;
import tap.TapException;
import tap.TimePeriod;
import tap.format.RecordReader;
import tap.internal.build.EngineRegistry;
import tap.internal.build.Run;
import tap.internal.build.Settings;
import tap.internal.files.KnownTypes;
import tap.internal.plan.Interception;
import tap.internal.plan.PhaseNames;
import tap.internal.plan.PipeLocator;
import tap.internal.plan.PipeSpec;
import tap.internal.plan.Plan;
import tap.internal.plan.Planner;
import tap.internal.plan.Replacements;
import tap.internal.report.RunSummary;
import tap.internal.report.Summary;
import tap.internal.storage.Storages;
import tap.spi.Storage;
import tap.type.RecordType;

/** What a {@link Tap} has been told, and the way from there to a plan and its run. */
public final class Driver {
  private static @Nullable Function<Tap, Driver> driverOfTap;
  private static volatile @Nullable Driver ofProcess;

  public final List<PipeSpec> outputs = new ArrayList<>();
  public final List<PipeSpec> required = new ArrayList<>();
  public final Settings.Builder settings = Settings.builder();
  public final Schedule schedule = new Schedule(outputs);
  public final Replacements replacements = new Replacements();
  public Interception interception = Interception.NONE;
  public String name;
  public boolean temporary;
  public boolean quiet;
  public boolean fuse = true;

  /** How the run sees the storage, if not as it is. */
  public @Nullable UnaryOperator<Storage> view;

  /** What the declaration threw, which refuses every run. */
  public @Nullable Exception failure;

  private final Class<?> mainClass;
  private final PhaseNames names = new PhaseNames(outputs);
  private @Nullable TemporaryFolder temporaryFolder;
  private boolean wasRead;

  public Driver(Class<?> mainClass) {
    this.mainClass = mainClass;
    name = mainClass.getSimpleName().isEmpty() ? mainClass.getName() : mainClass.getSimpleName();
    settings.engine(EngineRegistry.ofProcess().name());
  }

  /** {@link Tap} calls this once, so that its driver need be no part of the public API. */
  public static void reachBy(Function<Tap, Driver> accessor) {
    driverOfTap = accessor;
  }

  /** The driver behind a {@code Tap}: the way in for the command line and the test kit. */
  public static Driver of(Tap tap) {
    return Objects.requireNonNull(driverOfTap).apply(tap);
  }

  /**
   * Where the paths of a pipe lead when no pipeline is at hand: as the process's command line says.
   */
  public static Storages processStorages() {
    Driver options = ofProcess;
    return (options == null ? new Driver(Driver.class) : options).storages();
  }

  /** Takes this driver's engine and settings for those of the process's command line. */
  public void standForProcess() {
    ofProcess = this;
  }

  /** Chooses the engine, if there is one of that name. */
  public void engine(String engine) {
    settings.engine(EngineRegistry.named(engine).name());
  }

  boolean hasRead() {
    return wasRead;
  }

  /** Whether the program declared no output, but has read pipes. */
  public boolean onlyReads() {
    return failure == null && outputs.isEmpty() && wasRead;
  }

  /**
   * Runs the pipeline, after any earlier periods that it reads. Whatever goes wrong is in the
   * summaries.
   */
  public List<RunSummary> run() {
    TimePeriod period = period();
    if (period != null) {
      Ledger ledger = new Ledger();
      new Backfill(
              Declarations.of(this, this::prepare),
              List.of(period),
              ledger,
              new Backfill.Observer() {})
          .run(false);
      return ledger.runs();
    }
    try {
      return List.of(prepare(null).run(false));
    } catch (RunFailure refusal) {
      return refusal.runs();
    }
  }

  /** The period to run for; null if there is none, or if the run will be refused for it. */
  public @Nullable TimePeriod period() {
    try {
      TimePeriod period = schedule.period(outputs);
      schedule.checkDate(period);
      return period;
    } catch (RuntimeException mistake) {
      return null;
    }
  }

  /** Whether the pipeline was declared for just this period. */
  boolean isFor(TimePeriod period) {
    return schedule.date == null
        ? period.equals(period())
        : schedule.date.equals(period.toString());
  }

  /**
   * Plans a period or, with null, whatever the schedule says.
   *
   * @throws RunFailure with the summary of the run, if it is refused
   */
  PlannedRun prepare(@Nullable TimePeriod period) {
    String label =
        period != null ? period.toString() : Objects.requireNonNullElse(schedule.date, "");
    Throwable refusal = failure;
    try {
      if (refusal == null) {
        TimePeriod own = schedule.period(outputs);
        schedule.checkDate(own);
        return planOutputs(locator(period == null ? own : period));
      }
    } catch (RuntimeException | LinkageError e) {
      refusal = e;
    }
    throw new RunFailure(List.of(refused(label, refusal)));
  }

  /** The summary of a run that could not begin. */
  public RunSummary refused(String period, Throwable refusal) {
    return RunSummary.refused(
        name, period, settings.build().dryRun(), refusal, schedule.clock.instant());
  }

  /**
   * Prints the closing summary or, as the result of a dry run, the plan. Several runs give a table.
   */
  public void summarize(List<RunSummary> runs) {
    RunSummary run = runs.get(0);
    if (quiet || (runs.size() == 1 && run.refusal() != null)) {
      return;
    }
    String text =
        runs.size() > 1
            ? Summary.ofBackfill(runs, true)
            : run.dryRun() ? Summary.ofDryRun(run) : Summary.of(run);
    (run.dryRun() ? System.out : System.err).print(text);
  }

  /** Streams the records of a pipe, after building it if it is stale. */
  @SuppressWarnings("unchecked")
  public <T> Stream<T> read(PipeSpec pipe) {
    List<PipeSpec> targets = new ArrayList<>(outputs);
    targets.add(pipe);
    wasRead = true;
    try {
      PlannedRun run = planRead(pipe, schedule.period(targets));
      Declarations others = Declarations.of(this, period -> planRead(pipe, period));
      return RecordStream.of(
          (RecordReader<T>)
              Reading.open(() -> run.of(run.plan().only(run.plan().targets())), others));
    } catch (IOException | RuntimeException | LinkageError e) {
      throw RunFailure.of(e);
    }
  }

  private PlannedRun planRead(PipeSpec pipe, @Nullable TimePeriod period) {
    PipeLocator locator = locator(period);
    Plan plan =
        Planner.plan(name, mainClass, List.of(), List.of(pipe), required, locator, fuse, names);
    return planned(plan, locator).unforced();
  }

  /** The type of a pipe, whose files are reached as a run would reach them. */
  public RecordType<?> typeOf(PipeSpec pipe) {
    Storages storages = storages();
    try {
      return Planner.typeOf(
          pipe,
          new PipeLocator(null, replacements, interception, storages, new KnownTypes(storages)));
    } catch (RuntimeException | LinkageError e) {
      throw new RunFailure(e);
    }
  }

  /** The plan of the whole pipeline. */
  public Plan plan() {
    return prepareOrRefuse().plan();
  }

  /** The folder of the work that is kept file by file. */
  public Path keptFolder() {
    PlannedRun run = prepareOrRefuse();
    try {
      return Run.keptFolder(run.plan(), run.settings());
    } catch (RuntimeException | LinkageError e) {
      throw new RunFailure(e);
    }
  }

  private PlannedRun prepareOrRefuse() {
    try {
      return prepare(null);
    } catch (RunFailure refused) {
      throw new RunFailure(Objects.requireNonNull(refused.getCause()));
    }
  }

  /** Where paths lead. */
  public Storages storages() {
    Settings given = settings.build();
    Storages storages =
        EngineRegistry.named(given.engine()).usesClusterPaths()
            ? Storages.ofCluster(given.properties())
            : Storages.standard(given.properties());
    return view == null ? storages : storages.decorated(view);
  }

  private PipeLocator locator(@Nullable TimePeriod period) {
    Storages storages = storages();
    PipeLocator locator =
        new PipeLocator(period, replacements, interception, storages, new KnownTypes(storages));
    locator.types().keepIn(() -> workDir(locator));
    return locator;
  }

  private PlannedRun planOutputs(PipeLocator locator) {
    if (outputs.isEmpty()) {
      throw new TapException(name + " has no outputs. Add tap.produces(pipe)");
    }
    return planned(
        Planner.plan(name, mainClass, outputs, List.of(), required, locator, fuse, names), locator);
  }

  private PlannedRun planned(Plan plan, PipeLocator locator) {
    return new PlannedRun(plan, settings(locator).build(), locator.types(), quiet);
  }

  /** What the program set, with what belongs to one run. */
  private Settings.Builder settings(PipeLocator locator) {
    Settings given = settings.build();
    TimePeriod period = locator.period();
    Map<String, String> properties = new TreeMap<>(given.properties());
    if (period != null) {
      properties.put(TimePeriod.SETTING, period + " " + period.zone());
    }
    return given.toBuilder()
        .workDir(workDir(locator))
        .properties(properties)
        .storages(locator.storages())
        .clock(schedule.clock)
        .timePeriod(period)
        .periodCaptured(schedule.wasAsked() || wasRead);
  }

  private @Nullable String workDir(PipeLocator locator) {
    if (!temporary) {
      String given = settings.build().workDir();
      return given != null ? given : locator.workDir(name, outputs);
    }
    if (temporaryFolder == null) {
      temporaryFolder = TemporaryFolder.create(locator.storages());
    }
    return temporaryFolder.path();
  }

  /** Removes the work folder of a temporary pipeline. */
  public void close() {
    try {
      if (temporaryFolder != null) {
        temporaryFolder.delete();
        temporaryFolder = null;
      }
    } catch (IOException e) {
      throw new RunFailure(e);
    }
  }
}
