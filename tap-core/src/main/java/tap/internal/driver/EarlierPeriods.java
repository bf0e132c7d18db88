package tap.internal.driver;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.build.HeldBackException;
import tap.internal.build.PhaseResult;
import tap.internal.build.PhaseResult.Status;
import tap.internal.build.resolve.Reason;
import tap.internal.driver.Ledger.Fate;
import tap.internal.driver.Ledger.State;
import tap.internal.plan.Dataset;
import tap.internal.plan.DatedOutput;
import tap.internal.plan.Location;
import tap.internal.plan.Stage;
import tap.internal.report.RunSummary;

/**
 * Makes the earlier periods of a pipeline's own outputs dependencies like any other. Before a
 * period runs, those that it reads are brought up to date, back to the output's first. If one of
 * them is not, the phases that read it are held back.
 *
 * <p>An earlier period that was built, and whose input has been deleted since, stands as it is.
 */
final class EarlierPeriods {
  /** Ends the work of this JVM. */
  static final class Pause extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Declarations declarations;
  private final Ledger ledger;
  private final Backfill.Observer observer;
  private final BuiltPeriods built = new BuiltPeriods();
  private boolean hasWorked;

  EarlierPeriods(Declarations declarations, Ledger ledger, Backfill.Observer observer) {
    this.declarations = declarations;
    this.ledger = ledger;
    this.observer = observer;
  }

  /** Throws {@link Pause} if this JVM has done some work, and must do no more. */
  void pauseIfDue() {
    if (hasWorked && observer.mustPause()) {
      throw new Pause();
    }
  }

  /**
   * Settles every earlier period that a run reads, directly or through others.
   *
   * @throws RunFailure with the summary of that run, if the stored periods cannot be looked at
   */
  void bringUpToDate(PlannedRun reader) {
    NavigableMap<TimePeriod, Set<DatedOutput>> unseen = new TreeMap<>();
    NavigableMap<TimePeriod, Set<DatedOutput>> due = new TreeMap<>();
    try {
      addNeeds(reader, unseen);
      while (!unseen.isEmpty()) {
        Map.Entry<TimePeriod, Set<DatedOutput>> next = unseen.pollLastEntry();
        PlannedRun part = plan(next.getKey(), next.getValue(), reader);
        if (part != null && !standsWithoutInput(part)) {
          due.put(next.getKey(), next.getValue());
          addNeeds(part, unseen);
        }
      }
      for (Map.Entry<TimePeriod, Set<DatedOutput>> next : due.entrySet()) {
        pauseIfDue();
        PlannedRun part = ledger.stopped ? null : plan(next.getKey(), next.getValue(), reader);
        if (part != null && !standsWithoutHistory(part)) {
          report(next.getKey(), run(part, true));
        }
      }
      pauseIfDue();
    } catch (IOException | UncheckedIOException e) {
      throw new RunFailure(List.of(reader.refused(e)));
    }
  }

  private void addNeeds(PlannedRun reader, Map<TimePeriod, Set<DatedOutput>> needs)
      throws IOException {
    for (Dataset input : reader.inputs()) {
      for (Map.Entry<DatedOutput, List<TimePeriod>> read : input.timing().earlier().entrySet()) {
        DatedOutput output = read.getKey();
        for (TimePeriod period : read.getValue()) {
          if (ledger.fate(output, period) == null
              && (ledger.startedBy(output, period)
                  || built.startedBy(output, period, reader.settings().storages()))) {
            needs.computeIfAbsent(period, unused -> new HashSet<>()).add(output);
          }
        }
      }
    }
  }

  /**
   * The stages that write some outputs in an earlier period. An output that cannot be planned for
   * it is settled here, and if none can the result is null.
   */
  private @Nullable PlannedRun plan(TimePeriod period, Set<DatedOutput> outputs, PlannedRun reader)
      throws IOException {
    PlannedRun whole;
    try {
      whole = declarations.reachesOtherPeriods() ? declarations.plan(period) : null;
    } catch (RunFailure refusal) {
      report(period, refusal.runs().get(0));
      return null;
    }
    List<Dataset> wanted = new ArrayList<>();
    for (DatedOutput output : outputs) {
      Dataset dataset = whole == null ? null : whole.datedOutputs().get(output);
      if (dataset != null) {
        wanted.add(dataset);
      } else {
        boolean there = built.holds(output, period, reader.settings().storages());
        ledger.settle(
            output,
            period,
            there ? Fate.CURRENT : new Fate(State.FAILED, period + ", which has not been built"));
      }
    }
    return whole == null || wanted.isEmpty() ? null : whole.only(wanted).unforced();
  }

  /** Settles a period that was built from a dated input that is no longer there. */
  private boolean standsWithoutInput(PlannedRun part) throws IOException {
    for (Dataset input : part.inputs()) {
      String deleted = input.timing().earlier().isEmpty() ? built.deletedPath(input, part) : null;
      if (deleted != null) {
        stand(part, deleted);
        return true;
      }
    }
    return false;
  }

  /** Settles a period that was built from earlier ones that are no longer there. */
  private boolean standsWithoutHistory(PlannedRun part) throws IOException {
    for (Dataset input : part.inputs()) {
      for (Map.Entry<DatedOutput, List<TimePeriod>> read : input.timing().earlier().entrySet()) {
        for (TimePeriod period : read.getValue()) {
          Fate fate = ledger.fate(read.getKey(), period);
          String deleted =
              fate == null || fate.state() == State.DELETED ? built.deletedPath(input, part) : null;
          if (deleted != null) {
            stand(part, deleted);
            return true;
          }
        }
      }
    }
    return false;
  }

  private void stand(PlannedRun part, String deleted) throws IOException {
    TimePeriod period = part.period();
    for (DatedOutput output : part.datedOutputs().keySet()) {
      ledger.settle(
          output,
          period,
          built.holds(output, period, part.settings().storages())
              ? Fate.CURRENT
              : new Fate(
                  State.DELETED,
                  period + ", which is missing and cannot be rebuilt without " + deleted));
    }
  }

  private void report(TimePeriod period, RunSummary run) {
    if (!run.upToDate()) {
      ledger.add(period, run);
      observer.ran(run);
    }
  }

  /** Runs a period whose earlier ones are settled, and settles its own outputs. */
  RunSummary run(PlannedRun planned, boolean brief) {
    RunSummary run;
    try {
      run = holdingBack(planned).run(brief);
    } catch (IOException | UncheckedIOException e) {
      run = planned.refused(e);
    }
    hasWorked |= run.didWork();
    Map<String, PhaseResult> results = new HashMap<>();
    for (PhaseResult result : run.phases()) {
      results.put(result.name(), result);
    }
    for (Stage stage : planned.plan().stages()) {
      for (Dataset output : stage.outputs()) {
        DatedOutput dated = output.timing().output();
        if (dated != null) {
          ledger.settle(dated, planned.period(), fate(results.get(stage.name()), run));
        }
      }
    }
    return run;
  }

  private static Fate fate(@Nullable PhaseResult result, RunSummary run) {
    Status status = result == null ? Status.NOT_RUN : result.status();
    if (status == Status.RAN || status == Status.SKIPPED) {
      return Fate.CURRENT;
    } else if (status == Status.WOULD_RUN) {
      return new Fate(State.STALE, run.period());
    }
    boolean waits = status == Status.WAITING || run.waiting();
    String cause =
        run.failure() instanceof HeldBackException held && !held.origin().isEmpty()
            ? held.origin()
            : run.period() + (waits ? ", which is waiting" : ", which failed");
    return new Fate(waits ? State.WAITING : State.FAILED, cause);
  }

  /** The same run, told which of its stages must not start, and which a dry run must call stale. */
  PlannedRun holdingBack(PlannedRun planned) throws IOException {
    Map<String, HeldBackException> held = new HashMap<>();
    Map<String, Reason> stale = new HashMap<>();
    for (Stage stage : planned.plan().stages()) {
      for (Dataset input : stage.inputs()) {
        HeldBackException obstacle = obstacle(input, planned);
        if (obstacle != null) {
          held.put(stage.name(), obstacle);
        }
        for (Fate fate : fates(input)) {
          if (fate.state() == State.STALE) {
            stale.put(
                stage.name(),
                new Reason(
                    Reason.Kind.UPSTREAM_CHANGED,
                    "it reads " + fate.cause() + ", which would run"));
          }
        }
      }
    }
    for (Dataset target : planned.plan().targets()) {
      HeldBackException obstacle = obstacle(target, planned);
      if (obstacle != null) {
        throw obstacle;
      }
    }
    return planned.with(planned.settings().toBuilder().heldBack(held).staleBecause(stale));
  }

  private @Nullable HeldBackException obstacle(Dataset input, PlannedRun planned)
      throws IOException {
    HeldBackException waiting = null;
    for (Fate fate : fates(input)) {
      if (fate.state() == State.FAILED || fate.state() == State.DELETED) {
        return HeldBackException.behind(fate.cause(), false);
      } else if (fate.state() == State.WAITING && waiting == null) {
        waiting = HeldBackException.behind(fate.cause(), true);
      }
    }
    if (waiting == null
        && input.location() instanceof Location.Files files
        && files.marker() == null) {
      // With allowEmpty a late path may never come, so it is waited for only as long as the grace
      // lasts.
      boolean inGrace = planned.settings().clock().instant().isBefore(input.timing().lateUntil());
      for (String path : input.timing().latePaths()) {
        if ((inGrace || !files.allowEmpty())
            && BuiltPeriods.isAbsent(path, planned.settings().storages())) {
          return HeldBackException.awaiting(path + " has not come yet, and may hold late records");
        }
      }
    }
    return waiting;
  }

  private List<Fate> fates(Dataset input) {
    List<Fate> fates = new ArrayList<>();
    for (Map.Entry<DatedOutput, List<TimePeriod>> read : input.timing().earlier().entrySet()) {
      for (TimePeriod period : read.getValue()) {
        Fate fate = ledger.fate(read.getKey(), period);
        if (fate != null) {
          fates.add(fate);
        }
      }
    }
    return fates;
  }
}
