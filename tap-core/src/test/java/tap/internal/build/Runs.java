package tap.internal.build;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import tap.Tap;
import tap.internal.driver.Driver;
import tap.internal.plan.Plan;

/** Runs a declared pipeline with settings that the public API does not offer. */
final class Runs {
  private Runs() {}

  static Plan plan(Tap tap) {
    return Driver.of(tap).plan();
  }

  static List<String> named(RunResult result, PhaseResult.Status status) {
    return result.phases().stream()
        .filter(phase -> phase.status() == status)
        .map(PhaseResult::name)
        .sorted()
        .toList();
  }

  /** The refusal, if any, and then each failed phase's failure. */
  static List<Throwable> failures(RunResult result) {
    return Stream.concat(
            Stream.ofNullable(result.refusal()), result.phases().stream().map(PhaseResult::failure))
        .filter(Objects::nonNull)
        .toList();
  }

  static List<String> ran(RunResult result) {
    if (!failures(result).isEmpty()) {
      throw new AssertionError("The run failed", failures(result).get(0));
    }
    return named(result, PhaseResult.Status.RAN);
  }
}
