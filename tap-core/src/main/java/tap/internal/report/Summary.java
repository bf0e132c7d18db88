package tap.internal.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tap.internal.build.PhaseResult;
import tap.internal.build.PhaseResult.Status;
import tap.internal.build.manifest.Tally;

/** The text that closes a run. */
public final class Summary {
  private static final int MAX_COUNTERS = 40;
  private static final int MAX_LISTED = 10;

  private Summary() {}

  /** One line if no phase started; else each phase's reason, records, bytes and time. */
  public static String of(RunSummary run) {
    String title = Words.line(run.title());
    if (run.upToDate()) {
      return title + ": all is up to date (" + Words.count(run.phases().size(), "phase") + ")\n";
    }
    if (run.failure() != null && !run.didWork()) {
      return title + ": " + Outcome.of(run).word() + " (" + Words.tally(List.of(run)) + ")\n";
    }
    Table table = new Table("LLRRRRRL");
    table.add("Phase", "Result", "Records in", "Records out", "Read", "Written", "Time", "Why");
    for (PhaseResult phase : run.phases()) {
      List<String> row =
          new ArrayList<>(List.of(Words.phase(phase.name()), Words.status(phase.status())));
      row.addAll(figures(phase, "-"));
      row.add(why(phase));
      table.add(row.toArray(new String[0]));
    }
    String outcome =
        run.succeeded()
            ? ": done in "
            : ": " + (run.interrupted() ? "interrupted" : Outcome.of(run).word()) + " after ";
    return table
        + counters(run)
        + remarks(run)
        + title
        + outcome
        + Words.time(run.elapsed())
        + " ("
        + Words.tally(List.of(run))
        + ")\n";
  }

  private static String remarks(RunSummary run) {
    StringBuilder text = new StringBuilder();
    run.remarks().forEach(remark -> text.append(Words.line(remark)).append('\n'));
    return text.toString();
  }

  /** How each phase was run: its columns, skipped files, join plans and counts of records. */
  public static String ofPlans(RunSummary run) {
    StringBuilder text = new StringBuilder();
    for (PhaseResult phase : run.phases()) {
      text.append(Words.line((run.period() + " " + phase.name()).strip())).append('\n');
      for (String line : phase.plan()) {
        text.append("  ").append(Words.printable(line).replace('\n', ' ')).append('\n');
      }
    }
    return text.toString();
  }

  /** Each phase, where it was declared, whether it would run, and why. */
  public static String ofDryRun(RunSummary run) {
    Table table = new Table("LLLL");
    for (PhaseResult phase : run.phases()) {
      String verdict = phase.status() == Status.SKIPPED ? "skip" : Words.status(phase.status());
      table.add(
          Words.phase(phase.name()),
          run.entry(phase).site().toString(),
          verdict,
          phase.reason().text());
    }
    return Words.line(run.title())
        + ": dry run, "
        + run.names(Status.WOULD_RUN).size()
        + " of "
        + Words.count(run.phases().size(), "phase")
        + " would run\n"
        + table;
  }

  /** Why a period failed or is waiting, in a line, for a process that may go on for hours. */
  public static String ofUnfinished(RunSummary run) {
    return Words.line(run.period() + " " + run.error().lines().findFirst().orElse("")).strip()
        + "\n";
  }

  /**
   * What closes a backfill: a line for each period and one for the whole, or that alone if all is
   * up to date.
   *
   * @param complete false leaves out the periods that were up to date
   */
  public static String ofBackfill(List<RunSummary> runs, boolean complete) {
    RunSummary first = runs.get(0);
    String title =
        Words.line(first.pipeline())
            + " "
            + first.period()
            + " to "
            + runs.get(runs.size() - 1).period()
            + ": ";
    List<String> failed = new ArrayList<>();
    List<String> waiting = new ArrayList<>();
    int fresh = 0;
    for (RunSummary run : runs) {
      fresh += run.upToDate() ? 1 : 0;
      if (!run.succeeded()) {
        (run.waiting() ? waiting : failed).add(run.period());
      }
    }
    if (fresh == runs.size()) {
      return title + "all is up to date (" + Words.count(fresh, "period") + ")\n";
    }
    return periods(runs, complete)
        + title
        + Words.count(runs.size() - fresh - waiting.size() - failed.size(), "period")
        + (first.dryRun() ? " would run, " : " ran, ")
        + fresh
        + " up to date"
        + listed(waiting, "waiting")
        + listed(failed, "failed")
        + "\n";
  }

  private static String periods(List<RunSummary> runs, boolean complete) {
    Table table = new Table("LLRRRRL");
    table.add("Period", "Result", "Phases", "Records in", "Records out", "Time", "Why");
    StringBuilder remarks = new StringBuilder();
    for (RunSummary run : runs) {
      remarks.append(remarks(run));
      if (!run.upToDate()) {
        table.add(line(run));
      } else if (complete) {
        table.add(run.period(), Outcome.UP_TO_DATE.word());
      }
    }
    return table.toString() + remarks;
  }

  /** The figures are those of the phases that ran, and the reason is that of the first. */
  private static String[] line(RunSummary run) {
    List<PhaseResult> worked =
        run.phases().stream()
            .filter(phase -> phase.status() == Status.RAN || phase.status() == Status.WOULD_RUN)
            .toList();
    boolean counted = !worked.isEmpty() && !run.dryRun();
    Throwable failure = run.failure();
    String why =
        failure != null
            ? FailureText.of(failure)
            : worked.isEmpty() ? "" : worked.get(0).reason().text();
    return new String[] {
      run.period(),
      run.heldBack()
          ? "held back"
          : run.succeeded() ? (run.dryRun() ? "would run" : "ran") : Outcome.of(run).word(),
      worked.size() + " of " + run.phases().size(),
      counted
          ? Words.count(worked.stream().mapToLong(phase -> phase.tally().recordsIn()).sum())
          : "-",
      counted
          ? Words.count(worked.stream().mapToLong(phase -> phase.tally().recordsOut()).sum())
          : "-",
      run.didWork() ? Words.time(run.elapsed()) : "-",
      why.lines().findFirst().orElse("")
    };
  }

  private static String listed(List<String> periods, String fate) {
    int shown = Math.min(periods.size(), MAX_LISTED);
    return periods.isEmpty()
        ? ""
        : ", "
            + periods.size()
            + " "
            + fate
            + " ("
            + String.join(", ", periods.subList(0, shown))
            + (shown < periods.size() ? ", ...)" : ")");
  }

  /** A phase's records in and out, bytes in and out, and time; {@code none} for what it lacks. */
  static List<String> figures(PhaseResult phase, String none) {
    Tally tally = phase.tally();
    boolean counted = phase.status() == Status.RAN || phase.status() == Status.SKIPPED;
    return List.of(
        counted ? Words.count(tally.recordsIn()) : none,
        counted ? Words.count(tally.recordsOut()) : none,
        counted ? Words.bytes(tally.bytesIn()) : none,
        counted ? Words.bytes(tally.bytesOut()) : none,
        RunSummary.wasStarted(phase) ? Words.time(phase.elapsed()) : none);
  }

  /** A phase's reason, and what else there is to say about how it ran. */
  static String why(PhaseResult phase) {
    long files = phase.filesRead() + (long) phase.filesReused();
    String reuse =
        phase.filesReused() == 0
            ? ""
            : "; read "
                + Words.count(phase.filesRead())
                + " of "
                + Words.count(files, "file")
                + ", reused "
                + Words.count(phase.filesReused());
    return phase.reason().text() + reuse + (phase.unchanged() ? "; it gave the same rows" : "");
  }

  private static String counters(RunSummary run) {
    Table table = new Table("LLR");
    table.add("Phase", "Counter", "Value");
    int counters = 0;
    for (PhaseResult phase : run.phases()) {
      for (Map.Entry<String, Long> counter : phase.counters().entrySet()) {
        if (counters++ < MAX_COUNTERS) {
          table.add(Words.phase(phase.name()), counter.getKey(), Words.count(counter.getValue()));
        }
      }
    }
    String more =
        counters > MAX_COUNTERS
            ? "  and " + (counters - MAX_COUNTERS) + " more, which --report lists\n"
            : "";
    return counters == 0 ? "" : "\n" + table + more;
  }
}
