package tap.internal.driver;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.build.PhaseResult.Status;
import tap.internal.plan.Dataset;
import tap.internal.plan.DatedOutput;
import tap.internal.plan.Location;
import tap.internal.plan.Plan;
import tap.internal.plan.Stage;
import tap.internal.plan.Timing;
import tap.internal.report.RunSummary;

/**
 * Runs some periods, oldest first, each after the {@link EarlierPeriods earlier ones} that it
 * reads. It goes on past a period that fails, but not past what would stop every period.
 *
 * <p>Two kinds of phase do not simply run in their period's turn. An output that the last period
 * would replace is built for that one alone. A phase that reads all periods of an output runs once
 * they have all been published.
 */
public final class Backfill {
  private final Declarations declarations;
  private final List<TimePeriod> periods;
  private final Ledger ledger;
  private final EarlierPeriods earlier;
  private final UnchangedPeriods unchanged;
  private final Observer observer;
  private @Nullable Set<String> lastPaths;

  /** Whoever started the backfill. */
  public interface Observer {
    /** Hears of each run. A period can have more than one. */
    default void ran(RunSummary run) {}

    /** Whether the next run must be left to a fresh JVM. */
    default boolean mustPause() {
      return false;
    }
  }

  public Backfill(
      Declarations declarations, List<TimePeriod> periods, Ledger ledger, Observer observer) {
    this.declarations = declarations;
    this.periods = periods;
    this.ledger = ledger;
    this.observer = observer;
    this.earlier = new EarlierPeriods(declarations, ledger, observer);
    this.unchanged = new UnchangedPeriods(declarations, earlier, ledger);
  }

  /**
   * Goes on from where the ledger stands.
   *
   * @param brief whether to leave phases unannounced, as a table will sum the periods up
   * @return false if it paused before the end
   */
  public boolean run(boolean brief) {
    try {
      for (; ledger.done < periods.size() && !ledger.stopped; ledger.done++) {
        turn(periods.get(ledger.done), false, brief);
      }
      for (; !ledger.deferred.isEmpty() && !ledger.stopped; ledger.deferred.remove()) {
        turn(ledger.deferred.element(), true, brief);
      }
      if (periods.size() > 1 && !ledger.stopped) {
        standInForLast();
      }
      earlier.remember();
      unchanged.remember();
      return true;
    } catch (EarlierPeriods.Pause pause) {
      return false;
    }
  }

  private void turn(TimePeriod period, boolean deferred, boolean brief) {
    earlier.pauseIfDue();
    try {
      findLastPaths(period);
      earlier.bringUpToDate(part(period, deferred));
      if (!ledger.stopped) {
        // The earlier periods may have been declared meanwhile.
        PlannedRun part = part(period, deferred);
        RunSummary run =
            periods.size() < CheckedPeriods.FEWEST || deferred
                ? earlier.run(part, brief)
                : unchanged.run(part);
        ledger.add(period, noting(run, period, deferred));
        observer.ran(run);
        if (!deferred
            && periods.size() > 1
            && !lateStages(declarations.plan(period).plan()).isEmpty()) {
          ledger.deferred.add(period);
        }
      }
    } catch (RunFailure refusal) {
      ledger.add(period, refusal.runs().get(0));
      observer.ran(refusal.runs().get(0));
    }
  }

  /** What runs of a period in its first turn, or in its deferred one. */
  private PlannedRun part(TimePeriod period, boolean deferred) {
    PlannedRun whole = declarations.plan(period);
    if (periods.size() == 1) {
      return whole;
    }
    Set<Stage> late = lateStages(whole.plan());
    Set<Dataset> targets = new HashSet<>(whole.plan().targets());
    List<Dataset> wanted = new ArrayList<>();
    List<String> forced = new ArrayList<>();
    for (Stage stage : whole.plan().stages()) {
      for (Dataset output : stage.outputs()) {
        boolean named =
            targets.contains(output) || !(output.location() instanceof Location.Intermediate);
        if (named
            && (deferred || !late.contains(stage))
            && (isLast(period) || !isReplacedLater(output))) {
          wanted.add(output);
        }
      }
      if (late.contains(stage) && whole.settings().forces(stage)) {
        forced.add(stage.name());
      }
    }
    PlannedRun part = whole.only(wanted);
    return deferred ? part.with(part.settings().toBuilder().forceAll(false).forced(forced)) : part;
  }

  /** The stages that read all periods of an output, and those that build on such stages. */
  private static Set<Stage> lateStages(Plan plan) {
    Set<Stage> late = new HashSet<>();
    Set<Dataset> written = new HashSet<>();
    Set<@Nullable DatedOutput> dated = new HashSet<>();
    for (int known = -1; known < late.size(); ) {
      known = late.size();
      for (Stage stage : plan.stages()) {
        for (Dataset input : stage.inputs()) {
          Timing timing = input.timing();
          if (timing.readsAllPeriods()
              || written.contains(input)
              || !Collections.disjoint(dated, timing.earlier().keySet())) {
            late.add(stage);
            written.addAll(stage.outputs());
            stage.outputs().forEach(output -> dated.add(output.timing().output()));
          }
        }
      }
    }
    return late;
  }

  private boolean isLast(TimePeriod period) {
    return period.equals(periods.get(periods.size() - 1));
  }

  private boolean isReplacedLater(Dataset output) {
    return lastPaths != null
        && output.timing().output() == null
        && output.location() instanceof Location.Files files
        && lastPaths.contains(files.path());
  }

  /** A program may put the date into a path by itself, so only the last plan shows which recur. */
  private void findLastPaths(TimePeriod current) {
    if (periods.size() > 1
        && lastPaths == null
        && !undatedPaths(declarations.plan(current)).isEmpty()) {
      try {
        lastPaths = undatedPaths(declarations.plan(periods.get(periods.size() - 1)));
      } catch (RunFailure refused) {
        lastPaths = Set.of(); // Its own turn reports that.
      }
    }
  }

  private static Set<String> undatedPaths(PlannedRun run) {
    Set<String> paths = new HashSet<>();
    for (Stage stage : run.plan().stages()) {
      for (Dataset output : stage.outputs()) {
        if (output.timing().output() == null && output.location() instanceof Location.Files files) {
          paths.add(files.path());
        }
      }
    }
    return paths;
  }

  /** Adds a remark on each output that holds only the last of the periods. */
  private RunSummary noting(RunSummary run, TimePeriod period, boolean deferred) {
    List<String> remarks = new ArrayList<>();
    if (isLast(period) && lastPaths != null) {
      PlannedRun part = part(period, deferred);
      List<String> ran = run.names(run.dryRun() ? Status.WOULD_RUN : Status.RAN);
      for (Stage stage : part.plan().stages()) {
        for (Dataset output : stage.outputs()) {
          if (isReplacedLater(output) && ran.contains(stage.name()) && stage.isDated()) {
            remarks.add(remark(output, period));
          }
        }
      }
    }
    return run.with(remarks);
  }

  private static String remark(Dataset output, TimePeriod period) {
    return output
        + " has no date in its path and no partitions, so it is built only for "
        + period
        + ".";
  }

  /**
   * While the last periods wait for their input, the one before them builds the undated outputs.
   */
  private void standInForLast() {
    int at = periods.size() - 1;
    RunSummary last = ledger.run(periods.get(at));
    RunSummary before = last;
    while (at > 0 && before != null && before.waiting()) {
      before = ledger.run(periods.get(--at));
    }
    if (last == null || !last.waiting() || before == null || !before.succeeded()) {
      return;
    }
    TimePeriod period = periods.get(at);
    earlier.pauseIfDue();
    findLastPaths(period);
    Set<String> unfinished = new HashSet<>(last.names(Status.WAITING));
    unfinished.addAll(last.names(Status.NOT_RUN));
    List<String> remarks = new ArrayList<>();
    List<Dataset> wanted = new ArrayList<>();
    PlannedRun whole = declarations.plan(period);
    for (Stage stage : whole.plan().stages()) {
      for (Dataset output : stage.outputs()) {
        if (isReplacedLater(output) && unfinished.contains(stage.name())) {
          wanted.add(output);
          remarks.add(remark(output, period));
        }
      }
    }
    if (!wanted.isEmpty()) {
      RunSummary run = earlier.run(whole.only(wanted).unforced(), true);
      ledger.add(period, run.with(run.didWork() ? remarks : List.of()));
      observer.ran(run);
    }
  }
}
