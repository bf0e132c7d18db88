package tap.internal.driver;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import tap.TimePeriod;
import tap.internal.build.Run;
import tap.internal.build.RunResult;
import tap.internal.build.Settings;
import tap.internal.files.KnownTypes;
import tap.internal.plan.Dataset;
import tap.internal.plan.DatedOutput;
import tap.internal.plan.Location;
import tap.internal.plan.Plan;
import tap.internal.plan.Stage;
import tap.internal.report.ConsoleListener;
import tap.internal.report.RunSummary;
import tap.internal.report.Summary;

/** The plan of one period, or of a pipeline without dates, with all that it takes to run it. */
record PlannedRun(Plan plan, Settings settings, KnownTypes types, boolean quiet) {
  TimePeriod period() {
    return Objects.requireNonNull(settings.timePeriod());
  }

  PlannedRun with(Settings.Builder changed) {
    return new PlannedRun(plan, changed.build(), types, quiet);
  }

  /** Only the stages that some datasets need. */
  PlannedRun only(Collection<Dataset> wanted) {
    Plan part = plan.only(wanted);
    if (part.stages().size() == plan.stages().size()) {
      return this;
    }
    // The targets of a partial run are about to be read, which a sink's rows are not.
    List<Dataset> targets = new ArrayList<>(part.targets());
    targets.removeIf(target -> target.location() instanceof Location.External);
    return of(new Plan(part.name(), part.mainClass(), part.stages(), targets, part.checks()))
        .with(settings.toBuilder().reading(true));
  }

  PlannedRun of(Plan other) {
    return new PlannedRun(other, settings, types, quiet);
  }

  PlannedRun unforced() {
    return with(settings.toBuilder().forceAll(false).forced(Set.of()));
  }

  /** The datasets that stages read and none writes. */
  List<Dataset> inputs() {
    Set<Dataset> inputs = new LinkedHashSet<>();
    for (Stage stage : plan.stages()) {
      inputs.addAll(stage.inputs());
    }
    inputs.addAll(plan.targets());
    for (Stage stage : plan.stages()) {
      stage.outputs().forEach(inputs::remove);
    }
    return List.copyOf(inputs);
  }

  /** The earlier periods that it reads of the pipeline's own outputs. */
  Map<DatedOutput, List<TimePeriod>> needs() {
    Map<DatedOutput, List<TimePeriod>> needs = new LinkedHashMap<>();
    for (Dataset input : inputs()) {
      for (Map.Entry<DatedOutput, List<TimePeriod>> read : input.timing().earlier().entrySet()) {
        needs.computeIfAbsent(read.getKey(), unused -> new ArrayList<>()).addAll(read.getValue());
      }
    }
    return needs;
  }

  /** Whether the outputs' manifests, as they are, show that there is nothing to do. */
  boolean isAsStored() {
    return Run.isAsStored(plan, settings);
  }

  /** The outputs that keep each period's rows apart. */
  Map<DatedOutput, Dataset> datedOutputs() {
    Map<DatedOutput, Dataset> outputs = new LinkedHashMap<>();
    for (Stage stage : plan.stages()) {
      for (Dataset output : stage.outputs()) {
        if (output.timing().output() != null) {
          outputs.put(output.timing().output(), output);
        }
      }
    }
    return outputs;
  }

  /** Runs what is stale. A brief run does not announce its phases. */
  RunResult execute(boolean brief) {
    RunResult result =
        Run.execute(
            plan, settings, ConsoleListener.onStandardError(settings.period(), quiet, brief));
    if (!settings.dryRun()) {
      types.save();
    }
    return result;
  }

  RunSummary summary(RunResult result) {
    return RunSummary.of(plan, settings.period(), settings.dryRun(), result);
  }

  /** The same as {@link #execute}, but whatever goes wrong is in the summary. */
  RunSummary run(boolean brief) {
    try {
      RunSummary run = summary(execute(brief));
      if (settings.explain()) {
        System.out.print(Summary.ofPlans(run));
      }
      return run;
    } catch (RuntimeException e) {
      return refused(e);
    }
  }

  RunSummary refused(Throwable refusal) {
    return RunSummary.refused(
        plan.name(), settings.period(), settings.dryRun(), refusal, settings.clock().instant());
  }
}
