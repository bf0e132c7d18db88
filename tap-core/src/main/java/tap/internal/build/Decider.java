package tap.internal.build;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tap.internal.build.manifest.Build;
import tap.internal.build.resolve.Reason;
import tap.internal.build.resolve.Resolver;
import tap.internal.build.resolve.Verdict;
import tap.internal.build.work.OutputLocations;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;

/**
 * Adds to the resolver's verdict what only the run knows: what is forced, read or sent to sinks.
 */
final class Decider {
  private static final Reason FORCED = new Reason(Reason.Kind.FORCED, "it was forced");

  private final BuildGraph graph;
  private final RunContext context;

  Decider(BuildGraph graph) {
    this.graph = graph;
    this.context = graph.context();
  }

  /**
   * Whether a stage must run.
   *
   * @param build as {@link Node#build}
   * @param deliversOnly as {@link Node#deliversOnly}
   */
  record Decision(boolean isStale, Reason reason, @Nullable Build build, boolean deliversOnly) {}

  static Reason neededBy(String reader) {
    return new Reason(
        Reason.Kind.NEEDED, reader + " needs its intermediate output, which is no longer stored");
  }

  /**
   * Finds a node fresh or stale.
   *
   * @param ranBefore whether it ran in an earlier pass, which is all that forcing asks for
   */
  Decision decide(Node node, boolean ranBefore) throws IOException {
    Verdict verdict =
        new Resolver(node.definition, graph.inputs(node), node.places, node.inspections)
            .decide(graph.lineage().remembered(node));
    if (!ranBefore && context.settings().forces(node.stage)) {
      return new Decision(true, FORCED, null, false);
    }
    return verdict.isFresh()
        ? checkTargets(node, requireNonNull(verdict.build()), ranBefore)
        : new Decision(true, verdict.reason(), verdict.build(), false);
  }

  private Decision checkTargets(Node node, Build build, boolean ranBefore) throws IOException {
    Reason stale = null;
    boolean stored = true;
    for (Dataset output : node.stage.outputs()) {
      int index = node.indexOf(output);
      boolean held = node.inspections.get(index).holds(build.id());
      boolean isSink = OutputLocations.sinkOf(output) != null;
      Optional<Reason> reason = Optional.empty();
      if (isSink && !ranBefore) {
        reason = context.sinks().whyWrite(node.stage, output, build.contents().get(index));
      }
      boolean isRead =
          context.plan().targets().contains(output)
              && (isSink
                  ? context.settings().reading()
                  : !(output.location() instanceof Location.Files));
      if (reason.isEmpty() && isRead && !held) {
        reason = Optional.of(neededBy("the program"));
      }
      if (reason.isPresent()) {
        stale = reason.get();
        stored &= held;
      }
    }
    return stale == null
        ? new Decision(false, Reason.UP_TO_DATE, build, false)
        : new Decision(true, stale, build, stored);
  }
}
