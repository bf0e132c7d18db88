package tap.internal.plan;

/** How the test kit changes a pipeline between its declaration and its run. */
public interface Interception {
  /** Changes nothing. */
  Interception NONE = new Interception() {};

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
