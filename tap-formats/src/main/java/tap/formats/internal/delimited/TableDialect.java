package tap.formats.internal.delimited;

/**
 * What decides where the rows and cells of one delimited file end.
 *
 * @param quoting whether a quote at the start of a cell opens quoted text
 * @param spaced whether spaces before a cell are padding, as in {@code a, b, "c"}
 * @param escape the character that makes the next one text; NUL if there is none
 */
public record TableDialect(char delimiter, boolean quoting, boolean spaced, char escape) {
  /** Whole lines, in which nothing but a line break has a meaning. */
  static final TableDialect LINES = new TableDialect('\t', false, false, '\0');

  /** Whether cells that have no quotes have escapes, as in the dumps of databases. */
  boolean escapesBareText() {
    return escape != 0 && !quoting;
  }

  /** The text of a cell, given what stands between its quotes or delimiters. */
  String unescaped(String cell) {
    if (escape == 0) {
      return cell.replace("\"\"", "\"");
    }
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (i + 1 < cell.length() && (c == escape || (quoting && c == '"'))) {
        char next = cell.charAt(i + 1);
        int control = quoting ? -1 : "tnrbfv0".indexOf(next);
        if (!quoting || next == '"' || next == escape) {
          c = control < 0 ? next : "\t\n\r\b\f\u000B\0".charAt(control);
          i++;
        }
      }
      text.append(c);
    }
    return text.toString();
  }
}
