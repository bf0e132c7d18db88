package tap.formats.internal.delimited;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;

/** Tells from the first rows which delimiter a file has: the one that gives them one width. */
final class DelimiterChoice {
  /** What spreadsheets put in a CSV file where the comma is the decimal mark. */
  private static final String COMMA_RIVALS = "\t;";

  private static final int ROWS_COMPARED = 8;

  private final FileTop top;
  private final String delimiters;

  DelimiterChoice(FileTop top) {
    this.top = top;
    this.delimiters = top.delimiters();
  }

  /** The first row, by the format's own delimiter unless the rows show that they have another. */
  @Nullable HeaderRow firstHeader() throws IOException {
    List<HeaderRow> own = top.rows(delimiters.charAt(0), ROWS_COMPARED);
    boolean divided = !own.isEmpty() && own.get(0).names().size() > 1;
    for (char other : (divided ? rivals() : delimiters.substring(1)).toCharArray()) {
      List<HeaderRow> rows =
          own.isEmpty() || own.get(0).has(other) ? top.rows(other, ROWS_COMPARED) : List.of();
      if (rows.isEmpty() || rows.get(0).names().size() == 1) {
        continue;
      }
      if (divided && isEven(own) && isEven(rows)) {
        throw top.problem(
            own.get(0),
            "both "
                + quote(delimiters.charAt(0))
                + " and "
                + quote(other)
                + " divide the rows evenly. Say which with delimiter(...)");
      }
      // With a space after it, the sign may be punctuation in the name of a single column.
      if (isEven(rows) || (!divided && !rows.get(0).dialect().spaced())) {
        return rows.get(0);
      }
    }
    if (own.isEmpty()) {
      top.checkFirstRow();
    }
    return own.isEmpty() ? null : own.get(0);
  }

  /** Under the wrong delimiter, a title and a whole table would pass for one column. */
  void refuseTitleOverOtherDelimiter(HeaderRow first) throws IOException {
    for (char other : rivals().toCharArray()) {
      List<HeaderRow> below =
          top.rows(other, ROWS_COMPARED).stream()
              .dropWhile(row -> row.names().size() == 1)
              .toList();
      if (below.size() > 1
          && isEven(below)
          && top.rows(delimiters.charAt(0), ROWS_COMPARED).stream()
              .anyMatch(row -> row.has(other))) {
        throw top.problem(
            first,
            "this is one column, but the rows below have several, separated by "
                + quote(other)
                + ". "
                + HeaderRow.TITLE_ADVICE
                + ". If the file has one column, name its delimiter(...)");
      }
    }
  }

  /** The delimiters that are less likely to be text than the format's own is. */
  private String rivals() {
    return delimiters.length() > 1 && delimiters.charAt(0) == ',' ? COMMA_RIVALS : "";
  }

  private static boolean isEven(List<HeaderRow> rows) {
    return rows.stream().allMatch(row -> row.names().size() == rows.get(0).names().size());
  }

  private static String quote(char delimiter) {
    return FormatException.quote(String.valueOf(delimiter));
  }
}
