package tap.internal.plan;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;

/**
 * What a dataset has to do with periods.
 *
 * @param dated whether its rows come from an input that differs by period
 * @param output what it is one period of, if it is such an output
 * @param earlier for an input, the earlier periods of the pipeline's own outputs that it reads
 * @param after for an input, the outputs that this run must publish before it is listed
 * @param readsAllPeriods whether it is an input that lists those outputs' other periods too, later
 *     ones included
 * @param latePaths those of an input's paths that lie past the end of its periods
 * @param lateUntil when the last of those is complete
 */
public record Timing(
    boolean dated,
    @Nullable DatedOutput output,
    Map<DatedOutput, List<TimePeriod>> earlier,
    List<Dataset> after,
    boolean readsAllPeriods,
    List<String> latePaths,
    Instant lateUntil) {
  /** Of a dataset that has nothing to do with periods. */
  public static final Timing NONE =
      new Timing(false, null, Map.of(), List.of(), false, List.of(), Instant.MIN);
}
