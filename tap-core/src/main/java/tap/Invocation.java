package tap;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.internal.cli.Arguments;
import tap.internal.cli.Backfill;
import tap.internal.cli.UsageException;
import tap.internal.exec.reuse.KeptStore;
import tap.internal.plan.Plan;
import tap.internal.report.Mermaid;
import tap.internal.report.ReportFile;
import tap.internal.report.RunSummary;
import tap.internal.report.Summary;
import tap.internal.report.Words;
import tap.internal.time.Slot;
import tap.spi.Storage;

/** One command line of a {@link TapApp}: a run or a backfill, once or watched, and its reports. */
final class Invocation {
  /** A pipeline as {@code define} left it, and what {@code define} threw, if anything. */
  private record Defined(Launch launch, @Nullable Exception failure) {
    RunSummary run(String period) {
      return failure == null ? launch.run() : launch.refused(period, failure);
    }

    Launch sound() {
      if (failure != null) {
        throw new TapException(failure);
      }
      return launch;
    }
  }

  private final TapApp app;
  private final Arguments arguments;
  private final Consumer<Tap> adjust;
  private @Nullable UnaryOperator<Storage> view;
  private boolean updated;

  /** What has been said to be waiting, so that later updates need not say it again. */
  private final Set<String> awaited = new HashSet<>();

  Invocation(TapApp app, Arguments arguments, Consumer<Tap> adjust) {
    this.app = app;
    this.arguments = arguments;
    this.adjust = adjust;
  }

  RunReport run() {
    checkReports();
    Defined pipeline = define(arguments.firstDate());
    if (arguments.graph) {
      System.out.print(Mermaid.of(pipeline.sound().plan()));
      return new RunReport(List.of());
    }
    if (arguments.showKept || arguments.clearKept) {
      System.out.println(keptWork(pipeline.sound().keptFolder()));
      return new RunReport(List.of());
    }
    Launch launch = pipeline.launch();
    if (pipeline.failure() == null && launch.outputs.isEmpty() && launch.wasRead) {
      return new RunReport(List.of()); // It only reads pipes, and has done so.
    }
    return arguments.watch ? new Watching(this, launch).run() : run(pipeline);
  }

  /** Runs again, on a view of the storage. Only the first update is forced. */
  RunReport update(UnaryOperator<Storage> view) {
    this.view = view;
    try {
      return run(define(arguments.firstDate()));
    } finally {
      this.view = null;
      updated = true;
    }
  }

  /** The pipeline's plan for each period. */
  List<Plan> plans() {
    Defined pipeline = define(arguments.firstDate());
    Launch launch = pipeline.sound();
    List<Plan> plans = new ArrayList<>();
    for (Slot period : backfillPeriods(pipeline)) {
      plans.add(define(period.toString()).sound().plan());
    }
    return plans.isEmpty() ? List.of(launch.plan()) : plans;
  }

  private RunReport run(Defined pipeline) {
    Launch launch = pipeline.launch();
    List<Slot> periods = backfillPeriods(pipeline);
    if (!periods.isEmpty()) {
      return conclude(backfill(periods, launch.quiet));
    }
    RunSummary run = pipeline.run(Objects.requireNonNullElse(arguments.firstDate(), ""));
    if (arguments.watch && run.waiting()) {
      tell(run, launch);
    } else if (!updated || !run.upToDate()) {
      launch.summarize(run);
    }
    return conclude(List.of(run));
  }

  private List<Slot> backfillPeriods(Defined pipeline) {
    Launch launch = pipeline.launch();
    try {
      return Backfill.periods(
          arguments, launch.schedule, launch.outputs, pipeline.failure() != null);
    } catch (UsageException e) {
      throw new TapException(e);
    }
  }

  /** Goes on past a period that fails, but not past what would stop every period. */
  private List<RunSummary> backfill(List<Slot> periods, boolean quiet) {
    List<RunSummary> runs = new ArrayList<>();
    boolean news = !updated;
    for (Slot period : periods) {
      Defined pipeline = define(period.toString());
      RunSummary run = pipeline.run(period.toString());
      runs.add(run);
      news |= tell(run, pipeline.launch());
      if (run.interrupted() || TapException.isWrongUsage(run.refusal())) {
        return runs;
      }
    }
    if (!quiet && news) {
      (runs.get(0).dryRun() ? System.out : System.err).print(Summary.ofBackfill(runs));
    }
    return runs;
  }

  /** Prints what is new about one of many runs, and returns whether anything is. */
  private boolean tell(RunSummary run, Launch launch) {
    boolean summed = run.waiting() ? run.didWork() : !run.upToDate();
    boolean unfinished = run.failed() || (run.waiting() && awaited.add(Summary.ofUnfinished(run)));
    if (summed) {
      launch.summarize(run);
    }
    if (unfinished && !launch.quiet) {
      System.err.print(Summary.ofUnfinished(run));
    }
    return summed || unfinished;
  }

  private Defined define(@Nullable String date) {
    Tap tap = new Tap(app.getClass());
    configure(tap, date);
    try {
      app.define(tap);
    } catch (Exception e) {
      return new Defined(tap.launch(), e);
    }
    configure(tap, date);
    return new Defined(tap.launch(), null);
  }

  private void configure(Tap tap, @Nullable String date) {
    adjust.accept(tap);
    Launch launch = tap.launch();
    launch.dryRun |= arguments.dryRun || arguments.graph;
    launch.quiet |= arguments.quiet;
    launch.view = view;
    if (!updated) {
      launch.forceAll |= arguments.forceAll;
      launch.forced.addAll(arguments.forced);
    }
    if (date != null) {
      tap.date(date);
    }
    CommandOptions.apply(arguments, tap);
  }

  private String keptWork(Path folder) {
    try {
      String kept = Words.bytes(KeptStore.size(folder)) + " of kept work in " + folder;
      if (!arguments.clearKept || arguments.dryRun) {
        return kept;
      }
      KeptStore.clear(folder);
      return "Removed " + kept;
    } catch (IOException e) {
      throw new TapException(e);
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

  /** Writes the reports, also of a failure, and then throws if anything went wrong. */
  private RunReport conclude(List<RunSummary> runs) {
    List<RunSummary> all = new ArrayList<>(runs);
    for (Path report : arguments.reports) {
      ReportFile.tryWrite(report, runs).ifPresent(all::add);
    }
    for (int i = 0; i < all.size(); i++) {
      // Whoever names a period expects its output. The newest of a catch-up may rightly come later.
      boolean mayWait = arguments.watch || (arguments.catchesUp() && i == runs.size() - 1);
      if (all.get(i).failed() || (all.get(i).waiting() && !mayWait)) {
        throw new TapException(all);
      }
    }
    return new RunReport(runs);
  }
}
