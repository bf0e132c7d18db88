package tap.internal.build;

import tap.internal.build.resolve.Reason;

/**
 * Hears what a run does. Calls come from several threads, but never two at once.
 *
 * <p>A phase that runs is {@code decided}, {@code started} and then {@code finished} or {@code
 * failed}. Every other phase gets only the last call, with its status and reason. If an input is
 * replaced during a run, the phases that read it go through these steps again.
 */
public interface RunListener {

  /** A listener that ignores everything. */
  RunListener SILENT = new RunListener() {};

  /** Another run holds an output, and this one waits for it. */
  default void waiting(String output, String holder) {}

  /** A phase is stale, and will start when there is room. */
  default void decided(String phase, Reason reason) {}

  /** A phase began to run. */
  default void started(String phase, Reason reason) {}

  /** A running phase has done this share of its work, from 0 to 1, and read this many bytes. */
  default void progress(String phase, double fraction, long bytesRead) {}

  /** A phase ran, was skipped, would run, or will not run because of another's failure. */
  default void finished(PhaseResult result) {}

  /** A phase failed. Those that do not depend on it go on. */
  default void failed(PhaseResult result) {}

  /** Something happened that the user should know, such as an edited file being moved aside. */
  default void notice(String message) {}
}
