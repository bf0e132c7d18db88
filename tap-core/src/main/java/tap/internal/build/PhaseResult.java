package tap.internal.build;

import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.internal.build.manifest.Tally;
import tap.internal.build.resolve.Reason;

/**
 * What became of one stage in a run.
 *
 * @param name the stage's name
 * @param status what happened
 * @param reason why it ran, or did not
 * @param tally its counters, records and bytes; for a skipped phase, the stored ones
 * @param heaviestKeys the groups with the most records, heaviest first; empty unless it ran
 * @param filesRead the input files that it read, if it keeps work file by file; else 0
 * @param filesReused the input files for which it used kept work
 * @param started when it began, or was decided if it did not run
 * @param elapsed how long it ran
 * @param unchanged it ran and gave the rows that its outputs already held
 * @param failure what stopped it, if it failed
 * @param plan the lines that tell how it was run, or for {@code --explain} what it would read
 */
public record PhaseResult(
    String name,
    Status status,
    Reason reason,
    Tally tally,
    Map<String, Long> heaviestKeys,
    int filesRead,
    int filesReused,
    Instant started,
    Duration elapsed,
    boolean unchanged,
    @Nullable Throwable failure,
    List<String> plan)
    implements Serializable {

  /** A result without a plan. */
  PhaseResult(
      String name,
      Status status,
      Reason reason,
      Tally tally,
      Map<String, Long> heaviestKeys,
      int filesRead,
      int filesReused,
      Instant started,
      Duration elapsed,
      boolean unchanged,
      @Nullable Throwable failure) {
    this(
        name,
        status,
        reason,
        tally,
        heaviestKeys,
        filesRead,
        filesReused,
        started,
        elapsed,
        unchanged,
        failure,
        List.of());
  }

  /** What can become of a phase. */
  public enum Status {
    RAN,
    SKIPPED,
    /** It is stale, and this is a dry run. */
    WOULD_RUN,
    /** An input does not hold its marker file yet. The failure says which. */
    WAITING,
    FAILED,
    /** A phase that it depends on failed or is waiting, or the run was refused or interrupted. */
    NOT_RUN
  }

  /** Returns the same figures with another outcome. */
  PhaseResult as(Status outcome, Reason why, @Nullable Throwable cause) {
    return new PhaseResult(
        name,
        outcome,
        why,
        tally,
        heaviestKeys,
        filesRead,
        filesReused,
        started,
        elapsed,
        false,
        cause,
        plan);
  }

  /** Returns the phase's counters. */
  public Map<String, Long> counters() {
    return tally.counters();
  }
}
