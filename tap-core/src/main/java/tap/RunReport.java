package tap;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tap.internal.build.PhaseResult;
import tap.internal.build.PhaseResult.Status;
import tap.internal.driver.RunFailure;
import tap.internal.report.ReportFile;
import tap.internal.report.RunSummary;
import tap.internal.report.Summary;

/**
 * What a run did, and why. Phases are listed in dependency order. The report of a backfill lists a
 * phase once for each period and adds up its counters; {@link #periods} takes it apart.
 */
public final class RunReport {
  private final List<RunSummary> runs;

  RunReport(List<RunSummary> runs) {
    this.runs = List.copyOf(runs);
  }

  /** A failure as users get it, with the report of its runs. */
  static TapException exception(RunFailure failure) {
    return new TapException(
        String.valueOf(failure.getMessage()),
        failure.getCause(),
        new RunReport(failure.runs()),
        failure.isWrongUsage() ? 2 : 1);
  }

  /** The phases that ran to their end. */
  public List<String> ran() {
    return names(Status.RAN);
  }

  /** The phases that were up to date. */
  public List<String> skipped() {
    return names(Status.SKIPPED);
  }

  /** The phases that a dry run found stale. */
  public List<String> wouldRun() {
    return names(Status.WOULD_RUN);
  }

  /** The phases that failed, in the report of a {@link TapException}. */
  public List<String> failed() {
    return names(Status.FAILED);
  }

  /** The phases whose input lacks the file that it {@linkplain Pipe#waitFor waits for}. */
  public List<String> waiting() {
    return names(Status.WAITING);
  }

  /**
   * The name of the phase that a step was fused into. A phase's own name, or an unknown one, is
   * returned as it is. Every method here that takes a phase's name also takes a step's.
   */
  public String phaseOf(String step) {
    for (RunSummary run : runs) {
      String phase = run.outline().phaseOf(step);
      if (phase != null) {
        return phase;
      }
    }
    return step;
  }

  /** Why each phase ran or did not, such as {@code input logs/b.txt was deleted}. */
  public Map<String, String> reasons() {
    Map<String, String> reasons = new LinkedHashMap<>();
    for (PhaseResult phase : phases()) {
      reasons.put(phase.name(), phase.reason().text());
    }
    return Collections.unmodifiableMap(reasons);
  }

  /**
   * Why one phase ran or did not.
   *
   * @throws IllegalArgumentException if the run had no such phase
   */
  public String reason(String phase) {
    List<PhaseResult> results = named(phase);
    return results.get(results.size() - 1).reason().text();
  }

  /** Each counter, summed over all phases. A skipped phase gives the counts of its last run. */
  public Map<String, Long> counters() {
    return sum(phases());
  }

  /**
   * The counters of one phase.
   *
   * @throws IllegalArgumentException if the run had no such phase
   */
  public Map<String, Long> counters(String phase) {
    return sum(named(phase));
  }

  /** One counter, summed over all phases; 0 if nothing counted it. */
  public long counter(String name) {
    return counters().getOrDefault(name, 0L);
  }

  /** How many input files a phase read, if it keeps its work file by file; else 0. */
  public long filesRead(String phase) {
    return named(phase).stream().mapToLong(PhaseResult::filesRead).sum();
  }

  /** For how many input files a phase used kept work instead of reading them. */
  public long filesReused(String phase) {
    return named(phase).stream().mapToLong(PhaseResult::filesReused).sum();
  }

  /** The report of each period, oldest first, by its date. Empty in a pipeline without dates. */
  public Map<String, RunReport> periods() {
    Map<String, RunReport> periods = new LinkedHashMap<>();
    for (RunSummary run : runs) {
      if (!run.period().isEmpty()) {
        periods.put(run.period(), new RunReport(List.of(run)));
      }
    }
    return Collections.unmodifiableMap(periods);
  }

  /**
   * Writes the report as one self-contained page if the name ends in {@code .html}, else as JSON.
   *
   * @throws IOException also if the file exists and is not an earlier report, or would be part of
   *     an input or output
   */
  public void write(Path file) throws IOException {
    if (runs.isEmpty()) {
      throw new IllegalStateException("nothing was run, so there is nothing to report");
    }
    ReportFile.write(file, runs);
  }

  /** The closing summary, as the console shows it. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (RunSummary run : runs) {
      text.append(run.dryRun() ? Summary.ofDryRun(run) : Summary.of(run));
    }
    return text.toString();
  }

  private List<String> names(Status status) {
    List<String> names = new ArrayList<>();
    for (RunSummary run : runs) {
      names.addAll(run.names(status));
    }
    return List.copyOf(names);
  }

  private List<PhaseResult> phases() {
    return runs.stream().flatMap(run -> run.phases().stream()).toList();
  }

  private List<PhaseResult> named(String phase) {
    String name = phaseOf(phase);
    List<PhaseResult> results = phases().stream().filter(each -> each.name().equals(name)).toList();
    if (results.isEmpty()) {
      throw new IllegalArgumentException(
          "There is no phase " + phase + ". The phases: " + String.join(", ", reasons().keySet()));
    }
    return results;
  }

  private static Map<String, Long> sum(List<PhaseResult> phases) {
    Map<String, Long> sums = new TreeMap<>();
    phases.forEach(phase -> phase.counters().forEach((name, n) -> sums.merge(name, n, Long::sum)));
    return Collections.unmodifiableMap(sums);
  }
}
