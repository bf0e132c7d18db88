package tap.internal.build;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.build.manifest.InputState;
import tap.internal.commit.OutputLocation;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.Undeclared;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;

/**
 * What a node and those before it show of whether its rows depend on the run's period.
 *
 * @param asked whether an earlier node asked for the period
 * @param unwatched something that one of them reads and Tap cannot watch, such as the clock
 * @param origin a digest of their connectors' options and of how the earlier nodes are declared,
 *     which stays the same when only rows change; null if no connector or named output is read
 */
record Ancestry(boolean asked, @Nullable Undeclared unwatched, @Nullable String origin) {
  static final Ancestry NONE = new Ancestry(false, null, null);

  /** Call it once the node's producers are settled. */
  static Ancestry of(BuildGraph graph, Node node) throws IOException {
    boolean asked = false;
    boolean readsBeyondLineage = false;
    Undeclared unwatched = null;
    List<String> facts = new ArrayList<>();
    for (Node each : graph.withAncestors(node)) {
      if (unwatched == null && !each.definition.code().undeclared().isEmpty()) {
        unwatched = each.definition.code().undeclared().get(0);
      }
      for (Dataset input : each.stage.inputs()) {
        if (graph.producer(input) == null && input.location() instanceof Location.External) {
          facts.add(graph.plain().options(input));
          readsBeyondLineage = true;
        }
      }
      if (each != node && each.build != null) {
        asked |= each.build.settings().containsKey(TimePeriod.SETTING);
        facts.add(PeriodChoice.valuesOf(each.build).toString());
        for (InputState input : each.build.inputs()) {
          facts.add(PeriodChoice.identity(input));
        }
        for (OutputLocation place : each.places) {
          readsBeyondLineage |= place.shape() != OutputLocation.Shape.INTERMEDIATE;
        }
      }
    }
    Collections.sort(facts);
    return new Ancestry(asked, unwatched, readsBeyondLineage ? Hash.of(facts) : null);
  }
}
