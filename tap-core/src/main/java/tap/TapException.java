package tap;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.spi.CallSite;

/**
 * A run was refused or failed. The message says what went wrong and where, for every mistake in the
 * declaration or every phase that failed. An exception of the user's code is among the causes.
 */
public final class TapException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable RunReport report;
  private final int exitCode;

  /** For a library that is built on Tap. */
  public TapException(String message) {
    this(message, null);
  }

  /** For a library that is built on Tap. */
  public TapException(String message, @Nullable Throwable cause) {
    this(message, cause, null, 1);
  }

  TapException(
      String message, @Nullable Throwable cause, @Nullable RunReport report, int exitCode) {
    super(message, cause);
    this.report = report;
    this.exitCode = exitCode;
  }

  /** A mistake in a declaration, with the line of the user's source that is making it. */
  public static TapException declaration(String problem) {
    return new TapException(CallSite.here() + ": " + problem);
  }

  /** What ran, was skipped and failed. It lists no phase if the run could not begin. */
  public RunReport report() {
    return report == null ? new RunReport(List.of()) : report;
  }

  /** The status for a process to exit with: 2 for wrong usage, else 1. */
  public int exitCode() {
    return exitCode;
  }
}
