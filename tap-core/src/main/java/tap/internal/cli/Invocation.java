package tap.internal.cli;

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
import tap.Tap;
import tap.TapApp;
import tap.TimePeriod;
import tap.internal.driver.Driver;
import tap.internal.driver.RunFailure;
import tap.internal.driver.Schedule;
import tap.internal.exec.reuse.KeptFolder;
import tap.internal.plan.Plan;
import tap.internal.plan.UsageException;
import tap.internal.report.Mermaid;
import tap.internal.report.ReportFile;
import tap.internal.report.RunSummary;
import tap.internal.report.Summary;
import tap.internal.report.Words;
import tap.spi.Storage;

/** One command line of a {@link TapApp}: a run or a backfill, once or watched, and its reports. */
public final class Invocation {
  /** The application's {@code define}. */
  public interface Declaration {
    void define(Tap tap) throws Exception;
  }

  /** A pipeline as {@code define} left it, and what {@code define} threw, if anything. */
  private record Defined(Driver driver, @Nullable Exception failure) {
    RunSummary run(String period) {
      return failure == null ? driver.run() : driver.refused(period, failure);
    }

    Driver sound() {
      if (failure != null) {
        throw new RunFailure(failure);
      }
      return driver;
    }
  }

  private final TapApp app;
  private final Declaration declaration;
  private final Arguments arguments;
  private final Consumer<Tap> adjust;
  private @Nullable UnaryOperator<Storage> view;
  private boolean updated;

  /** What has been said to be waiting, so that later updates need not say it again. */
  private final Set<String> awaited = new HashSet<>();

  private Invocation(
      TapApp app, Declaration declaration, Arguments arguments, Consumer<Tap> adjust) {
    this.declaration = declaration;
    this.app = app;
    this.arguments = arguments;
    this.adjust = adjust;
  }

  /**
   * Fills the application's fields from a command line, and does what it asks.
   *
   * @param ownsProcess whether the command line is that of the process, which ends with it
   * @throws RunFailure if the usage is wrong or a run does not succeed
   */
  public static List<RunSummary> run(
      TapApp app,
      Declaration declaration,
      Consumer<Tap> adjust,
      String[] args,
      boolean ownsProcess) {
    try {
      Arguments arguments = PlainCommandLine.parse(app, args);
      if (arguments == null) {
        arguments = CommandLineParser.parse(app, app.getClass().getSimpleName(), args);
      }
      if (ownsProcess) {
        Tap options = new Tap(app.getClass());
        arguments.applyTo(options, false);
        Driver.of(options).standForProcess();
      }
      return arguments.has(StandardOption.HELP)
          ? List.of()
          : new Invocation(app, declaration, arguments, adjust).run();
    } catch (UsageException e) {
      throw new RunFailure(e);
    }
  }

  private List<RunSummary> run() {
    checkReports();
    Defined pipeline = define(arguments.firstDate());
    if (arguments.has(StandardOption.GRAPH)) {
      System.out.print(Mermaid.of(pipeline.sound().plan()));
      return List.of();
    }
    if (arguments.has(StandardOption.SHOW)) {
      for (String phase : arguments.values(StandardOption.SHOW)) {
        System.out.print(pipeline.sound().show(phase));
      }
      return List.of();
    }
    if (arguments.has(StandardOption.KEPT) || arguments.has(StandardOption.CLEAR_KEPT)) {
      System.out.println(keptWork(pipeline.sound().keptFolder()));
      return List.of();
    }
    Driver driver = pipeline.driver();
    if (pipeline.failure() == null && driver.onlyReads()) {
      return List.of(); // It only reads pipes, and has done so.
    }
    return arguments.has(StandardOption.WATCH) ? new Watching(this, driver).run() : run(pipeline);
  }

  /** Runs again, on a view of the storage. Only the first update is forced. */
  List<RunSummary> update(UnaryOperator<Storage> view) {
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
    Driver driver = pipeline.sound();
    List<Plan> plans = new ArrayList<>();
    for (TimePeriod period : backfillPeriods(pipeline)) {
      plans.add(define(period.toString()).sound().plan());
    }
    return plans.isEmpty() ? List.of(driver.plan()) : plans;
  }

  private List<RunSummary> run(Defined pipeline) {
    Driver driver = pipeline.driver();
    List<TimePeriod> periods = backfillPeriods(pipeline);
    if (!periods.isEmpty()) {
      return conclude(backfill(periods, driver.quiet));
    }
    RunSummary run = pipeline.run(Objects.requireNonNullElse(arguments.firstDate(), ""));
    if (arguments.has(StandardOption.WATCH) && run.waiting()) {
      tell(run, driver);
    } else if (!updated || !run.upToDate()) {
      driver.summarize(run);
    }
    return conclude(List.of(run));
  }

  private List<TimePeriod> backfillPeriods(Defined pipeline) {
    Schedule schedule = pipeline.driver().schedule;
    boolean broken = pipeline.failure() != null;
    String last = arguments.value(StandardOption.LAST);
    String first = arguments.firstDate();
    if (last != null) {
      return schedule.last(Integer.parseInt(last), broken);
    } else if (first == null) {
      return List.of();
    }
    String to = arguments.has(StandardOption.FROM) ? arguments.value(StandardOption.TO) : first;
    List<TimePeriod> periods = schedule.between(first, to, broken);
    boolean justFirst = periods.size() == 1 && periods.get(0).toString().equals(schedule.date);
    return justFirst && !arguments.catchesUp() ? List.of() : periods;
  }

  /** Goes on past a period that fails, but not past what would stop every period. */
  private List<RunSummary> backfill(List<TimePeriod> periods, boolean quiet) {
    List<RunSummary> runs = new ArrayList<>();
    boolean news = !updated;
    for (TimePeriod period : periods) {
      Defined pipeline = define(period.toString());
      RunSummary run = pipeline.run(period.toString());
      runs.add(run);
      news |= tell(run, pipeline.driver());
      if (run.interrupted() || run.refusal() instanceof UsageException) {
        return runs;
      }
    }
    if (!quiet && news) {
      (runs.get(0).dryRun() ? System.out : System.err).print(Summary.ofBackfill(runs));
    }
    return runs;
  }

  /** Prints what is new about one of many runs, and returns whether anything is. */
  private boolean tell(RunSummary run, Driver driver) {
    boolean summed = run.waiting() ? run.didWork() : !run.upToDate();
    boolean unfinished = run.failed() || (run.waiting() && awaited.add(Summary.ofUnfinished(run)));
    if (summed) {
      driver.summarize(run);
    }
    if (unfinished && !driver.quiet) {
      System.err.print(Summary.ofUnfinished(run));
    }
    return summed || unfinished;
  }

  private Defined define(@Nullable String date) {
    Tap tap = new Tap(app.getClass());
    configure(tap, date);
    try {
      declaration.define(tap);
    } catch (Exception e) {
      return new Defined(Driver.of(tap), e);
    }
    configure(tap, date);
    return new Defined(Driver.of(tap), null);
  }

  private void configure(Tap tap, @Nullable String date) {
    adjust.accept(tap);
    arguments.applyTo(tap, !updated);
    Driver.of(tap).view = view;
    if (date != null) {
      tap.date(date);
    }
  }

  private String keptWork(Path folder) {
    try {
      String kept = Words.bytes(new KeptFolder(folder).size()) + " of kept work in " + folder;
      if (!arguments.has(StandardOption.CLEAR_KEPT) || arguments.has(StandardOption.DRY_RUN)) {
        return kept;
      }
      new KeptFolder(folder).clear();
      return "Removed " + kept;
    } catch (IOException e) {
      throw new RunFailure(e);
    }
  }

  private void checkReports() {
    for (String report : arguments.values(StandardOption.REPORT)) {
      try {
        ReportFile.checkReplaceable(StandardOption.path(report));
      } catch (IOException e) {
        throw new RunFailure(new UsageException("--report: " + e.getMessage() + "."));
      }
    }
  }

  /** Writes the reports, also of a failure, and then throws if anything went wrong. */
  private List<RunSummary> conclude(List<RunSummary> runs) {
    List<RunSummary> all = new ArrayList<>(runs);
    for (String report : arguments.values(StandardOption.REPORT)) {
      ReportFile.tryWrite(StandardOption.path(report), runs).ifPresent(all::add);
    }
    for (int i = 0; i < all.size(); i++) {
      // Whoever names a period expects its output. The newest of a catch-up may rightly come later.
      boolean mayWait =
          arguments.has(StandardOption.WATCH) || (arguments.catchesUp() && i == runs.size() - 1);
      if (all.get(i).failed() || (all.get(i).waiting() && !mayWait)) {
        throw new RunFailure(all);
      }
    }
    return runs;
  }
}
