package tap.internal.cli;

import tap.internal.declare.PipeSpec;
import tap.internal.plan.Location;
import tap.internal.plan.Plan;

/** How the test kit changes a pipeline between its declaration and its run. */
public interface Interception {
  /** Changes nothing. */
  Interception NONE = new Interception() {};

  /** Makes every later run of a {@code Tap} pass through an interception. */
  static void install(Interceptable tap, Interception interception) {
    tap.interception = interception;
  }

  /** What was last installed on a {@code Tap}. */
  static Interception of(Interceptable tap) {
    return tap.interception;
  }

  /** The path to use for one that the user gave. */
  default String path(String path) {
    return path;
  }

  /** The location to use for a pipe. */
  default Location locate(PipeSpec pipe, Location location) {
    return location;
  }

  /** The plan to run. */
  default Plan plan(Plan plan) {
    return plan;
  }
}
