package tap.internal.report;

import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.build.HeldBackException;
import tap.internal.build.PhaseResult;
import tap.internal.build.RunResult;
import tap.internal.plan.Plan;

/**
 * All that is known about one run, for one period.
 *
 * @param period its label, or "" in a pipeline without dates
 * @param outline empty if the declaration was refused
 * @param remarks what is said of this period under the table
 * @param refusal what stopped the run as a whole
 */
public record RunSummary(
    String pipeline,
    String period,
    boolean dryRun,
    Outline outline,
    List<PhaseResult> phases,
    List<String> notices,
    List<String> remarks,
    @Nullable Throwable refusal,
    boolean interrupted,
    Instant started,
    Duration elapsed)
    implements Serializable {

  /** The summary of a plan that was run. */
  public static RunSummary of(Plan plan, String period, boolean dryRun, RunResult result) {
    return new RunSummary(
        plan.name(),
        period,
        dryRun,
        Outline.of(plan),
        result.phases(),
        result.notices(),
        List.of(),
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
        List.of(),
        refusal,
        false,
        now,
        Duration.ZERO);
  }

  /** The same with further remarks. */
  public RunSummary with(List<String> more) {
    return new RunSummary(
        pipeline,
        period,
        dryRun,
        outline,
        phases,
        notices,
        join(remarks, more),
        refusal,
        interrupted,
        started,
        elapsed);
  }

  /** One summary for this run and a later one of other phases of the same period. */
  public RunSummary followedBy(RunSummary later) {
    Map<String, PhaseResult> results = new LinkedHashMap<>();
    for (PhaseResult phase : join(phases, later.phases)) {
      if (phase.status() != PhaseResult.Status.SKIPPED || !results.containsKey(phase.name())) {
        results.put(phase.name(), phase);
      }
    }
    return new RunSummary(
        pipeline,
        period,
        dryRun,
        outline.plus(later.outline),
        List.copyOf(results.values()),
        join(notices, later.notices),
        join(remarks, later.remarks),
        refusal != null ? refusal : later.refusal,
        later.interrupted,
        started,
        elapsed.plus(later.elapsed));
  }

  private static <T> List<T> join(List<T> first, List<T> second) {
    List<T> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  /** The notices, then the remarks. */
  List<String> allNotices() {
    return join(notices, remarks);
  }

  /** Whether all that went wrong is that an earlier period did. */
  public boolean heldBack() {
    boolean any = false;
    for (PhaseResult phase : phases) {
      if (phase.failure() instanceof HeldBackException held && !held.origin().isEmpty()) {
        any = true;
      } else if (phase.failure() != null) {
        return false;
      }
    }
    return any;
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
