package tap.internal.report;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.build.PhaseResult;
import tap.internal.build.RunResult;
import tap.internal.plan.Plan;

/**
 * All that is known about one run, for one period.
 *
 * @param period its label, or "" in a pipeline without dates
 * @param outline empty if the declaration was refused
 * @param refusal what stopped the run as a whole
 */
public record RunSummary(
    String pipeline,
    String period,
    boolean dryRun,
    Outline outline,
    List<PhaseResult> phases,
    List<String> notices,
    @Nullable Throwable refusal,
    boolean interrupted,
    Instant started,
    Duration elapsed) {

  /** The summary of a plan that was run. */
  public static RunSummary of(Plan plan, String period, boolean dryRun, RunResult result) {
    return new RunSummary(
        plan.name(),
        period,
        dryRun,
        Outline.of(plan),
        result.phases(),
        result.notices(),
        result.refusal(),
        result.interrupted(),
        result.started(),
        result.elapsed());
  }

  /** The summary of a run that could not begin. */
  public static RunSummary refused(
      String pipeline, String period, boolean dryRun, Throwable refusal, Instant now) {
    return new RunSummary(
        pipeline,
        period,
        dryRun,
        Outline.NONE,
        List.of(),
        List.of(),
        refusal,
        false,
        now,
        Duration.ZERO);
  }

  /** The pipeline's name, with the period if there is one. */
  public String title() {
    return period.isEmpty() ? pipeline : pipeline + " " + period;
  }

  /** The names of the phases that have a status. */
  public List<String> names(PhaseResult.Status status) {
    List<String> names = new ArrayList<>();
    for (PhaseResult phase : phases) {
      if (phase.status() == status) {
        names.add(phase.name());
      }
    }
    return names;
  }

  public boolean succeeded() {
    return !failed() && !waiting();
  }

  public boolean failed() {
    return refusal != null || interrupted || !names(PhaseResult.Status.FAILED).isEmpty();
  }

  /** Whether nothing went wrong, but some input lacks its marker file. */
  public boolean waiting() {
    return !failed() && !names(PhaseResult.Status.WAITING).isEmpty();
  }

  public boolean upToDate() {
    return succeeded() && names(PhaseResult.Status.SKIPPED).size() == phases.size();
  }

  /** Whether any phase was started. */
  public boolean didWork() {
    return phases.stream().anyMatch(RunSummary::wasStarted);
  }

  /** A phase can also fail before it starts, as when its input is missing. */
  static boolean wasStarted(PhaseResult phase) {
    return phase.status() == PhaseResult.Status.RAN
        || (phase.status() == PhaseResult.Status.FAILED && !phase.elapsed().isZero());
  }

  /** The first thing that went wrong. */
  public @Nullable Throwable failure() {
    Throwable first = refusal;
    for (PhaseResult phase : phases) {
      first = first == null ? phase.failure() : first;
    }
    return first;
  }

  /** Everything that went wrong, for people; empty if nothing did. */
  public String error() {
    List<String> errors = new ArrayList<>();
    if (refusal != null) {
      errors.add(FailureText.of(refusal));
    }
    Set<String> said = new HashSet<>();
    for (PhaseResult phase : phases) {
      // One missing input fails each of its readers.
      if (phase.failure() != null && !interrupted && said.add(FailureText.of(phase.failure()))) {
        errors.add(FailureText.of(phase));
      }
    }
    if (interrupted) {
      errors.add("The run was interrupted. Outputs are as their last finished phase left them.");
    }
    return String.join("\n", errors);
  }

  /** What the outline says of a result's phase. */
  Outline.Entry entry(PhaseResult phase) {
    return Objects.requireNonNull(outline.phases().get(phase.name()));
  }
}
