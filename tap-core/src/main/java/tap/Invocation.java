package tap;

import java.io.IOException;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tap.internal.launch.Arguments;
import tap.internal.launch.Backfill;
import tap.internal.launch.UsageException;
import tap.internal.report.Account;
import tap.internal.report.ReportFile;
import tap.internal.report.Summary;
import tap.internal.time.Slot;

/** One command line of a {@link TapApp}: a run or a backfill, and its reports. */
final class Invocation {
  /** A pipeline as {@code define} left it, and what {@code define} threw, if anything. */
  private record Defined(Tap tap, @Nullable Exception failure) {
    Account run(String period) {
      return failure == null ? tap.attempt() : tap.launch().refused(period, failure);
    }
  }

  private final TapApp app;
  private final Arguments arguments;
  private final Consumer<Tap> adjust;

  Invocation(TapApp app, Arguments arguments, Consumer<Tap> adjust) {
    this.app = app;
    this.arguments = arguments;
    this.adjust = adjust;
  }

  RunReport run() {
    checkReports();
    String first = arguments.from != null ? arguments.from : arguments.date;
    Defined pipeline = define(first);
    if (arguments.graph) {
      if (pipeline.failure() != null) {
        throw new TapException(pipeline.failure());
      }
      System.out.print(pipeline.tap().graph());
      return new RunReport(List.of());
    }
    Launch launch = pipeline.tap().launch();
    if (pipeline.failure() == null && launch.outputs.isEmpty() && launch.wasRead) {
      return new RunReport(List.of()); // It only reads pipes, and has done so.
    }
    List<Slot> periods = first == null ? List.of() : periods(first, launch);
    List<Account> runs;
    if (periods.isEmpty() || (periods.size() == 1 && periods.get(0).toString().equals(first))) {
      runs = List.of(pipeline.run(first == null ? "" : first));
      launch.summarize(runs.get(0));
    } else {
      runs = backfill(periods, launch.quiet);
    }
    return conclude(runs);
  }

  /** The periods asked for; none if the pipeline has no dates, which its run then says. */
  private List<Slot> periods(String first, Launch launch) {
    ChronoUnit unit = launch.schedule.unit(launch.outputs);
    if (unit == null) {
      return List.of();
    }
    try {
      return Backfill.periods(
          first, arguments.from == null ? first : arguments.to, unit, launch.schedule);
    } catch (UsageException e) {
      throw new TapException(e);
    }
  }

  /** Goes on past a period that fails, but not past what would stop every period. */
  private List<Account> backfill(List<Slot> periods, boolean quiet) {
    List<Account> runs = new ArrayList<>();
    for (Slot period : periods) {
      Defined pipeline = define(period.toString());
      Account run = pipeline.run(period.toString());
      runs.add(run);
      if (!run.upToDate()) {
        pipeline.tap().launch().summarize(run);
      }
      if (run.interrupted() || TapException.isWrongUsage(run.refusal())) {
        return runs;
      }
    }
    if (!quiet) {
      (runs.get(0).dryRun() ? System.out : System.err).print(Summary.ofBackfill(runs));
    }
    return runs;
  }

  private Defined define(@Nullable String date) {
    Tap tap = new Tap(app.getClass());
    configure(tap, date);
    try {
      app.define(tap);
    } catch (Exception e) {
      return new Defined(tap, e);
    }
    configure(tap, date);
    return new Defined(tap, null);
  }

  private void configure(Tap tap, @Nullable String date) {
    adjust.accept(tap);
    Launch launch = tap.launch();
    launch.dryRun |= arguments.dryRun || arguments.graph;
    launch.quiet |= arguments.quiet;
    launch.forceAll |= arguments.forceAll;
    launch.forced.addAll(arguments.forced);
    for (Map.Entry<String, String> setting : arguments.settings.entrySet()) {
      tap.set(setting.getKey(), setting.getValue());
    }
    if (date != null) {
      tap.date(date);
    }
    if (arguments.zone != null) {
      tap.zone(arguments.zone);
    }
    if (arguments.engine != null) {
      tap.engine(arguments.engine);
    }
    if (arguments.threads > 0) {
      tap.threads(arguments.threads);
    }
    if (arguments.memory > 0) {
      tap.memory(arguments.memory);
    }
    if (arguments.workDir != null) {
      tap.workDir(arguments.workDir);
    }
  }

  private void checkReports() {
    for (Path report : arguments.reports) {
      try {
        ReportFile.checkReplaceable(report);
      } catch (IOException e) {
        throw new TapException(new UsageException("--report: " + e.getMessage() + "."));
      }
    }
  }

  /** Writes the reports, also of a failure. One that cannot be written is a failure itself. */
  private RunReport conclude(List<Account> runs) {
    List<Account> all = new ArrayList<>(runs);
    for (Path report : arguments.reports) {
      try {
        ReportFile.write(report, runs);
      } catch (IOException e) {
        Account last = runs.get(runs.size() - 1);
        IOException problem = new IOException("Cannot write the report " + report + ": " + e, e);
        all.add(Account.refused(last.pipeline(), "", last.dryRun(), problem, last.started()));
      }
    }
    for (Account run : all) {
      if (!run.succeeded()) {
        throw new TapException(all);
      }
    }
    return new RunReport(runs);
  }
}
