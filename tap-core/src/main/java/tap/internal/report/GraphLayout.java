package tap.internal.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Places a drawing in rows, top to bottom. An arrow that passes a row gets a narrow lane in it, so
 * that it never runs through a node.
 */
final class GraphLayout {
  private static final int NODE_WIDTH = 270;
  private static final int LANE_WIDTH = 8;
  private static final int PHASE_HEIGHT = 62;
  private static final int DATA_HEIGHT = 32;
  private static final int GAP_ACROSS = 22;
  private static final int GAP_DOWN = 34;
  private static final int MARGIN = 8;

  /** The place of a node or a lane: {@code x} is its middle and {@code y} its top. */
  static final class Box {
    final List<Box> above = new ArrayList<>();
    final int width;
    int height;
    double x;
    int y;

    Box(int width, int height) {
      this.width = width;
      this.height = height;
    }
  }

  /** The box of each node. */
  final List<Box> boxes = new ArrayList<>();

  /** For each arrow: its source, its lanes and its target. */
  final List<List<Box>> routes = new ArrayList<>();

  final int width;
  final int height;

  GraphLayout(Drawing drawing) {
    int[] ranks = ranks(drawing);
    List<List<Box>> rows = new ArrayList<>();
    for (int i = 0; i < ranks.length; i++) {
      while (rows.size() <= ranks[i]) {
        rows.add(new ArrayList<>());
      }
      boxes.add(new Box(NODE_WIDTH, drawing.nodes.get(i).isPhase() ? PHASE_HEIGHT : DATA_HEIGHT));
      rows.get(ranks[i]).add(boxes.get(i));
    }
    for (Drawing.Edge edge : drawing.edges) {
      List<Box> route = new ArrayList<>(List.of(boxes.get(edge.from())));
      for (int rank = ranks[edge.from()] + 1; rank < ranks[edge.to()]; rank++) {
        Box lane = new Box(LANE_WIDTH, 0);
        rows.get(rank).add(lane);
        route.add(lane);
      }
      route.add(boxes.get(edge.to()));
      for (int i = 1; i < route.size(); i++) {
        route.get(i).above.add(route.get(i - 1));
      }
      routes.add(route);
    }
    width = rows.stream().mapToInt(GraphLayout::widthOf).max().orElse(0) + 2 * MARGIN;
    int y = MARGIN;
    for (List<Box> row : rows) {
      y += place(row, y) + GAP_DOWN;
    }
    height = Math.max(0, y - GAP_DOWN + MARGIN);
  }

  /** Each node goes below its sources; an input sinks to just above its first reader. */
  private static int[] ranks(Drawing drawing) {
    int[] ranks = new int[drawing.nodes.size()];
    boolean[] written = new boolean[ranks.length];
    for (Drawing.Edge edge : drawing.edges) {
      ranks[edge.to()] = Math.max(ranks[edge.to()], ranks[edge.from()] + 1);
      written[edge.to()] = true;
    }
    int[] lowest = new int[ranks.length];
    for (Drawing.Edge edge : drawing.edges) {
      int from = edge.from();
      if (!written[from]) {
        lowest[from] =
            lowest[from] == 0 ? ranks[edge.to()] : Math.min(lowest[from], ranks[edge.to()]);
        ranks[from] = lowest[from] - 1;
      }
    }
    return ranks;
  }

  /** Centres a row, in the order of what leads into it, and returns its height. */
  private int place(List<Box> row, int top) {
    row.sort(
        Comparator.comparingDouble(
            box -> box.above.stream().mapToDouble(source -> source.x).average().orElse(width)));
    int tallest = row.stream().mapToInt(box -> box.height).max().orElse(0);
    double left = (width - widthOf(row)) / 2.0;
    for (Box box : row) {
      box.height = box.width == LANE_WIDTH ? tallest : box.height;
      box.x = left + box.width / 2.0;
      box.y = top + (tallest - box.height) / 2;
      left += box.width + GAP_ACROSS;
    }
    return tallest;
  }

  private static int widthOf(List<Box> row) {
    return row.stream().mapToInt(box -> box.width + GAP_ACROSS).sum() - GAP_ACROSS;
  }
}
