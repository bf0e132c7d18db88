package tap.testing;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tap.RunReport;

/**
 * Assertions on a run, from {@link TapAssertions#assertRun}. A failure gives every reason. The name
 * of a step stands for the phase that it was fused into.
 */
public final class RunAssertion {
  private final RunReport report;

  RunAssertion(RunReport report) {
    this.report = report;
  }

  /** Asserts that exactly these phases ran, in any order. */
  public RunAssertion ran(String... phases) {
    return exactly("to run", List.of(phases), report.ran());
  }

  /** Asserts that no phase ran. */
  public RunAssertion ranNothing() {
    return ran();
  }

  /** Asserts that exactly these phases were up to date, in any order. */
  public RunAssertion skipped(String... phases) {
    return exactly("to be skipped", List.of(phases), report.skipped());
  }

  /** Asserts that a dry run found exactly these phases stale, in any order. */
  public RunAssertion wouldRun(String... phases) {
    return exactly("to be stale", List.of(phases), report.wouldRun());
  }

  /** Asserts that exactly these phases failed, in the report of a {@link tap.TapException}. */
  public RunAssertion failed(String... phases) {
    return exactly("to fail", List.of(phases), report.failed());
  }

  /** Asserts that exactly these phases are waiting for a marker file, in any order. */
  public RunAssertion waiting(String... phases) {
    return exactly("to be waiting", List.of(phases), report.waiting());
  }

  /** Asserts that the reason of a phase contains a text. */
  public RunAssertion because(String phase, String text) {
    String reason = report.reasons().get(report.phaseOf(phase));
    return check(
        reason != null && reason.contains(text),
        "Expected the reason of " + phase + " to contain \"" + text + "\".");
  }

  /** Asserts the sum of a counter over all phases. */
  public RunAssertion counted(String counter, long expected) {
    return check(
        report.counter(counter) == expected,
        "Expected "
            + counter
            + " to be "
            + expected
            + ", but the counters are "
            + report.counters()
            + ".");
  }

  private RunAssertion exactly(String what, List<String> expected, List<String> actual) {
    // Steps that were fused name their phase once; a backfill lists it once for each period.
    Map<String, Integer> times = new HashMap<>();
    for (String name : expected) {
      times.merge(report.phaseOf(name), Collections.frequency(expected, name), Math::max);
    }
    Map<String, Integer> found = new HashMap<>();
    actual.forEach(name -> found.merge(name, 1, Integer::sum));
    return check(
        times.equals(found), "Expected " + expected + " " + what + ", but found " + actual + ".");
  }

  private RunAssertion check(boolean holds, String problem) {
    if (!holds) {
      StringBuilder message = new StringBuilder(problem);
      report
          .reasons()
          .forEach(
              (phase, reason) -> message.append("\n  ").append(phase).append(": ").append(reason));
      throw new AssertionError(message.toString());
    }
    return this;
  }
}
