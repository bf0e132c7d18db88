package tap.internal.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.Tap;
import tap.TapApp;
import tap.TimePeriod;
import tap.internal.driver.Backfill;
import tap.internal.driver.Declarations;
import tap.internal.driver.Driver;
import tap.internal.driver.Ledger;
import tap.internal.driver.Reading;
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

  /** How long a backfill goes on without a word. */
  private static final Duration SILENCE = Duration.ofSeconds(30);

  private final TapApp app;
  private final Declaration declaration;
  private final Arguments arguments;
  private final @Nullable Consumer<Tap> adjust;
  private final FreshJvm freshJvm;
  private @Nullable UnaryOperator<Storage> view;
  private boolean updated;
  private boolean news;

  /** What has been said to be waiting, so that later updates need not say it again. */
  private final Set<String> awaited = new HashSet<>();

  private Invocation(
      TapApp app,
      Declaration declaration,
      Arguments arguments,
      @Nullable Consumer<Tap> adjust,
      FreshJvm freshJvm) {
    this.freshJvm = freshJvm;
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
      @Nullable Consumer<Tap> adjust,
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
          : new Invocation(
                  app,
                  declaration,
                  arguments,
                  adjust,
                  new FreshJvm(app, List.of(args), ownsProcess))
              .run();
    } catch (UsageException | IOException e) {
      throw new RunFailure(e);
    }
  }

  private List<RunSummary> run() throws IOException {
    FreshJvm.Handover assignment = freshJvm.assignment();
    if (assignment != null) {
      goOn(assignment);
    }
    checkReports();
    Driver driver = define(arguments.firstDate());
    if (arguments.has(StandardOption.GRAPH)) {
      System.out.print(Mermaid.of(driver.plan()));
    } else if (arguments.has(StandardOption.SHOW)) {
      Declarations declarations = declarations(driver);
      for (String phase : arguments.values(StandardOption.SHOW)) {
        System.out.print(Reading.show(phase, driver, declarations));
      }
    } else if (arguments.has(StandardOption.KEPT) || arguments.has(StandardOption.CLEAR_KEPT)) {
      System.out.println(keptWork(driver.keptFolder()));
    } else if (!driver.onlyReads()) {
      return arguments.has(StandardOption.WATCH)
          ? new Watching(this, driver, freshJvm).run()
          : run(driver);
    }
    return List.of();
  }

  /** Does what another JVM left to this one, and exits. */
  private void goOn(FreshJvm.Handover assignment) throws IOException {
    updated = assignment.updated();
    List<TimePeriod> periods = assignment.periods();
    Driver driver =
        define(
            periods.isEmpty()
                ? arguments.firstDate()
                : assignment.ledger().next(periods).toString());
    boolean finished = false;
    if (periods.isEmpty()) {
      new Watching(this, driver, freshJvm).goOn();
    } else {
      finished = backfill(driver, periods, assignment.ledger());
    }
    freshJvm.answer(assignment.answer(finished));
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
    Driver driver = define(arguments.firstDate());
    List<Plan> plans = new ArrayList<>();
    for (TimePeriod period : backfillPeriods(driver)) {
      plans.add(define(period.toString()).plan());
    }
    return plans.isEmpty() ? List.of(driver.plan()) : plans;
  }

  private List<RunSummary> run(Driver driver) {
    List<TimePeriod> periods = backfillPeriods(driver);
    TimePeriod only = periods.isEmpty() ? driver.period() : null;
    periods = only == null ? periods : List.of(only);
    List<RunSummary> runs = periods.isEmpty() ? driver.run() : runToTheEnd(driver, periods);
    RunSummary last = runs.get(runs.size() - 1);
    if (runs.size() > 1 || isBackfill(periods)) {
      boolean complete = !last.interrupted() && !(last.refusal() instanceof UsageException);
      if (!driver.quiet
          && complete
          && (!updated || news || runs.stream().anyMatch(RunSummary::didWork))) {
        (last.dryRun() ? System.out : System.err).print(Summary.ofBackfill(runs, !updated));
      }
    } else if (arguments.has(StandardOption.WATCH) && last.waiting()) {
      if (last.didWork()) {
        driver.summarize(runs);
      }
      tell(last, driver.quiet);
    } else if (!updated || !last.upToDate()) {
      driver.summarize(runs);
    }
    news = false;
    return conclude(runs, arguments.catchesUp() ? driver.schedule.stillOpen() : 0);
  }

  private boolean isBackfill(List<TimePeriod> periods) {
    return periods.size() > 1 || (!periods.isEmpty() && arguments.catchesUp());
  }

  private List<RunSummary> runToTheEnd(Driver driver, List<TimePeriod> periods) {
    Ledger ledger = new Ledger();
    try {
      for (boolean finished = backfill(driver, periods, ledger); !finished; ) {
        FreshJvm.Handover answer = freshJvm.run(periods, ledger, updated);
        ledger = answer.ledger();
        finished = answer.finished();
      }
      return ledger.runs();
    } catch (IOException | InterruptedException e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      List<RunSummary> runs = new ArrayList<>(ledger.runs());
      runs.add(driver.refused(ledger.next(periods).toString(), e));
      return runs;
    }
  }

  /** Runs periods in this JVM. Returns false if the rest needs another. */
  private boolean backfill(Driver driver, List<TimePeriod> periods, Ledger ledger) {
    boolean brief = isBackfill(periods);
    Backfill.Observer observer =
        new Backfill.Observer() {
          private long lastSaid = System.nanoTime();

          @Override
          public void ran(RunSummary run) {
            if (brief && !run.heldBack()) {
              tell(run, driver.quiet);
            }
            if (!driver.quiet && System.nanoTime() - lastSaid > SILENCE.toNanos()) {
              System.err.println(Words.printable(driver.name) + " has come to " + run.period());
              lastSaid = System.nanoTime();
            }
          }

          @Override
          public boolean mustPause() {
            return freshJvm.isDue();
          }
        };
    return new Backfill(declarations(driver), periods, ledger, observer).run(brief);
  }

  private Declarations declarations(Driver first) {
    return Declarations.ofApp(
        first, period -> define(period.toString()), adjust == null ? app : null);
  }

  private List<TimePeriod> backfillPeriods(Driver driver) {
    Schedule schedule = driver.schedule;
    boolean broken = driver.failure != null;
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

  /** Says at once that one of many runs has failed, or has begun to wait. */
  private void tell(RunSummary run, boolean quiet) {
    if (run.failed() || (run.waiting() && awaited.add(Summary.ofUnfinished(run)))) {
      news = true;
      System.err.print(quiet ? "" : Summary.ofUnfinished(run));
    }
  }

  /** Declares the pipeline. What {@code define} throws is kept for its run. */
  private Driver define(@Nullable String date) {
    Tap tap = new Tap(app.getClass());
    configure(tap, date);
    try {
      declaration.define(tap);
    } catch (Exception e) {
      Driver.of(tap).failure = e;
    }
    configure(tap, date);
    return Driver.of(tap);
  }

  private void configure(Tap tap, @Nullable String date) {
    if (adjust != null) {
      adjust.accept(tap);
    }
    arguments.applyTo(tap, !updated);
    if (view != null) {
      Driver.of(tap).view = view;
    }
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
  private List<RunSummary> conclude(List<RunSummary> runs, int open) {
    List<RunSummary> all = new ArrayList<>(runs);
    for (String report : arguments.values(StandardOption.REPORT)) {
      ReportFile.tryWrite(StandardOption.path(report), runs).ifPresent(all::add);
    }
    for (int i = 0; i < all.size(); i++) {
      // Whoever names a period expects its output. The newest of a catch-up may rightly come later.
      boolean mayWait = arguments.has(StandardOption.WATCH) || i >= runs.size() - open;
      if (all.get(i).failed() || (all.get(i).waiting() && !mayWait)) {
        throw new RunFailure(all);
      }
    }
    return runs;
  }
}
