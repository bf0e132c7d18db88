package tap.internal.driver;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.internal.plan.UsageException;
import tap.internal.report.FailureText;
import tap.internal.report.RunSummary;

/**
 * Runs that did not all succeed, or what kept any from beginning. Users get it as a {@code
 * TapException}.
 */
public final class RunFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient List<RunSummary> runs;

  public RunFailure(Throwable refusal) {
    super(FailureText.of(refusal), refusal);
    this.runs = List.of();
  }

  public RunFailure(List<RunSummary> runs) {
    super(message(runs), firstFailure(runs));
    this.runs = List.copyOf(runs);
  }

  /** The failure itself if it is one of these, else one that it caused. */
  static RunFailure of(Throwable failure) {
    return failure instanceof RunFailure known ? known : new RunFailure(failure);
  }

  public List<RunSummary> runs() {
    return runs;
  }

  public boolean isWrongUsage() {
    return getCause() instanceof UsageException;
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
