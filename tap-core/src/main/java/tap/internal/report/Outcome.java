package tap.internal.report;

import java.util.List;
import java.util.Locale;

/** How a run, or a whole backfill, ended. */
enum Outcome {
  UP_TO_DATE,
  DONE,
  /** A dry run found work to do. */
  STALE,
  FAILED;

  static Outcome of(List<Account> runs) {
    Outcome worst = UP_TO_DATE;
    for (Account run : runs) {
      if (!run.succeeded()) {
        return FAILED;
      } else if (!run.upToDate()) {
        worst = run.dryRun() ? STALE : DONE;
      }
    }
    return worst;
  }

  String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
