package tap.internal.report;

import java.util.ArrayList;
import java.util.List;

/** Text in aligned columns. */
final class Table {
  /** A longer cell pushes only its own row aside. */
  private static final int WIDEST_COLUMN = 60;

  private final String alignment;
  private final List<String[]> rows = new ArrayList<>();

  /** {@code alignment} has an L or an R for each column. */
  Table(String alignment) {
    this.alignment = alignment;
  }

  void add(String... cells) {
    String[] row = new String[cells.length];
    for (int i = 0; i < cells.length; i++) {
      row[i] = Words.line(cells[i]);
    }
    rows.add(row);
  }

  /** The rows, each with a line end. */
  @Override
  public String toString() {
    int[] widths = new int[alignment.length()];
    for (String[] row : rows) {
      for (int i = 0; i < row.length; i++) {
        if (row[i].length() <= WIDEST_COLUMN) {
          widths[i] = Math.max(widths[i], row[i].length());
        }
      }
    }
    StringBuilder text = new StringBuilder();
    for (String[] row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.length; i++) {
        String padding = " ".repeat(Math.max(0, widths[i] - row[i].length()));
        line.append("  ").append(alignment.charAt(i) == 'R' ? padding + row[i] : row[i] + padding);
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
