package tap.formats.internal.delimited;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A row that is not blank, as a header.
 *
 * @param filled how many of its cells have text
 * @param bare the text of its cells that are not quoted
 * @param raw the row as the file has it
 * @param start the offset at which the row starts
 * @param end the offset after it
 */
public record HeaderRow(
    TableDialect dialect,
    List<String> names,
    int filled,
    String bare,
    String raw,
    long start,
    long end) {
  static final String TITLE_ADVICE =
      "If a title or notes stand above the header, pass over them with skipLines(...)";

  boolean has(char delimiter) {
    return bare.indexOf(delimiter) >= 0;
  }

  /** FieldNames are matched without their signs, so {@code name;} would pass for one column. */
  boolean isUndivided(String delimiters) {
    return names.size() == 1
        && !bare.isEmpty()
        && (delimiters.indexOf(bare.charAt(0)) >= 0
            || delimiters.indexOf(bare.charAt(bare.length() - 1)) >= 0);
  }

  /** How many columns there are up to the last that has a name. */
  int named() {
    int count = names.size();
    while (count > 0 && names.get(count - 1).isEmpty()) {
      count--;
    }
    return count;
  }

  /** This header for rows that end in a delimiter, though it does not. */
  HeaderRow withEmptyColumn() {
    List<String> more = new ArrayList<>(names);
    more.add("");
    return new HeaderRow(dialect, more, filled, bare, raw, start, end);
  }

  /** Whether this is a line of notes, as many data publishers put above their tables. */
  boolean isNote() {
    return raw.startsWith("#") || raw.startsWith("\"#");
  }

  /**
   * The layout under this header.
   *
   * @param named how many columns are read
   * @param checkedFrom the first column that must be empty if it has no name and is not read
   */
  TableLayout table(List<Integer> columns, int named, int titleLines, int checkedFrom) {
    List<Integer> gaps =
        IntStream.range(checkedFrom, names.size())
            .filter(i -> names.get(i).isEmpty() && !isRowNumbers(i) && (i < named() || i >= named))
            .boxed()
            .toList();
    return new TableLayout(
        dialect, this, end, names.size(), Math.min(named, names.size()), gaps, columns, titleLines);
  }

  /** R and pandas leave the column of row numbers without a name. */
  private boolean isRowNumbers(int column) {
    return column == 0 && names.size() > 1 && names.get(0).isEmpty() && !names.get(1).isEmpty();
  }

  /**
   * A distinct name for each column: {@code column0} for one that is blank, {@code a_2} for a
   * second a.
   */
  List<String> allNamed() {
    Set<String> taken = new HashSet<>(names);
    Set<String> seen = new HashSet<>();
    List<String> distinct = new ArrayList<>();
    for (String name : names) {
      String base = name.isEmpty() ? "column" + distinct.size() : name;
      String free = base;
      if (name.isEmpty() || !seen.add(name)) {
        // Starting from the column's number, a row of equal cells takes no longer than any other.
        for (int n = 2; !taken.add(free); n = n < 100 ? n + 1 : Math.max(n + 1, distinct.size())) {
          free = base + "_" + n;
        }
      }
      distinct.add(free);
    }
    return distinct;
  }
}
