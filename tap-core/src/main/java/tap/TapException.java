package tap;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.internal.build.UnknownPhaseException;
import tap.internal.cli.UsageException;
import tap.internal.plan.CallSite;
import tap.internal.report.FailureText;
import tap.internal.report.RunSummary;

/**
 * A run was refused or failed. The message says what went wrong and where, for every mistake in the
 * declaration or every phase that failed. An exception of the user's code is among the causes.
 */
public final class TapException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable RunReport report;

  /** For a library that is built on Tap. */
  public TapException(String message) {
    this(message, null);
  }

  /** For a library that is built on Tap. */
  public TapException(String message, @Nullable Throwable cause) {
    super(message, cause);
    this.report = null;
  }

  TapException(Throwable cause) {
    this(FailureText.of(cause), cause);
  }

  TapException(List<RunSummary> runs) {
    super(message(runs), firstFailure(runs));
    this.report = new RunReport(runs);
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
    return isWrongUsage(getCause()) ? 2 : 1;
  }

  static boolean isWrongUsage(@Nullable Throwable failure) {
    return failure instanceof UsageException || failure instanceof UnknownPhaseException;
  }

  /** In a backfill each error is given once, after the periods that had it. */
  private static String message(List<RunSummary> runs) {
    Map<String, List<String>> periods = new LinkedHashMap<>();
    for (RunSummary run : runs) {
      if (!run.succeeded()) {
        periods.computeIfAbsent(run.error(), unused -> new ArrayList<>()).add(run.period());
      }
    }
    List<String> errors = new ArrayList<>();
    periods.forEach(
        (error, dates) -> {
          String more = dates.size() > 1 ? " and " + (dates.size() - 1) + " more" : "";
          boolean dated = runs.size() > 1 && !dates.get(0).isEmpty();
          errors.add(dated ? dates.get(0) + more + ": " + error : error);
        });
    return String.join("\n", errors);
  }

  private static @Nullable Throwable firstFailure(List<RunSummary> runs) {
    for (RunSummary run : runs) {
      if (run.failure() != null) {
        return run.failure();
      }
    }
    return null;
  }
}
