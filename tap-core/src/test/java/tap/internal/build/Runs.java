package tap.internal.build;

import java.util.List;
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

  static List<String> ran(RunResult result) {
    if (!result.failures().isEmpty()) {
      throw new AssertionError("The run failed", result.failures().get(0));
    }
    return named(result, PhaseResult.Status.RAN);
  }
}
