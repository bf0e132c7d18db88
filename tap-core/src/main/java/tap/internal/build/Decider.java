package tap.internal.build;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import tap.internal.build.Node.State;
import tap.internal.build.resolve.FileInput;
import tap.internal.build.resolve.Reason;
import tap.internal.build.resolve.Resolver;
import tap.internal.build.resolve.Verdict;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;
import tap.internal.plan.Step;

/**
 * Adds to the resolver's verdict what only the run knows: what is forced, read or sent to sinks.
 */
final class Decider {
  private static final Reason FORCED = new Reason(Reason.Kind.FORCED, "it was forced");

  private final Pipeline pipeline;
  private final RunContext context;

  Decider(Pipeline pipeline) {
    this.pipeline = pipeline;
    this.context = pipeline.context();
  }

  static Reason neededBy(String reader) {
    return new Reason(
        Reason.Kind.NEEDED, reader + " needs its intermediate output, which is no longer stored");
  }

  /**
   * Makes a node fresh or stale.
   *
   * @param ranBefore whether it ran in an earlier pass, which is all that forcing asks for
   */
  void decide(Node node, boolean ranBefore) throws IOException {
    Verdict verdict =
        new Resolver(node.definition, pipeline.inputs(node), node.places, node.inspections)
            .decide(pipeline.remembered(node));
    Map<String, String> declared = new HashMap<>();
    for (FileInput file : pipeline.declared(node)) {
      declared.put(file.files().listing().path(), file.files().stamp());
    }
    node.definition.code().state().sawFiles(declared);
    boolean forced = !ranBefore && isForced(node);
    node.build = forced ? null : verdict.build();
    node.reason = forced ? FORCED : verdict.reason();
    node.state = verdict.isFresh() && !forced ? State.FRESH : State.STALE;
    if (node.state == State.FRESH) {
      checkTargets(node, ranBefore);
    }
  }

  private boolean isForced(Node node) {
    Settings settings = context.settings();
    boolean forced = settings.forceAll() || settings.forced().contains(node.stage.name());
    for (Step step : node.stage.steps()) {
      forced |= settings.forced().contains(step.name());
    }
    return forced;
  }

  private void checkTargets(Node node, boolean ranBefore) throws IOException {
    boolean stored = true;
    for (Dataset output : node.stage.outputs()) {
      boolean isSink = Sinks.sinkOf(output) != null;
      Optional<Reason> reason = Optional.empty();
      if (isSink && !ranBefore && node.build != null) {
        String content = node.build.contents().get(node.indexOf(output));
        reason = context.sinks().whyWrite(node.stage, output, content);
      }
      boolean isRead =
          context.plan().targets().contains(output)
              && (isSink
                  ? context.settings().reading()
                  : !(output.location() instanceof Location.Files));
      if (reason.isEmpty() && isRead && !node.holds(output)) {
        reason = Optional.of(neededBy("the program"));
      }
      if (reason.isPresent()) {
        node.state = State.STALE;
        node.reason = reason.get();
        stored &= node.holds(output);
      }
    }
    node.deliversOnly = node.state == State.STALE && stored;
  }
}
