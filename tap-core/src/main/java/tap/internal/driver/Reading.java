package tap.internal.driver;

import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import tap.TimePeriod;
import tap.format.RecordReader;
import tap.internal.build.PhaseResult;
import tap.internal.build.RunResult;
import tap.internal.plan.Dataset;
import tap.internal.report.Preview;
import tap.internal.report.RunSummary;

/** Builds one dataset in order to read it, for {@code tap.read} and {@code --show}. */
public final class Reading {
  private Reading() {}

  /** The first rows that a phase writes, as a table. */
  public static String show(String phase, Driver driver, Declarations declarations) {
    TimePeriod period = driver.period();
    Supplier<PlannedRun> part =
        () -> {
          PlannedRun whole = period == null ? driver.prepare(null) : declarations.plan(period);
          return whole.of(whole.plan().upTo(phase));
        };
    try (RecordReader<?> records = open(part, declarations)) {
      return Preview.of(part.get().plan().targets().get(0).type(), records);
    } catch (IOException | RuntimeException e) {
      throw RunFailure.of(e);
    }
  }

  /** Builds the last target of a plan, and the earlier periods that it reads, and opens it. */
  static RecordReader<?> open(Supplier<PlannedRun> plan, Declarations declarations)
      throws IOException {
    EarlierPeriods earlier =
        new EarlierPeriods(declarations, new Ledger(), new Backfill.Observer() {});
    earlier.bringUpToDate(plan.get());
    PlannedRun planned = earlier.holdingBack(plan.get());
    List<Dataset> targets = planned.plan().targets();
    Dataset target = targets.get(targets.size() - 1);
    RunResult result = planned.with(planned.settings().toBuilder().reading(true)).execute(false);
    RunSummary run = planned.summary(result);
    if (!run.names(PhaseResult.Status.WOULD_RUN).isEmpty()) {
      throw new IOException("A dry run cannot read " + target + ", which is stale");
    } else if (!run.succeeded()) {
      throw new RunFailure(List.of(run));
    }
    return result.targets().read(target);
  }
}
