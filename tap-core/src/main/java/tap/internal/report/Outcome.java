package tap.internal.report;

import java.util.List;

/** How a run, or a whole backfill, ended. */
enum Outcome {
  UP_TO_DATE,
  DONE,
  /** A dry run found work to do. */
  STALE,
  /** An input lacks its marker file. */
  WAITING,
  FAILED;

  /** The gravest of the runs' outcomes, which are declared in that order. */
  static Outcome of(List<RunSummary> runs) {
    Outcome gravest = UP_TO_DATE;
    for (RunSummary run : runs) {
      Outcome each = of(run);
      gravest = each.compareTo(gravest) > 0 ? each : gravest;
    }
    return gravest;
  }

  static Outcome of(RunSummary run) {
    if (!run.succeeded()) {
      return run.waiting() ? WAITING : FAILED;
    }
    return run.upToDate() ? UP_TO_DATE : run.dryRun() ? STALE : DONE;
  }

  String word() {
    return Words.status(this);
  }
}
