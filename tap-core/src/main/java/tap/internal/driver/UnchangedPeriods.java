package tap.internal.driver;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import tap.TimePeriod;
import tap.internal.build.PhaseResult;
import tap.internal.build.manifest.Tally;
import tap.internal.build.resolve.Reason;
import tap.internal.driver.CheckedPeriods.Before;
import tap.internal.driver.CheckedPeriods.Entry;
import tap.internal.plan.Dataset;
import tap.internal.plan.DatedOutput;
import tap.internal.plan.Location;
import tap.internal.plan.Stage;
import tap.internal.report.Outline;
import tap.internal.report.RunSummary;

/**
 * Passes over the periods of a backfill that an earlier one left up to date, by their stamps alone.
 */
final class UnchangedPeriods {
  private final CheckedPeriods checked;
  private final EarlierPeriods earlier;
  private final Ledger ledger;
  private final Set<TimePeriod> unchanged = new HashSet<>();

  UnchangedPeriods(Declarations declarations, EarlierPeriods earlier, Ledger ledger) {
    this.checked = new CheckedPeriods("backfill", declarations);
    this.earlier = earlier;
    this.ledger = ledger;
  }

  /** Runs a period whose earlier ones are settled, unless it is known to be up to date. */
  RunSummary run(PlannedRun part) {
    try {
      Set<DatedOutput> outputs = part.datedOutputs().keySet();
      Before before = mayBePassedOver(part) ? CheckedPeriods.before(part, outputs, ledger) : null;
      Entry known = before == null ? null : checked.find(part.period(), outputs, part);
      if (before == null
          || known == null
          || !isOfSamePhases(known, part)
          || !known.inputs().equals(before.inputs())) {
        known = null;
      }
      if (known != null && checked.isProven(known) && ledger.readsOnly(part.needs(), unchanged)) {
        checked.keep(known);
        unchanged.add(part.period());
        for (DatedOutput output : outputs) {
          ledger.settle(output, part.period(), Ledger.Fate.CURRENT);
        }
        return summary(part, known);
      }
      RunSummary run = earlier.run(part, true);
      if (before != null && run.succeeded()) {
        checked.add(before, run);
      }
      if (known != null && run.upToDate()) {
        // A phase that ran since and gave the same rows has now been noted in a manifest.
        if (checked.find(part.period(), outputs, part) != null) {
          checked.prove(known);
        }
        unchanged.add(part.period());
      }
      return run;
    } catch (IOException | UncheckedIOException e) {
      // The run itself says best what cannot be read.
      return earlier.run(part, true);
    }
  }

  /** Stores what has been checked, for the next backfill. */
  void remember() {
    checked.save();
  }

  /** Not if it is forced, nor with a sink or a wanted intermediate, whose state no stamp shows. */
  private static boolean mayBePassedOver(PlannedRun part) {
    for (Stage stage : part.plan().stages()) {
      for (Dataset output : stage.outputs()) {
        if (output.location() instanceof Location.External || part.settings().forces(stage)) {
          return false;
        }
      }
    }
    return !part.settings().explain()
        && part.plan().targets().stream()
            .allMatch(target -> target.location() instanceof Location.Files);
  }

  private static boolean isOfSamePhases(Entry entry, PlannedRun part) {
    Set<String> names = new HashSet<>();
    for (Stage stage : part.plan().stages()) {
      names.add(stage.name());
    }
    return names.equals(entry.tallies().keySet());
  }

  private static RunSummary summary(PlannedRun part, Entry entry) {
    Instant now = part.settings().clock().instant();
    List<PhaseResult> phases = new ArrayList<>();
    for (Stage stage : part.plan().stages()) {
      Tally tally = Objects.requireNonNull(entry.tallies().get(stage.name()));
      phases.add(
          new PhaseResult(
              stage.name(),
              PhaseResult.Status.SKIPPED,
              Reason.UP_TO_DATE,
              tally,
              Map.of(),
              0,
              0,
              now,
              Duration.ZERO,
              false,
              null,
              List.of()));
    }
    return new RunSummary(
        part.plan().name(),
        part.settings().period(),
        false,
        Outline.of(part.plan()),
        phases,
        List.of(),
        List.of(),
        null,
        false,
        now,
        Duration.ZERO);
  }
}
