package tap.internal.cli;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tap.Tap;
import tap.internal.storage.LocalStorage;

/** The options that every application takes: how each is spelled, and what it sets. */
enum StandardOption {
  DRY_RUN("--dry-run", "", "Say which phases would run, and why. Change nothing."),
  VERIFY(
      "--verify",
      "",
      "Recompute the up-to-date phases, publish nothing, and fail if any rows differ."),
  FORCE("--force", "", "Run all phases, stale or not; with =NAME,NAME only those."),
  EXPLAIN(
      "--explain",
      "",
      "Run, and print each phase's columns, skipped files, join plans and row counts."),
  WATCH("--watch", "", "Stay up, and update the outputs whenever an input changes."),
  GRAPH("--graph", "", "Print the pipeline as a Mermaid diagram, and do not run it."),
  SHOW(
      "--show",
      "PHASE",
      "Print the first rows that a phase writes, after building it if it is stale."),
  DATE(
      "--date",
      "DATE",
      "The day (2026-12-30), hour (2026-12-30T05), week (2026-W53) or month (2026-12) to run for. Default: the last complete one."),
  FROM("--from", "DATE", "Backfill the stale periods from this one."),
  TO("--to", "DATE", "The last period of a backfill. Default: the last complete one."),
  LAST("--last", "N", "Backfill the stale ones of the last N complete periods."),
  ZONE("--zone", "ZONE", "The time zone of dates, such as Europe/Paris. Default: UTC."),
  ENGINE(
      "--engine",
      "NAME",
      "Where tasks run: local, hadoop or spark. Default: local, except under hadoop jar and spark-submit."),
  THREADS("--threads", "N", "How many tasks run at once. Default: one for each core."),
  MEMORY(
      "--memory",
      "SIZE",
      "The engine's memory budget, such as 512m. Default: a share of the heap."),
  WORK_DIR(
      "--work-dir", "DIR", "Where intermediates go. Default: .tap/NAME beside the first output."),
  KEEP(
      "--keep",
      "SIZE",
      "The most disk space for work kept file by file; 0 keeps none. Default: 2g."),
  KEPT("--kept", "", "Show where kept work is and its size, and do not run."),
  CLEAR_KEPT("--clear-kept", "", "Remove the kept work, and do not run."),
  REPORT("--report", "FILE", "Write a report: a page if FILE ends in .html, else JSON."),
  QUIET("--quiet", "", "Print only errors and notices."),
  SETTING("-D", "KEY=VALUE", "A setting for the phases' code, or for Hadoop."),
  HELP("--help", "", "Show this help.");

  final String flag;

  /** What its value is called; empty if it needs none. */
  final String label;

  final String description;

  StandardOption(String flag, String label, String description) {
    this.flag = flag;
    this.label = label;
    this.description = description;
  }

  boolean needsValue() {
    return !label.isEmpty();
  }

  /**
   * Gives a pipeline one use of this option. An option that only {@link Invocation} acts on has its
   * value checked.
   *
   * @throws IllegalArgumentException if the value is wrong
   */
  void apply(Tap tap, String value) {
    switch (this) {
      case DRY_RUN, GRAPH -> tap.dryRun(true);
      case VERIFY -> tap.verify(true);
      case FORCE -> tap.force(value.isEmpty() ? new String[0] : value.strip().split(" *, *", -1));
      case DATE, FROM, TO -> tap.date(value);
      case ZONE -> tap.zone(zone(value));
      case ENGINE -> tap.engine(value);
      case THREADS -> tap.threads(count(value, 9999));
      case MEMORY -> tap.memory(size(value));
      case WORK_DIR -> tap.workDir(value);
      case KEEP -> tap.keep(value.equals("0") ? 0 : size(value));
      case EXPLAIN -> tap.explain(true);
      case QUIET -> tap.quiet(true);
      case SETTING -> set(tap, value);
      case LAST -> count(value, 100_000);
      case REPORT -> path(value);
      case SHOW, WATCH, KEPT, CLEAR_KEPT, HELP -> {}
    }
  }

  private static void set(Tap tap, String pair) {
    int equals = pair.indexOf('=');
    if (equals < 1) {
      throw new IllegalArgumentException("\"" + pair + "\" is not of the form key=value");
    }
    tap.set(pair.substring(0, equals), pair.substring(equals + 1));
  }

  static Path path(String value) {
    try {
      return LocalStorage.toPath(value);
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private static ZoneId zone(String text) {
    try {
      return ZoneId.of(text).normalized();
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "\""
              + text
              + "\" is no time zone. Give a name such as America/Los_Angeles, or an offset such as +02:00",
          e);
    }
  }

  static int count(String text, int most) {
    int count = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
    if (count < 1 || count > most) {
      throw new IllegalArgumentException("\"" + text + "\" is not a number from 1 to " + most);
    }
    return count;
  }

  private static long size(String text) {
    Matcher size =
        Pattern.compile("([0-9]{1,15}(?:\\.[0-9]{1,9})?) ?(?:([kmgt])i?)?b?")
            .matcher(text.toLowerCase(Locale.ROOT));
    if (size.matches()) {
      int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
      double bytes = new BigDecimal(size.group(1)).doubleValue() * Math.pow(1024, power);
      if (bytes >= 1024) {
        return (long) bytes;
      }
    }
    throw new IllegalArgumentException("\"" + text + "\" is not a size such as 512m or 2g");
  }
}
