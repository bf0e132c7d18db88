package tap.internal.report;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tap.internal.build.PhaseResult;
import tap.internal.report.GraphLayout.Box;

/** Draws a run's pipeline: the arrows in SVG, and over them the nodes in HTML, which fits text. */
final class GraphPicture {
  private static final int PATH_CHARS = 33;
  private static final int ARROW_HEAD = 7;
  private static final int PAGE_WIDTH = 1030;

  private GraphPicture() {}

  static void draw(Outline outline, List<PhaseResult> phases, Markup page) {
    Drawing drawing = new Drawing(outline);
    GraphLayout layout = new GraphLayout(drawing);
    Map<String, PhaseResult> results = new HashMap<>();
    phases.forEach(phase -> results.put(phase.name(), phase));
    // A wide graph is shrunk to fit, so that a failure is never out of sight.
    int percent = Math.max(1, Math.min(100, 100 * PAGE_WIDTH / layout.width));
    if (percent < 100) {
      page.add("<label class=\"full\"><input type=\"checkbox\"> Full size</label>");
    }
    page.add(
        "<div class=\"scroll\"><div class=\"graph\" style=\"width:{}px;height:{}px;--fit:{}%\">",
        layout.width, layout.height, percent);
    page.add("<svg width=\"{}\" height=\"{}\" aria-hidden=\"true\">", layout.width, layout.height);
    for (int i = 0; i < layout.routes.size(); i++) {
      arrow(layout.routes.get(i), drawing.edges.get(i).side(), page);
    }
    page.add("</svg>\n");
    for (int i = 0; i < drawing.nodes.size(); i++) {
      Drawing.Node node = drawing.nodes.get(i);
      Box box = layout.boxes.get(i);
      page.add(
          "<div style=\"left:{}px;top:{}px;width:{}px;height:{}px\" ",
          box.x - box.width / 2.0,
          box.y,
          box.width,
          box.height);
      PhaseResult phase = node.isPhase() ? results.get(node.label()) : null;
      if (phase == null) {
        page.add("class=\"node data\" title=\"{}\">{}</div>\n", node.label(), tail(node.label()));
      } else {
        page.add(
            "class=\"node phase {}\" title=\"{}: {}\"><b>{}</b><em>{}</em><span>{}</span></div>\n",
            HtmlReport.style(phase),
            phase.name(),
            Summary.why(phase),
            phase.name(),
            Words.status(phase.status()),
            Summary.why(phase));
      }
    }
    page.add("</div></div>\n");
  }

  private static void arrow(List<Box> route, boolean side, Markup page) {
    Box target = route.get(route.size() - 1);
    Box last = route.get(route.size() - 2);
    // Arrows from either hand end apart, so that their heads do not hide each other.
    double endX = target.x + Math.max(-100, Math.min(100, (last.x - target.x) / 5));
    double x = route.get(0).x;
    double y = route.get(0).y + route.get(0).height;
    page.add("<path class=\"{}\" d=\"M{} {}", side ? "edge side" : "edge", x, y);
    for (int i = 1; i < route.size(); i++) {
      Box next = route.get(i);
      boolean ends = i == route.size() - 1;
      double toX = ends ? endX : next.x;
      double toY = ends ? next.y - ARROW_HEAD : next.y;
      page.add(" C{} {} {} {} {} {}", x, (y + toY) / 2, toX, (y + toY) / 2, toX, toY);
      x = toX;
      y = ends ? toY : toY + next.height;
      page.add(" V{}", y);
    }
    page.add("\"/><path class=\"head\" d=\"M{} {} h8 l-4 {} z\"/>", x - 4, y, ARROW_HEAD);
  }

  /** The end of a path says more than its beginning. */
  private static String tail(String path) {
    int length = path.codePointCount(0, path.length());
    return length <= PATH_CHARS
        ? path
        : "…" + path.substring(path.offsetByCodePoints(0, length - PATH_CHARS + 1));
  }
}
