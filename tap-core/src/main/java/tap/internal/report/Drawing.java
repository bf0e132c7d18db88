package tap.internal.report;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A plan as nodes and arrows. An intermediate is only an arrow. Each node follows its sources. */
final class Drawing {
  /** A phase, or data. */
  record Node(String label, boolean isPhase) {}

  /** An arrow between the nodes of two indexes; {@code side} if it is not a main input. */
  record Edge(int from, int to, boolean side) {}

  final List<Node> nodes = new ArrayList<>();
  final List<Edge> edges = new ArrayList<>();

  Drawing(Outline outline) {
    Map<Integer, Integer> origins = new HashMap<>();
    outline
        .phases()
        .forEach(
            (name, entry) -> {
              for (Outline.Data input : entry.inputs()) {
                origins.computeIfAbsent(input.id(), unused -> add(new Node(label(input), false)));
              }
              int phase = add(new Node(name, true));
              for (Outline.Data input : entry.inputs()) {
                edges.add(new Edge(origins.getOrDefault(input.id(), phase), phase, input.side()));
              }
              for (Outline.Data output : entry.outputs()) {
                if (output.intermediate()) {
                  origins.put(output.id(), phase);
                } else {
                  int data = add(new Node(label(output), false));
                  origins.put(output.id(), data);
                  edges.add(new Edge(phase, data, false));
                }
              }
            });
  }

  private int add(Node node) {
    nodes.add(node);
    return nodes.size() - 1;
  }

  private static String label(Outline.Data data) {
    List<String> paths = data.paths();
    return paths.size() > 2 ? paths.get(0) + " to " + paths.get(paths.size() - 1) : data.name();
  }
}
