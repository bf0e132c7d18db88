package tap.benchmarks.harness;

import java.util.List;
import java.util.Locale;

/** The results, as Markdown. */
final class Tables {
  private final StringBuilder times = new StringBuilder();
  private final StringBuilder ratios = new StringBuilder();

  void addTimes(String title, String program, List<Measurement> runs) {
    Measurement summary = Measurement.summarize(runs);
    var spread = runs.stream().mapToDouble(Measurement::seconds).summaryStatistics();
    times.append(
        String.format(
            Locale.ROOT,
            "| %s | %s | %.2f s | %.2f to %.2f s | %d | %s |%n",
            title,
            program,
            summary.seconds(),
            spread.getMin(),
            spread.getMax(),
            runs.size(),
            summary.peakKilobytes() == 0 ? "" : summary.peakKilobytes() / 1024 + " MB"));
  }

  void addRatio(String title, String what, double ratio, double atMost) {
    String verdict =
        Double.isInfinite(atMost)
            ? " | "
            : String.format(
                Locale.ROOT, "%.3f | %s", atMost, ratio <= atMost ? "met" : "**missed**");
    ratios.append(
        String.format(Locale.ROOT, "| %s | %s | %.3f | %s |%n", title, what, ratio, verdict));
  }

  @Override
  public String toString() {
    return """
        | Case | Program | Median | Range | Runs | Peak memory |
        | --- | --- | ---: | ---: | ---: | ---: |
        %s
        | Case | Times compared | Ratio | At most | Target |
        | --- | --- | ---: | ---: | --- |
        %s"""
        .formatted(times, ratios);
  }
}
