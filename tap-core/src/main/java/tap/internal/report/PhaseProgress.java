package tap.internal.report;

import java.time.Duration;

/**
 * How far a running phase has come.
 *
 * @param fraction from 0 to 1
 */
record PhaseProgress(double fraction, long bytesRead, Duration elapsed) {
  private static final int BAR_WIDTH = 24;

  /** Before this much is done, and in its first second, a phase's pace is mostly start-up. */
  private static final double TELLING_FRACTION = 0.05;

  /** Such as {@code [=====> ]}. */
  String bar() {
    int full = (int) (Math.max(0, Math.min(1, fraction)) * BAR_WIDTH);
    String head = full < BAR_WIDTH ? ">" + " ".repeat(BAR_WIDTH - full - 1) : "";
    return "[" + "=".repeat(full) + head + "]";
  }

  /** Such as {@code 42%, 120.3 MB/s, 3.1 s left}. */
  @Override
  public String toString() {
    String text = (int) (fraction * 100) + "%";
    long millis = elapsed.toMillis();
    if (millis == 0 || fraction <= 0) {
      return text;
    }
    text += ", " + Words.bytes((long) (bytesRead * 1000.0 / millis)) + "/s";
    // Once all is read, what remains to be sorted and written has no known size.
    if (millis < 1000 || fraction < TELLING_FRACTION || fraction >= 1) {
      return text;
    }
    return text
        + ", "
        + Words.time(Duration.ofMillis((long) (millis * (1 - fraction) / fraction)))
        + " left";
  }
}
