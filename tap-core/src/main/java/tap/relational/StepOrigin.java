package tap.relational;

import java.util.function.Consumer;
import tap.Phase;
import tap.Pipe;
import tap.type.RecordType;

/**
 * A step as the user declared it: the outline of its phase, which has its name, source line and
 * settings, and the pipe that stands for its records.
 */
final class StepOrigin {
  private final Phase outline;
  private final Pipe<?> pipe;
  private boolean exposed;
  private boolean hasSettings;

  StepOrigin(String name, RecordType<?> type) {
    pipe = Pipe.of(type);
    outline = new Phase().named(name).fusable().writes(pipe);
  }

  private StepOrigin(Phase outline, Pipe<?> pipe) {
    this.outline = outline;
    this.pipe = pipe;
  }

  /**
   * The origin of a node that a rule adds for this step. It has the step's line and no settings.
   */
  StepOrigin helper(String name) {
    return new StepOrigin(outline.helper(name).fusable(), pipe);
  }

  Phase outline() {
    return outline;
  }

  Pipe<?> pipe() {
    return pipe;
  }

  /** Hands out the pipe. Code outside the graph may then read it, so it keeps all its records. */
  Pipe<?> expose() {
    exposed = true;
    return pipe;
  }

  void setUp(Consumer<Phase> settings) {
    hasSettings = true;
    settings.accept(outline);
  }

  /** Whether the user set up its phase. A rule must not move, copy or drop such a step. */
  boolean hasSettings() {
    return hasSettings;
  }

  /** Whether a run must give the pipe exactly the records that were declared. */
  boolean isRoot() {
    return exposed || hasSettings;
  }
}
