package tap.internal.report;

import tap.internal.plan.Plan;

/** A plan as a Mermaid flowchart. */
public final class Mermaid {
  private Mermaid() {}

  /** Phases are boxes, data is cylinders, and side inputs have dotted arrows. */
  public static String of(Plan plan) {
    Drawing drawing = new Drawing(Outline.of(plan));
    StringBuilder text = new StringBuilder("flowchart LR\n");
    for (int i = 0; i < drawing.nodes.size(); i++) {
      Drawing.Node node = drawing.nodes.get(i);
      String label = quote(node.label());
      text.append("  n")
          .append(i)
          .append(!node.isPhase() ? "[(" + label + ")]" : "[" + label + "]")
          .append('\n');
    }
    for (Drawing.Edge edge : drawing.edges) {
      text.append("  n")
          .append(edge.from())
          .append(edge.side() ? " -.-> n" : " --> n")
          .append(edge.to())
          .append('\n');
    }
    return text.toString();
  }

  /** Anything that Mermaid, Markdown or HTML might read as markup becomes an entity. */
  private static String quote(String label) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int c : Words.line(label).codePoints().toArray()) {
      if (Character.isLetterOrDigit(c) || " -./,=".indexOf(c) >= 0) {
        quoted.appendCodePoint(c);
      } else {
        quoted.append('#').append(c).append(';');
      }
    }
    return quoted.append(label.isEmpty() ? " \"" : "\"").toString();
  }
}
