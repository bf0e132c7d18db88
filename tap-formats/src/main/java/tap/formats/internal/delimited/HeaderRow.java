package tap.formats.internal.delimited;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A row that is not blank, as a header.
 *
 * @param filled how many of its cells have text
 * @param bare the text of its cells that are not quoted
 * @param start the offset at which the row starts
 * @param end the offset after it
 */
record HeaderRow(
    Dialect dialect, List<String> names, int filled, String bare, long start, long end) {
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

  TableLayout table(List<Integer> columns, int titleLines, boolean withoutClass) {
    List<Integer> gaps =
        IntStream.range(0, named())
            .filter(i -> withoutClass && names.get(i).isEmpty() && !isRowNumbers(i))
            .boxed()
            .toList();
    return new TableLayout(dialect, end, names.size(), named(), gaps, columns, titleLines);
  }

  /** R and pandas leave the column of row numbers without a name. */
  private boolean isRowNumbers(int column) {
    return column == 0 && names.size() > 1 && names.get(0).isEmpty() && !names.get(1).isEmpty();
  }

  /** The names up to the last, with {@code column0} and so on for those that are blank. */
  List<String> allNamed() {
    return IntStream.range(0, named())
        .mapToObj(i -> names.get(i).isEmpty() ? "column" + i : names.get(i))
        .toList();
  }
}
