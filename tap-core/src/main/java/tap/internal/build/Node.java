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
import tap.internal.plan.Location;
import tap.internal.plan.Stage;

/** A stage on its way through one pass. Only the {@link Scheduler} changes it. */
final class Node {
  static final Reason STOPPED = new Reason(Reason.Kind.UNDECIDED, "the run stopped before it");

  enum State {
    UNDECIDED,
    /** Up to date, though its intermediates may be gone: it turns stale if they are needed. */
    FRESH,
    STALE,
    RUNNING,
    /** It has run, and its outputs wait unpublished for the checks. */
    STAGED,
    BUILT,
    FAILED,
    /** An earlier stage failed. */
    BLOCKED
  }

  /** Its place in the order of the plan. */
  final int rank;

  final Definition definition;
  final Stage stage;
  final List<Node> producers = new ArrayList<>();
  final List<Node> consumers = new ArrayList<>();

  State state = State.UNDECIDED;
  Reason reason = STOPPED;
  List<OutputLocation> places;
  List<Inspection> inspections = List.of();

  /** The build whose rows the outputs stand for; for a stale node, the one it should repeat. */
  @Nullable Build build;

  /** Its rows are stored and right, and only a sink lacks them. */
  boolean deliversOnly;

  /** Later nodes were decided on the strength of {@link #build}, although it is to run. */
  boolean isRebuild;

  /** What is to be published, while the node is {@link State#STAGED}. */
  @Nullable StageBuild staged;

  Node(int rank, Definition definition, List<OutputLocation> places) {
    this.rank = rank;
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

  /** Returns whether others can see an output: it has a path or a sink. */
  boolean isVisible() {
    for (Dataset output : stage.outputs()) {
      if (!(output.location() instanceof Location.Intermediate)) {
        return true;
      }
    }
    return false;
  }

  int indexOf(Dataset output) {
    return stage.outputs().indexOf(output);
  }

  /** Returns whether an output's files are there to be read. */
  boolean holds(Dataset output) {
    return build != null && inspections.get(indexOf(output)).holds(build.id());
  }
}
