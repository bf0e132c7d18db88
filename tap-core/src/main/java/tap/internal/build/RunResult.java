package tap.internal.build;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.RecordReader;
import tap.internal.plan.Dataset;

/**
 * What became of a run.
 *
 * @param phases one result for each stage, in the plan's order
 * @param refusal what stopped the run as a whole, such as foreign files at an output path
 * @param interrupted whether Ctrl-C or an interrupt of the calling thread stopped it
 * @param notices what the listener was told with {@link RunListener#notice}
 * @param started when the run began
 * @param elapsed how long it took
 * @param targets reads the plan's targets
 */
public record RunResult(
    List<PhaseResult> phases,
    @Nullable Throwable refusal,
    boolean interrupted,
    List<String> notices,
    Instant started,
    Duration elapsed,
    Targets targets) {

  /** Reads the targets of a run that succeeded. */
  public interface Targets {
    /** Opens a target's records, in order. They are of the dataset's type. */
    RecordReader<?> read(Dataset target) throws IOException;
  }
}
