package tap.benchmarks.harness;

import java.util.Map;
import java.util.OptionalDouble;

/**
 * The most that one contender's time may be, as a share of another's.
 *
 * @param against a contender's name or, for the fastest of several, the start that their names
 *     share
 * @param atMost infinite for a ratio that is only reported
 */
public record Target(String contender, String against, double atMost) {
  /** A ratio with no bound. */
  public static Target reported(String contender, String against) {
    return new Target(contender, against, Double.POSITIVE_INFINITY);
  }

  /** Empty when either side was left out. */
  OptionalDouble ratio(Map<String, Measurement> results) {
    Measurement own = results.get(contender);
    if (own == null) {
      return OptionalDouble.empty();
    }
    return results.entrySet().stream()
        .filter(
            e ->
                results.containsKey(against)
                    ? e.getKey().equals(against)
                    : e.getKey().startsWith(against))
        .mapToDouble(e -> own.seconds() / e.getValue().seconds())
        .max();
  }
}
