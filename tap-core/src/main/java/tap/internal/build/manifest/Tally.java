package tap.internal.build.manifest;

import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a phase counted while it ran.
 *
 * @param counters the user's counters, sorted by name
 * @param recordsIn the records read
 * @param recordsOut the records written, to all outputs
 * @param bytesIn the size of the inputs
 * @param bytesOut the size of the outputs
 */
public record Tally(
    Map<String, Long> counters, long recordsIn, long recordsOut, long bytesIn, long bytesOut)
    implements Serializable {

  /** The tally of a phase that has not run. */
  public static final Tally NONE = new Tally(Map.of(), 0, 0, 0, 0);

  /** Copies the counters. */
  public Tally {
    counters = Collections.unmodifiableMap(new TreeMap<>(counters));
  }
}
