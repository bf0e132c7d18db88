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
import tap.internal.storage.Storages;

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

  private static final String ASSUMED =
      "The earlier periods were checked only for their code and files, because the program calls"
          + " tap.period(). After changing a parameter, a captured value, a connector or an undated"
          + " output, run them again. A TapApp does that by itself.";

  private final Declarations declarations;
  private final Ledger ledger;
  private final Backfill.Observer observer;
  private final BuiltPeriods built = new BuiltPeriods();
  private final CheckedPeriods checked;
  private boolean hasWorked;

  /** Whether an earlier period was accepted by its files and code alone. */
  private boolean hasAssumed;

  EarlierPeriods(Declarations declarations, Ledger ledger, Backfill.Observer observer) {
    this.declarations = declarations;
    this.ledger = ledger;
    this.observer = observer;
    this.checked = new CheckedPeriods("history", declarations);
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
    Map<TimePeriod, CheckedPeriods.Entry> untouched = new HashMap<>();
    Storages storages = reader.settings().storages();
    try {
      addNeeds(reader.needs(), unseen, storages);
      while (!unseen.isEmpty()) {
        Map.Entry<TimePeriod, Set<DatedOutput>> next = unseen.pollLastEntry();
        CheckedPeriods.Entry known = known(next.getKey(), next.getValue(), reader);
        PlannedRun part = known == null ? plan(next.getKey(), next.getValue(), reader) : null;
        if (known != null) {
          untouched.put(next.getKey(), known);
          due.put(next.getKey(), next.getValue());
          addNeeds(known.needs(), unseen, storages);
        } else if (part != null && !standsWithoutInput(part)) {
          due.put(next.getKey(), next.getValue());
          addNeeds(part.needs(), unseen, storages);
        }
      }
      for (Map.Entry<TimePeriod, Set<DatedOutput>> next : due.entrySet()) {
        TimePeriod period = next.getKey();
        CheckedPeriods.Entry known = untouched.get(period);
        if (known != null && ledger.readsOnly(known.needs(), untouched.keySet())) {
          checked.keep(known);
          for (DatedOutput output : known.covered()) {
            ledger.settle(output, period, Fate.CURRENT);
          }
          continue;
        }
        pauseIfDue();
        PlannedRun part = ledger.stopped ? null : plan(period, next.getValue(), reader);
        RunSummary run = part == null || standsWithoutHistory(part) ? null : update(part);
        if (run == null || !run.upToDate()) {
          untouched.remove(period);
        }
        if (run != null) {
          report(period, run);
        }
      }
      pauseIfDue();
    } catch (IOException | UncheckedIOException e) {
      throw new RunFailure(List.of(reader.refused(e)));
    }
  }

  /** Stores what has been checked, for the next run. */
  void remember() {
    checked.save();
  }

  /**
   * What an earlier run found of a period, if that still holds as far as the period's own files go.
   */
  private CheckedPeriods.@Nullable Entry known(
      TimePeriod period, Set<DatedOutput> outputs, PlannedRun reader) throws IOException {
    CheckedPeriods.Entry entry =
        declarations.reachesOtherPeriods() ? checked.find(period, outputs, reader) : null;
    if (entry == null || checked.isProven(entry)) {
      return entry;
    }
    try {
      PlannedRun whole = declarations.plan(period);
      Map<DatedOutput, Dataset> written = new HashMap<>(whole.datedOutputs());
      written.keySet().retainAll(entry.covered());
      if (written.size() < entry.covered().size()
          || !whole.only(written.values()).unforced().isAsStored()) {
        return null;
      }
    } catch (RunFailure refused) {
      return null;
    }
    checked.prove(entry);
    return entry;
  }

  private void addNeeds(
      Map<DatedOutput, List<TimePeriod>> reads,
      Map<TimePeriod, Set<DatedOutput>> needs,
      Storages storages)
      throws IOException {
    for (Map.Entry<DatedOutput, List<TimePeriod>> read : reads.entrySet()) {
      DatedOutput output = read.getKey();
      for (TimePeriod period : read.getValue()) {
        if (ledger.fate(output, period) == null
            && (ledger.startedBy(output, period) || built.startedBy(output, period, storages))) {
          needs.computeIfAbsent(period, unused -> new HashSet<>()).add(output);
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
      whole = declarations.plan(period);
    } catch (RunFailure refusal) {
      report(period, refusal.runs().get(0));
      return null;
    }
    List<Dataset> wanted = new ArrayList<>();
    for (DatedOutput output : outputs) {
      Dataset dataset = whole.datedOutputs().get(output);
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
    return wanted.isEmpty() ? null : whole.only(wanted).unforced();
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
    String deleted = declarations.reachesOtherPeriods() ? null : built.deletedOwnPath(part);
    if (deleted != null) {
      stand(part, deleted);
    }
    return deleted != null;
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

  /**
   * Runs an earlier period or, if the declaration is of no use for that, only looks at its files
   * and code.
   */
  private @Nullable RunSummary update(PlannedRun part) throws IOException {
    if (declarations.reachesOtherPeriods()) {
      return run(part, true);
    }
    Fate fate = Fate.CURRENT;
    for (Dataset input : part.inputs()) {
      for (Fate read : fates(input)) {
        fate = read.state() == State.CURRENT ? fate : read;
      }
    }
    if (fate.state() == State.CURRENT && !built.isAsBuilt(part)) {
      fate =
          new Fate(
              State.FAILED,
              part.period()
                  + ", which is missing or stale. Run that period and those after it first, or use a TapApp, which can declare them");
    }
    hasAssumed |= fate.state() == State.CURRENT;
    for (DatedOutput output : part.datedOutputs().keySet()) {
      ledger.settle(output, part.period(), fate);
    }
    return null;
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
      CheckedPeriods.Before before =
          declarations.reachesOtherPeriods() ? CheckedPeriods.beforeChain(planned, ledger) : null;
      run = holdingBack(planned).run(brief);
      if (before != null && run.succeeded()) {
        checked.add(before, run);
      }
    } catch (IOException | UncheckedIOException e) {
      run = planned.refused(e);
    }
    hasWorked |= run.didWork();
    if (hasAssumed && run.didWork()) {
      run = run.with(List.of(ASSUMED));
    }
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
        if (obstacle == null && !planned.settings().forces(stage)) {
          obstacle = lostHistory(input, planned);
        }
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

  /**
   * Old periods that are deleted along with their manifests seem to lie before the first. A period
   * that was built from them must not quietly start again from nothing.
   */
  private @Nullable HeldBackException lostHistory(Dataset input, PlannedRun planned)
      throws IOException {
    for (Map.Entry<DatedOutput, List<TimePeriod>> read : input.timing().earlier().entrySet()) {
      for (TimePeriod period : read.getValue()) {
        if (ledger.fate(read.getKey(), period) == null
            && BuiltPeriods.hasLost(read.getKey(), period, planned)) {
          return HeldBackException.behind(
              "%s, which has been deleted. Run that period first, ask only for later periods than %s, or use --force to do without it"
                  .formatted(period, planned.period()),
              false);
        }
      }
    }
    return null;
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
