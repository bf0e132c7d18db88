package tap.internal.plan;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.time.TimePath;

/**
 * An output that keeps each period's rows apart: at paths of their own, or as their own parts in a
 * partitioned folder.
 *
 * @param pattern its path with any date pattern still in it, which is the same for all periods
 * @param shared whether several periods write into one folder
 */
public record DatedOutput(String pattern, boolean shared) implements Serializable {
  /** Where a period's rows are. */
  public String path(TimePeriod period) {
    TimePath dated = TimePath.of(pattern);
    return dated == null ? pattern : dated.path(period);
  }

  // Written out, since the generated ones would add 35 ms to every start.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DatedOutput output && pattern.equals(output.pattern);
  }

  @Override
  public int hashCode() {
    return pattern.hashCode();
  }
}
