package tap.internal.report;

import java.util.Locale;

/** Builds HTML from templates. Every value put into one is text, whatever it looks like. */
final class Markup {
  private final StringBuilder html = new StringBuilder();

  /** Appends a template, with each {@code {}} in it replaced by the next value, escaped. */
  Markup add(String template, Object... values) {
    int done = 0;
    for (Object value : values) {
      int hole = template.indexOf("{}", done);
      html.append(template, done, hole);
      escape(
          value instanceof Double number
              ? String.format(Locale.ROOT, "%.2f", number)
              : value.toString());
      done = hole + 2;
    }
    html.append(template, done, template.length());
    return this;
  }

  private void escape(String text) {
    String printable = Words.printable(text);
    for (int i = 0; i < printable.length(); i++) {
      char c = printable.charAt(i);
      if ("&<>\"'".indexOf(c) >= 0) {
        html.append("&#").append((int) c).append(';');
      } else {
        html.append(c);
      }
    }
  }

  @Override
  public String toString() {
    return html.toString();
  }
}
