package tap.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import tap.internal.build.PhaseResult;
import tap.internal.build.PhaseResult.Status;
import tap.internal.build.manifest.Tally;

/** The report for people: one page, with no script and nothing to fetch. */
final class HtmlReport {
  /** How every report begins. */
  static final String OPENING = "<!DOCTYPE html>\n<!-- A Tap run report -->\n";

  private final Markup page = new Markup();

  private HtmlReport() {}

  static String of(List<RunSummary> runs) throws IOException {
    HtmlReport report = new HtmlReport();
    report.write(runs);
    return report.page.toString();
  }

  /** The class in the style sheet for a phase's status. */
  static String style(PhaseResult phase) {
    return Words.status(phase.status()).replace(' ', '-');
  }

  private void write(List<RunSummary> runs) throws IOException {
    RunSummary first = runs.get(0);
    String periods =
        runs.size() == 1
            ? first.period()
            : first.period() + " to " + runs.get(runs.size() - 1).period();
    page.add(OPENING)
        .add(
            """
            <html lang="en"><head><meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <link rel="icon" href="data:,">
            <title>{}: {}</title>
            """,
            first.pipeline(),
            Outcome.of(runs).word());
    try (InputStream css =
        Objects.requireNonNull(HtmlReport.class.getResourceAsStream("report.css"))) {
      page.add(
          "<style>\n" + new String(css.readAllBytes(), UTF_8) + "</style></head><body><main>\n");
    }
    page.add("<header><p class=\"kicker\">{}</p>", first.dryRun() ? "Tap dry run" : "Tap run");
    page.add("<h1>{} <small>{}</small></h1>", first.pipeline(), periods);
    badge(runs);
    page.add(
        "<p class=\"when\">Started {}</p></header>\n",
        first
            .started()
            .truncatedTo(ChronoUnit.SECONDS)
            .toString()
            .replace('T', ' ')
            .replace("Z", " UTC"));
    figures(runs);
    for (RunSummary run : runs) {
      if (runs.size() == 1) {
        run(run);
        continue;
      }
      page.add(run.succeeded() ? "<details>" : "<details open>")
          .add("<summary><b>{}</b>", run.period());
      badge(List.of(run));
      page.add("<span class=\"when\">{}</span></summary>\n", Words.tally(List.of(run)));
      run(run);
      page.add("</details>\n");
    }
    page.add("</main></body></html>\n");
  }

  private void badge(List<RunSummary> runs) {
    Outcome outcome = Outcome.of(runs);
    page.add(
        "<span class=\"badge {}\">{}</span>", outcome.word().replace(' ', '-'), outcome.word());
  }

  private void figures(List<RunSummary> runs) {
    String tally = Words.tally(runs);
    page.add("<dl class=\"figures\">");
    figure("Phases", tally.isEmpty() ? "none" : tally);
    figure(
        "Time",
        Words.time(runs.stream().map(RunSummary::elapsed).reduce(Duration.ZERO, Duration::plus)));
    if (!runs.get(0).dryRun()) {
      figure("Records read", Words.count(sum(runs, Tally::recordsIn)));
      figure("Bytes read", Words.bytes(sum(runs, Tally::bytesIn)));
      figure("Bytes written", Words.bytes(sum(runs, Tally::bytesOut)));
    }
    page.add("</dl>\n");
  }

  private void figure(String name, String value) {
    page.add("<div><dt>{}</dt><dd>{}</dd></div>", name, value);
  }

  private static long sum(List<RunSummary> runs, ToLongFunction<Tally> part) {
    return runs.stream()
        .flatMap(run -> run.phases().stream())
        .filter(phase -> phase.status() == Status.RAN)
        .mapToLong(phase -> part.applyAsLong(phase.tally()))
        .sum();
  }

  private void run(RunSummary run) {
    if (run.waiting()) {
      page.add("<p class=\"notice\">{}</p>\n", run.error());
    } else if (run.failed()) {
      page.add("<section class=\"error\"><h2>Error</h2><pre>{}</pre></section>\n", run.error());
    }
    for (String notice : run.allNotices()) {
      page.add("<p class=\"notice\">{}</p>\n", notice);
    }
    if (run.phases().isEmpty()) {
      return;
    }
    page.add("<section><h2>Pipeline</h2>");
    GraphPicture.draw(run.outline(), run.phases(), page);
    page.add("</section>\n");
    phases(run);
    timeline(run);
    plans(run);
    page.add("<div class=\"pair\">");
    amounts(run, "counters", "Counters", "Counter", "Value", PhaseResult::counters);
    amounts(run, "keys", "Heaviest keys", "Key", "Records", PhaseResult::heaviestKeys);
    page.add("</div>\n");
  }

  private void phases(RunSummary run) {
    page.add(
        """
        <section class="phases"><h2>Phases</h2><div class="scroll"><table><thead><tr><th>Phase<th>Result<th>Why\
        <th class="n">Records in<th class="n">Records out<th class="n">Read<th class="n">Written<th class="n">Time</thead><tbody>
        """);
    for (PhaseResult phase : run.phases()) {

      page.add(
          "<tr><td><b>{}</b><small>{}</small><td><span class=\"badge {}\">{}</span><td class=\"why\">{}",
          phase.name(),
          run.entry(phase).site(),
          style(phase),
          Words.status(phase.status()),
          Summary.why(phase));
      for (String figure : Summary.figures(phase, "–")) {
        page.add("<td class=\"n\">{}", figure);
      }
      page.add("\n");
    }
    page.add("</tbody></table></div></section>\n");
  }

  private void plans(RunSummary run) {
    if (run.phases().stream().allMatch(phase -> phase.plan().isEmpty())) {
      return;
    }
    page.add("<section class=\"plans\"><h2>Plans</h2>");
    for (PhaseResult phase : run.phases()) {
      if (!phase.plan().isEmpty()) {
        page.add("<p><b>{}</b></p><pre>{}</pre>\n", phase.name(), String.join("\n", phase.plan()));
      }
    }
    page.add("</section>\n");
  }

  private void timeline(RunSummary run) {
    List<PhaseResult> timed = run.phases().stream().filter(RunSummary::wasStarted).toList();
    if (timed.isEmpty()) {
      return;
    }
    double whole = Math.max(1, run.elapsed().toNanos());
    page.add("<section class=\"timeline\"><h2>Timeline</h2>");
    for (PhaseResult phase : timed) {
      double left =
          Math.min(99, 100 * Duration.between(run.started(), phase.started()).toNanos() / whole);
      double width = Math.min(100 - left, 100 * phase.elapsed().toNanos() / whole);
      page.add(
          "<div class=\"row\"><b>{}</b><div class=\"track\"><i class=\"{}\" style=\"left:{}%;width:{}%\"></i></div><span>{}</span></div>\n",
          phase.name(), style(phase), left, width, Words.time(phase.elapsed()));
    }
    page.add(
        "<div class=\"row axis\"><b></b><div><span>0</span><span>{}</span><span>{}</span></div></div></section>\n",
        Words.time(run.elapsed().dividedBy(2)),
        Words.time(run.elapsed()));
  }

  private void amounts(
      RunSummary run,
      String style,
      String title,
      String name,
      String amount,
      Function<PhaseResult, Map<String, Long>> part) {
    if (run.phases().stream().allMatch(phase -> part.apply(phase).isEmpty())) {
      return;
    }
    page.add(
        "<section class=\"{}\"><h2>{}</h2><table><thead><tr><th>Phase<th>{}<th class=\"n\">{}</thead><tbody>\n",
        style,
        title,
        name,
        amount);
    for (PhaseResult phase : run.phases()) {
      Map<String, Long> amounts = part.apply(phase);
      double largest =
          amounts.values().stream().mapToDouble(n -> Math.abs((double) n)).max().orElse(1);
      String label = phase.name();
      for (Map.Entry<String, Long> entry : amounts.entrySet()) {
        page.add(
            "<tr><td><b>{}</b><td class=\"name\">{}<td class=\"n meter\" style=\"--share:{}%\">{}\n",
            label,
            entry.getKey(),
            100 * Math.abs((double) entry.getValue()) / Math.max(1, largest),
            Words.count(entry.getValue()));
        label = "";
      }
    }
    page.add("</tbody></table></section>\n");
  }
}
