package tap;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tap.format.RecordReader;
import tap.internal.build.PhaseResult;
import tap.internal.build.Run;
import tap.internal.build.RunResult;
import tap.internal.build.Settings;
import tap.internal.cli.HadoopJar;
import tap.internal.cli.Interceptable;
import tap.internal.cli.Interception;
import tap.internal.cli.Replacements;
import tap.internal.cli.RunSurroundings;
import tap.internal.cli.Schedule;
import tap.internal.cli.TemporaryFolder;
import tap.internal.declare.PhaseNames;
import tap.internal.declare.PipeSpec;
import tap.internal.declare.Planner;
import tap.internal.files.KnownTypes;
import tap.internal.plan.Plan;
import tap.internal.report.ConsoleListener;
import tap.internal.report.RunSummary;
import tap.internal.report.Summary;
import tap.internal.storage.Storages;
import tap.internal.time.Slot;
import tap.spi.Storage;

/** What a {@link Tap} has been told, and the way from there to a run. */
final class Launch {
  final List<PipeSpec> outputs = new ArrayList<>();
  final List<String> userPackages = new ArrayList<>();
  final Set<String> forced = new LinkedHashSet<>();
  final Map<String, String> properties = new TreeMap<>();
  final Settings.Builder settings = Settings.builder();
  final Schedule schedule = new Schedule();
  final Replacements replacements = new Replacements();
  String name;
  String engine = HadoopJar.isCaller() ? "hadoop" : "local";
  @Nullable String workDir;
  boolean temporary;
  boolean forceAll;
  boolean dryRun;
  boolean quiet;
  boolean fuse = true;
  boolean wasRead;

  /** How the run sees the storage, if not as it is. */
  @Nullable UnaryOperator<Storage> view;

  private final Interceptable tap;
  private final Class<?> mainClass;
  private final PhaseNames names = new PhaseNames(outputs);
  private @Nullable TemporaryFolder temporaryFolder;

  Launch(Interceptable tap, Class<?> mainClass) {
    this.tap = tap;
    this.mainClass = mainClass;
    name = mainClass.getSimpleName().isEmpty() ? mainClass.getName() : mainClass.getSimpleName();
    AsDeclared.follow(this);
  }

  /** Runs the pipeline. Whatever goes wrong is in the account. */
  RunSummary run() {
    String period = schedule.date == null ? "" : schedule.date;
    try {
      RunSurroundings surroundings = surroundings(outputs);
      period = label(surroundings.slot());
      Plan plan = planOutputs(surroundings);
      settings.forceAll(forceAll).forced(forced).reading(false);
      return RunSummary.of(plan, period, dryRun, execute(plan, surroundings));
    } catch (RuntimeException e) {
      return refused(period, e);
    }
  }

  RunSummary refused(String period, Throwable refusal) {
    return RunSummary.refused(name, period, dryRun, refusal, schedule.clock.instant());
  }

  /** Prints the closing summary or, as the result of a dry run, the plan. */
  void summarize(RunSummary run) {
    if (quiet || run.refusal() != null) {
      return;
    }
    if (run.dryRun()) {
      System.out.print(Summary.ofDryRun(run));
    } else {
      System.err.print(Summary.of(run));
    }
  }

  @SuppressWarnings("unchecked")
  <T> Stream<T> read(PipeSpec pipe) {
    List<PipeSpec> targets = new ArrayList<>(outputs);
    targets.add(pipe);
    wasRead = true;
    RunSummary run;
    try {
      RunSurroundings surroundings = surroundings(targets);
      Plan plan = planTargets(List.of(), List.of(pipe), surroundings);
      settings.forceAll(false).forced(Set.of()).reading(true);
      RunResult result = execute(plan, surroundings);
      run = RunSummary.of(plan, label(surroundings.slot()), dryRun, result);
      if (!run.names(PhaseResult.Status.WOULD_RUN).isEmpty()) {
        throw new IOException("A dry run cannot read " + pipe + ", which is stale");
      }
      if (run.succeeded()) {
        RecordReader<?> reader =
            result.targets().read(plan.targets().get(plan.targets().size() - 1));
        return RecordStream.of((RecordReader<T>) reader);
      }
    } catch (IOException | RuntimeException e) {
      throw new TapException(e);
    }
    throw new TapException(List.of(run));
  }

  Plan plan() {
    try {
      return planOutputs(surroundings(outputs));
    } catch (RuntimeException e) {
      throw new TapException(e);
    }
  }

  Path keptFolder() {
    try {
      RunSurroundings surroundings = surroundings(outputs);
      return Run.keptFolder(planOutputs(surroundings), settings(surroundings));
    } catch (RuntimeException e) {
      throw new TapException(e);
    }
  }

  Storages storages() {
    Storages storages =
        engine.equals("hadoop") ? Storages.ofCluster(properties) : Storages.standard(properties);
    return view == null ? storages : storages.decorated(view);
  }

  private RunSurroundings surroundings(List<PipeSpec> targets) {
    Storages storages = storages();
    RunSurroundings surroundings =
        new RunSurroundings(
            schedule.slot(targets),
            replacements,
            Interception.of(tap),
            storages,
            new KnownTypes(storages));
    surroundings.types().keepIn(() -> workDir(surroundings));
    return surroundings;
  }

  private Plan planOutputs(RunSurroundings surroundings) {
    if (outputs.isEmpty()) {
      throw new TapException(name + " has no outputs. Add tap.produces(pipe)");
    }
    schedule.checkDate(surroundings.slot());
    Plan plan = planTargets(outputs, List.of(), surroundings);
    replacements.checkAllUsed();
    return plan;
  }

  private Plan planTargets(
      List<PipeSpec> built, List<PipeSpec> read, RunSurroundings surroundings) {
    return surroundings
        .interception()
        .plan(Planner.plan(name, mainClass, built, read, surroundings, fuse, names));
  }

  private RunResult execute(Plan plan, RunSurroundings surroundings) {
    Settings all = settings(surroundings);
    RunResult result = Run.execute(plan, all, ConsoleListener.onStandardError(all.period(), quiet));
    if (!dryRun) {
      surroundings.types().save();
    }
    return result;
  }

  private Settings settings(RunSurroundings surroundings) {
    Slot slot = surroundings.slot();
    Map<String, String> all = new TreeMap<>(properties);
    if (slot != null) {
      all.put(Slot.SETTING, slot.toSetting());
    }
    return settings
        .engine(engine)
        .dryRun(dryRun)
        .workDir(workDir(surroundings))
        .userPackages(userPackages)
        .properties(all)
        .storages(surroundings.storages())
        .clock(schedule.clock)
        .period(label(slot))
        .build();
  }

  private @Nullable String workDir(RunSurroundings surroundings) {
    if (!temporary) {
      return workDir != null ? workDir : surroundings.workDir(name, outputs);
    }
    if (temporaryFolder == null) {
      temporaryFolder = TemporaryFolder.create(surroundings.storages());
    }
    return temporaryFolder.path();
  }

  void removeTemporaryFolder() {
    try {
      if (temporaryFolder != null) {
        temporaryFolder.delete();
        temporaryFolder = null;
      }
    } catch (IOException e) {
      throw new TapException(e);
    }
  }

  private static String label(@Nullable Slot slot) {
    return slot == null ? "" : slot.toString();
  }
}
