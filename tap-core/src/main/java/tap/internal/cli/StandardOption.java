package tap.internal.cli;

/** The options that every application takes. */
enum StandardOption {
  DRY_RUN("--dry-run", "", "Say which phases would run, and why. Change nothing."),
  FORCE("--force", "", "Run all phases, stale or not; with =NAME,NAME only those."),
  WATCH("--watch", "", "Stay up, and update the outputs whenever an input changes."),
  GRAPH("--graph", "", "Print the pipeline as a Mermaid diagram, and do not run it."),
  DATE(
      "--date",
      "DATE",
      "The day (2026-12-30) or hour (2026-12-30T05) to run for. Default: the last complete one."),
  FROM("--from", "DATE", "Backfill the stale periods from this one."),
  TO("--to", "DATE", "The last period of a backfill. Default: the last complete one."),
  ZONE("--zone", "ZONE", "The time zone of dates, such as Europe/Paris. Default: UTC."),
  ENGINE("--engine", "local|hadoop", "Where tasks run. Default: local, except under hadoop jar."),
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
}
