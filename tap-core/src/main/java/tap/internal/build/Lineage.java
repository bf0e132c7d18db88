package tap.internal.build;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.build.manifest.Build;
import tap.internal.build.manifest.Manifest;
import tap.internal.commit.Committer;
import tap.internal.commit.Inspection;
import tap.internal.commit.OutputLocation;
import tap.internal.plan.Dataset;
import tap.internal.plan.ImplicitSetting;
import tap.internal.plan.Location;

/**
 * What outputs remember of the builds behind them. It lets a stage be found up to date when its
 * intermediates are gone.
 */
final class Lineage {
  private final RunContext context;
  private final List<Node> nodes;
  private final List<Node> checks;
  private final Map<String, List<Build>> remembered = new HashMap<>();

  /** The nodes whose parts matter, once that has been asked. */
  private @Nullable Set<Node> beforeAskers;

  Lineage(RunContext context, List<Node> nodes, List<Node> checks) {
    this.context = context;
    this.nodes = nodes;
    this.checks = checks;
  }

  /** Takes note of a build that a manifest holds. */
  void remember(Build build) {
    List<Build> builds = remembered.get(build.phase());
    if (builds == null) {
      builds = new ArrayList<>();
      remembered.put(build.phase(), builds);
    }
    int at = 0;
    while (at < builds.size() && builds.get(at).finished() > build.finished()) {
      at++;
    }
    builds.add(at, build);
  }

  /** Returns the builds of a node that later outputs remember, the newest first. */
  List<Build> remembered(Node node) {
    return remembered.getOrDefault(node.stage.name(), List.of());
  }

  /**
   * Returns whether the rows of a later node may depend on how this one's are cut into parts, as
   * those of a sample do.
   */
  boolean partsMatter(Node node) {
    if (beforeAskers == null) {
      beforeAskers = new HashSet<>();
      for (int i = nodes.size() - 1; i >= 0; i--) {
        if (beforeAskers.contains(nodes.get(i)) || asksForParts(nodes.get(i))) {
          beforeAskers.addAll(nodes.get(i).producers);
        }
      }
    }
    return beforeAskers.contains(node);
  }

  private boolean asksForParts(Node reader) {
    List<Build> builds = new ArrayList<>(remembered(reader));
    for (Inspection found : reader.inspections) {
      if (found.manifest() != null) {
        builds.add(found.manifest().build());
      }
    }
    boolean asks = builds.isEmpty();
    for (Build build : builds) {
      asks |= build.settings().containsKey(ImplicitSetting.SPLITS.key());
      asks |= build.settings().containsKey(ImplicitSetting.INPUT_PATHS.key());
    }
    return asks;
  }

  /** Returns the builds that an output must remember: of its intermediates, and of the checks. */
  List<Build> of(Node node, Dataset output) {
    List<Build> builds = new ArrayList<>();
    if (!(output.location() instanceof Location.Intermediate)) {
      Set<Node> upstream = new LinkedHashSet<>();
      collectUpstream(node, upstream);
      for (Node check : checks) {
        if (check.isSettled() && !check.isVisible() && upstream.add(check)) {
          collectUpstream(check, upstream);
        }
      }
      upstream.remove(node);
      for (Node earlier : upstream) {
        if (earlier.build != null) {
          builds.add(earlier.build);
        }
      }
    }
    return builds;
  }

  /** Returns whether every node is up to date by the very builds that the outputs remember. */
  boolean isAsStored() {
    for (Node node : nodes) {
      if (!node.isSettled()) {
        return false;
      }
      for (int i = 0; i < node.places.size(); i++) {
        Manifest stored = node.inspections.get(i).manifest();
        for (Build earlier : of(node, node.stage.outputs().get(i))) {
          if (stored != null
              && stored.upstream().stream().noneMatch(build -> build.id().equals(earlier.id()))) {
            return false;
          }
        }
      }
    }
    return true;
  }

  /** Stops at a stage with a named output, which has a lasting manifest of its own. */
  private static void collectUpstream(Node node, Set<Node> found) {
    for (Node producer : node.producers) {
      boolean named = false;
      for (OutputLocation place : producer.places) {
        named |= place.shape() != OutputLocation.Shape.INTERMEDIATE;
      }
      if (!named && found.add(producer)) {
        collectUpstream(producer, found);
      }
    }
  }

  /**
   * Brings the manifests of unchanged outputs up to date: with the inodes of copied files, so that
   * they are not digested again, and with earlier phases that ran and gave the same rows.
   */
  void refreshManifests() throws IOException {
    for (Node node : nodes) {
      for (int i = 0; i < node.places.size(); i++) {
        Dataset output = node.stage.outputs().get(i);
        if (node.isSettled() && node.holds(output)) {
          refresh(node, i, of(node, output));
        }
      }
    }
  }

  private void refresh(Node node, int index, List<Build> lineage) throws IOException {
    Inspection found = node.inspections.get(index);
    Manifest stored = found.manifest();
    Build build = node.build;
    if (stored == null || build == null) {
      return;
    }
    boolean current =
        build.isStoredAs(stored.build()) && lineage.size() == stored.upstream().size();
    for (int i = 0; current && i < lineage.size(); i++) {
      current = lineage.get(i).isStoredAs(stored.upstream().get(i));
    }
    for (int i = 0; current && i < found.files().size(); i++) {
      current = found.files().get(i).isStoredAs(stored.files().get(i));
    }
    if (!current) {
      OutputLocation place = node.places.get(index);
      context.locks().check(List.of(place));
      Committer.refresh(place, stored.with(build, found.files(), lineage));
    }
  }
}
