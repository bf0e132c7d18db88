package tap.internal.build;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tap.internal.build.resolve.Definition;
import tap.internal.build.work.Leftovers;
import tap.internal.build.work.OutputLocations;
import tap.internal.build.work.WorkFolder;
import tap.internal.commit.Inspection;
import tap.internal.commit.Locks;
import tap.internal.commit.OutputLocation;
import tap.internal.plan.Plan;
import tap.internal.plan.Stage;
import tap.internal.plan.Step;
import tap.internal.storage.LocalStorage;

/**
 * One run of a plan: lock the outputs, recover from any crash, then resolve, build and publish
 * until everything is up to date or has failed.
 */
public final class Run {
  /**
   * A pass ends early when an input is replaced under it, and the next starts from a new listing.
   */
  private static final int MOST_PASSES = 5;

  private final RunContext context;
  private final Plan plan;
  private final Settings settings;
  private final Map<Stage, PhaseResult> results = new HashMap<>();
  private BuildGraph graph;

  private Run(Plan plan, Settings settings, RunListener listener) {
    this.context = new RunContext(plan, settings, listener);
    this.plan = plan;
    this.settings = settings;
    this.graph = new BuildGraph(context, List.of());
  }

  /**
   * Runs what is stale. Failures are in the result. Interrupting the calling thread, as Ctrl-C
   * does, stops the run and leaves the thread interrupted.
   *
   * @throws UnknownPhaseException if a phase to force is not in the plan
   */
  public static RunResult execute(Plan plan, Settings settings, RunListener listener) {
    checkForced(plan, settings);
    return new Run(plan, settings, listener).execute();
  }

  /**
   * Returns whether the outputs' own manifests show a plan to be up to date. An intermediate that
   * has been built since then does not count, even if it gave the same rows.
   */
  public static boolean isAsStored(Plan plan, Settings settings) {
    Run look =
        new Run(plan, settings.toBuilder().dryRun(true).verify(false).build(), RunListener.SILENT);
    RunResult result = look.execute();
    return result.refusal() == null && !result.interrupted() && look.graph.lineage().isAsStored();
  }

  /** Describes a plan's stages, and runs nothing. */
  public static List<Definition> definitions(Plan plan, Settings settings) throws IOException {
    RunContext context = new RunContext(plan, settings, RunListener.SILENT);
    try {
      return context.digests().definitions();
    } finally {
      context.close();
    }
  }

  /** Returns the folder of the work that a pipeline keeps file by file. It need not exist. */
  public static Path keptFolder(Plan plan, Settings settings) {
    WorkFolder work = new WorkFolder(plan, settings.workDir(), settings.storages());
    if (!work.isLocal()) {
      throw new IllegalArgumentException(
          "No work is kept in " + work.path() + ", which is not a local folder");
    }
    try {
      return LocalStorage.toPath(work.kept());
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private static void checkForced(Plan plan, Settings settings) {
    List<String> names = new ArrayList<>();
    List<String> known = new ArrayList<>();
    for (Stage stage : plan.stages()) {
      names.add(stage.name());
      known.add(stage.name());
      for (Step step : stage.steps()) {
        known.add(step.name());
      }
    }
    for (String name : settings.forced()) {
      if (!known.contains(name) && !settings.reading()) {
        throw new UnknownPhaseException(name, names);
      }
    }
  }

  private RunResult execute() {
    Instant started = settings.clock().instant();
    long start = System.nanoTime();
    Throwable refusal = null;
    boolean interrupted = false;
    InterruptHook hook = InterruptHook.install(context.patience());
    try {
      try {
        bringUpToDate();
      } catch (InterruptedException e) {
        interrupted = true;
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        refusal = e instanceof UncheckedIOException unchecked ? unchecked.getCause() : e;
      } finally {
        interrupted |= Thread.interrupted();
        context.close();
      }
      if (interrupted) {
        context.events().notice("Interrupted. Finished phases are kept.");
      }
      return new RunResult(
          phases(),
          interrupted ? null : refusal,
          interrupted,
          context.events().notices(),
          started,
          Duration.ofNanos(System.nanoTime() - start),
          new TargetReader(graph));
    } finally {
      hook.remove();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void bringUpToDate() throws IOException, InterruptedException {
    if (plan.stages().isEmpty()) {
      return;
    }
    Map<Stage, List<OutputLocation>> places =
        new OutputLocations(plan, context.work(), settings.storages(), settings.timePeriod())
            .ofStages();
    List<OutputLocation> all = new ArrayList<>();
    for (Stage stage : plan.stages()) {
      all.addAll(places.getOrDefault(stage, List.of()));
    }
    context.work().checkApart(plan);
    for (OutputLocation place : all) {
      Inspection.refuseIfUnknown(place);
    }
    List<Definition> definitions = context.digests().definitions();
    context.sinks().check();
    if (!settings.dryRun()) {
      hideIntermediates(all);
      try {
        context.locks().takeAll(all, context.sinks().locks());
      } catch (Locks.Unwritable e) {
        if (isUpToDateAsItIs(all)) {
          return;
        }
        throw e;
      }
      for (Stage stage : plan.stages()) {
        context.committer(places.getOrDefault(stage, List.of())).recover();
      }
      context.scratch().sweep();
    } else if (settings.verify()) {
      hideIntermediates(all);
      context.locks().takeAll(all, context.sinks().locks());
    }
    for (int pass = 1; pass <= MOST_PASSES; pass++) {
      List<Node> nodes = new ArrayList<>();
      for (Definition definition : definitions) {
        List<OutputLocation> shares = new ArrayList<>();
        for (OutputLocation place : places.getOrDefault(definition.stage(), List.of())) {
          shares.add(PeriodChoice.before(settings, definition.stage(), place));
        }
        nodes.add(new Node(nodes.size(), definition, shares));
      }
      graph = new BuildGraph(context, nodes);
      if (new Scheduler(graph, results, pass == MOST_PASSES).settle()) {
        break;
      }
    }
    if (!settings.dryRun()) {
      if (!results.isEmpty()) {
        context.digests().noteWhatTasksLeft();
      }
      tidy(all);
    }
  }

  /** A remote engine's tasks may run as another user, who must be able to write them. */
  private void hideIntermediates(List<OutputLocation> outputs) {
    for (OutputLocation output : outputs) {
      if (output.shape() == OutputLocation.Shape.INTERMEDIATE
          && context.work().isLocal()
          && context.engines().provider().runsAsThisUser()) {
        context.work().makePrivate(context.work().intermediates());
        return;
      }
    }
  }

  /** Looks without locks. If all is up to date, that look stands for this run. */
  private boolean isUpToDateAsItIs(List<OutputLocation> outputs)
      throws IOException, InterruptedException {
    for (OutputLocation place : outputs) {
      if (place.storage().stat(OutputLocation.journalOf(place.path())).isPresent()) {
        return false;
      }
    }
    Run look = new Run(plan, settings.asDryRun(), RunListener.SILENT);
    look.bringUpToDate();
    for (Node node : look.graph.nodes()) {
      if (!node.isSettled()) {
        return false;
      }
    }
    graph = look.graph;
    return true;
  }

  /** None of this changes a result, so a failure here does not fail the run. */
  private void tidy(List<OutputLocation> inUse) {
    if (graph.hasSettledNode()) {
      context.digests().saveCache();
    }
    try {
      graph.lineage().refreshManifests();
      Leftovers leftovers =
          new Leftovers(plan, context.work(), context.locks().holder(), context.events());
      for (Node node : graph.nodes()) {
        PhaseResult result = results.get(node.stage);
        for (int i = 0; result != null && !result.unchanged() && i < node.inspections.size(); i++) {
          leftovers.count(node.places.get(i), node.inspections.get(i).bytes());
        }
      }
      if (!settings.reading()) {
        leftovers.remove(inUse);
      }
      KeptWork.sweep(context);
    } catch (IOException | UncheckedIOException e) {
      context.events().notice("Could not tidy up after the run: " + e);
    }
  }

  /** Reports the phases whose fate was open until the end, and returns all the results. */
  private List<PhaseResult> phases() {
    List<PhaseResult> phases = new ArrayList<>();
    for (Stage stage : plan.stages()) {
      PhaseResult result = results.get(stage);
      if (result == null) {
        result = graph.resultOfIdle(stage);
        context.events().finished(result);
      }
      phases.add(result);
    }
    return phases;
  }
}
