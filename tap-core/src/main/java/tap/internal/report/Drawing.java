package tap.internal.report;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;
import tap.internal.plan.Plan;
import tap.internal.plan.Stage;
import tap.internal.plan.Step;

/** A plan as nodes and arrows. An intermediate is only an arrow. Each node follows its sources. */
final class Drawing {
  /** A phase, or data if {@code stage} is null. */
  record Node(String label, @Nullable Stage stage) {}

  /** An arrow between the nodes of two indexes; {@code side} if it is not a main input. */
  record Edge(int from, int to, boolean side) {}

  final List<Node> nodes = new ArrayList<>();
  final List<Edge> edges = new ArrayList<>();

  Drawing(Plan plan) {
    Map<Dataset, Integer> origins = new HashMap<>();
    for (Stage stage : plan.stages()) {
      for (Dataset input : stage.inputs()) {
        origins.computeIfAbsent(input, unused -> add(new Node(label(input), null)));
      }
      int phase = add(new Node(stage.name(), stage));
      for (Dataset input : stage.inputs()) {
        edges.add(new Edge(origins.getOrDefault(input, phase), phase, !isMain(input, stage)));
      }
      for (Dataset output : stage.outputs()) {
        if (output.location() instanceof Location.Intermediate) {
          origins.put(output, phase);
        } else {
          int data = add(new Node(label(output), null));
          origins.put(output, data);
          edges.add(new Edge(phase, data, false));
        }
      }
    }
  }

  private int add(Node node) {
    nodes.add(node);
    return nodes.size() - 1;
  }

  private static String label(Dataset data) {
    if (data.location() instanceof Location.Files files && files.paths().size() > 2) {
      return files.path() + " to " + files.paths().get(files.paths().size() - 1);
    }
    return data.name();
  }

  private static boolean isMain(Dataset input, Stage stage) {
    for (Step step : stage.steps()) {
      for (Step.Input main : step.inputs()) {
        if (main.dataset().equals(input)) {
          return true;
        }
      }
    }
    return false;
  }
}
