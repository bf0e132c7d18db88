package tap.internal.build;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.internal.build.manifest.Build;
import tap.internal.build.resolve.Definition;
import tap.internal.build.resolve.Reason;
import tap.internal.commit.Inspection;
import tap.internal.commit.OutputLocation;
import tap.internal.plan.Dataset;
import tap.internal.plan.Stage;

/** A stage on its way through one pass. Only the scheduler's thread changes it. */
final class Node {
  static final Reason STOPPED = new Reason(Reason.Kind.UNDECIDED, "the run stopped before it");

  enum State {
    UNDECIDED,
    /** Up to date, though its intermediates may be gone: it turns stale if they are needed. */
    FRESH,
    STALE,
    RUNNING,
    BUILT,
    FAILED,
    /** An earlier stage failed. */
    BLOCKED
  }

  final Definition definition;
  final Stage stage;
  final List<OutputLocation> places;
  final List<Node> producers = new ArrayList<>();
  final List<Node> consumers = new ArrayList<>();

  State state = State.UNDECIDED;
  Reason reason = STOPPED;
  List<Inspection> inspections = List.of();

  /** The build whose rows the outputs stand for; for a stale node, the one it should repeat. */
  @Nullable Build build;

  /** Its rows are stored and right, and only a sink lacks them. */
  boolean deliversOnly;

  /** Later nodes were decided on the strength of {@link #build}, although it is to run. */
  boolean isRebuild;

  Node(Definition definition, List<OutputLocation> places) {
    this.definition = definition;
    this.stage = definition.stage();
    this.places = places;
  }

  boolean isSettled() {
    return state == State.FRESH || state == State.BUILT;
  }

  boolean isLost() {
    return state == State.FAILED || state == State.BLOCKED;
  }

  int indexOf(Dataset output) {
    return stage.outputs().indexOf(output);
  }

  /** Returns whether an output's files are there to be read. */
  boolean holds(Dataset output) {
    return build != null && inspections.get(indexOf(output)).holds(build.id());
  }
}
