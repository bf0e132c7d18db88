package tap.internal.driver;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tap.Tap;
import tap.TapException;
import tap.TimePeriod;
import tap.format.RecordReader;
import tap.internal.build.PhaseResult;
import tap.internal.build.Run;
import tap.internal.build.RunResult;
import tap.internal.build.Settings;
import tap.internal.files.KnownTypes;
import tap.internal.jvm.HadoopJar;
import tap.internal.plan.Dataset;
import tap.internal.plan.Interception;
import tap.internal.plan.PhaseNames;
import tap.internal.plan.PipeLocator;
import tap.internal.plan.PipeSpec;
import tap.internal.plan.Plan;
import tap.internal.plan.Planner;
import tap.internal.plan.Replacements;
import tap.internal.report.ConsoleListener;
import tap.internal.report.Preview;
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

  private final Class<?> mainClass;
  private final PhaseNames names = new PhaseNames(outputs);
  private @Nullable TemporaryFolder temporaryFolder;
  private boolean wasRead;

  public Driver(Class<?> mainClass) {
    this.mainClass = mainClass;
    name = mainClass.getSimpleName().isEmpty() ? mainClass.getName() : mainClass.getSimpleName();
    settings.engine(HadoopJar.isCaller() ? "hadoop" : "local");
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
    if (!engine.equals("local") && !engine.equals("hadoop")) {
      throw new IllegalArgumentException(
          "there is no engine \"" + engine + "\". Use local or hadoop");
    }
    settings.engine(engine);
  }

  /** Whether the program declared no output, but has read pipes. */
  public boolean onlyReads() {
    return outputs.isEmpty() && wasRead;
  }

  /** Runs the pipeline. Whatever goes wrong is in the summary. */
  public RunSummary run() {
    String period = schedule.date == null ? "" : schedule.date;
    try {
      PipeLocator locator = locator(outputs);
      period = label(locator.period());
      Plan plan = planOutputs(locator);
      Settings all = settings(locator).build();
      return RunSummary.of(plan, period, all.dryRun(), execute(plan, locator, all));
    } catch (RuntimeException e) {
      return refused(period, e);
    }
  }

  /** The summary of a run that could not begin. */
  public RunSummary refused(String period, Throwable refusal) {
    return RunSummary.refused(
        name, period, settings.build().dryRun(), refusal, schedule.clock.instant());
  }

  /** Prints the closing summary or, as the result of a dry run, the plan. */
  public void summarize(RunSummary run) {
    if (quiet || run.refusal() != null) {
      return;
    }
    if (run.dryRun()) {
      System.out.print(Summary.ofDryRun(run));
    } else {
      System.err.print(Summary.of(run));
    }
  }

  /** Streams the records of a pipe, after building it if it is stale. */
  @SuppressWarnings("unchecked")
  public <T> Stream<T> read(PipeSpec pipe) {
    List<PipeSpec> targets = new ArrayList<>(outputs);
    targets.add(pipe);
    wasRead = true;
    try {
      PipeLocator locator = locator(targets);
      Plan plan =
          Planner.plan(name, mainClass, List.of(), List.of(pipe), required, locator, fuse, names);
      return RecordStream.of(
          (RecordReader<T>)
              open(plan, locator, settings(locator).forceAll(false).forced(Set.of())));
    } catch (IOException | RuntimeException e) {
      throw RunFailure.of(e);
    }
  }

  /** The first rows that a phase writes, as a table. */
  public String show(String phase) {
    try {
      PipeLocator locator = locator(outputs);
      Plan plan = planOutputs(locator).upTo(phase);
      try (RecordReader<?> records = open(plan, locator, settings(locator))) {
        return Preview.of(plan.targets().get(0).type(), records);
      }
    } catch (IOException | RuntimeException e) {
      throw RunFailure.of(e);
    }
  }

  /** Builds a plan's last target if it is stale, and opens it. */
  private RecordReader<?> open(Plan plan, PipeLocator locator, Settings.Builder given)
      throws IOException {
    Dataset target = plan.targets().get(plan.targets().size() - 1);
    Settings all = given.reading(true).build();
    RunResult result = execute(plan, locator, all);
    RunSummary run = RunSummary.of(plan, all.period(), all.dryRun(), result);
    if (!run.names(PhaseResult.Status.WOULD_RUN).isEmpty()) {
      throw new IOException("A dry run cannot read " + target + ", which is stale");
    } else if (!run.succeeded()) {
      throw new RunFailure(List.of(run));
    }
    return result.targets().read(target);
  }

  /** The type of a pipe, whose files are reached as a run would reach them. */
  public RecordType<?> typeOf(PipeSpec pipe) {
    Storages storages = storages();
    try {
      return Planner.typeOf(
          pipe,
          new PipeLocator(null, replacements, interception, storages, new KnownTypes(storages)));
    } catch (RuntimeException e) {
      throw new RunFailure(e);
    }
  }

  /** The plan of the whole pipeline. */
  public Plan plan() {
    try {
      return planOutputs(locator(outputs));
    } catch (RuntimeException e) {
      throw new RunFailure(e);
    }
  }

  /** The folder of the work that is kept file by file. */
  public Path keptFolder() {
    try {
      PipeLocator locator = locator(outputs);
      return Run.keptFolder(planOutputs(locator), settings(locator).build());
    } catch (RuntimeException e) {
      throw new RunFailure(e);
    }
  }

  /** Where paths lead. */
  public Storages storages() {
    Settings given = settings.build();
    Storages storages =
        given.engine().equals("hadoop")
            ? Storages.ofCluster(given.properties())
            : Storages.standard(given.properties());
    return view == null ? storages : storages.decorated(view);
  }

  private PipeLocator locator(List<PipeSpec> targets) {
    Storages storages = storages();
    PipeLocator locator =
        new PipeLocator(
            schedule.period(targets),
            replacements,
            interception,
            storages,
            new KnownTypes(storages));
    locator.types().keepIn(() -> workDir(locator));
    return locator;
  }

  private Plan planOutputs(PipeLocator locator) {
    if (outputs.isEmpty()) {
      throw new TapException(name + " has no outputs. Add tap.produces(pipe)");
    }
    schedule.checkDate(locator.period());
    return Planner.plan(name, mainClass, outputs, List.of(), required, locator, fuse, names);
  }

  private RunResult execute(Plan plan, PipeLocator locator, Settings all) {
    RunResult result = Run.execute(plan, all, ConsoleListener.onStandardError(all.period(), quiet));
    if (!all.dryRun()) {
      locator.types().save();
    }
    return result;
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
        .periodCaptured(schedule.wasAsked());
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

  private static String label(@Nullable TimePeriod period) {
    return period == null ? "" : period.toString();
  }
}
