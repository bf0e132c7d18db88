package tap.formats;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * Reads the top of a delimited file for its header, delimiter and columns. It departs from the
 * options only on evidence: a row that names every field, or rows of one width.
 */
final class HeaderSearch {
  static final String USUAL_DELIMITERS = "\t;,|";

  /** What spreadsheets put in a CSV file where the comma is the decimal mark. */
  static final String COMMA_RIVALS = "\t;";

  static final String TITLE_ADVICE =
      "If a title or notes stand above the header, pass over them with skipLines(...)";
  private static final int ROWS_SEARCHED = 30;
  private static final int ROWS_COMPARED = 8;

  private final InputFile file;
  private final DelimitedOptions options;
  private long top;
  private String delimiters;

  /**
   * A row that is not blank, as a header.
   *
   * @param filled how many of its cells have text
   * @param bare the text of its cells that are not quoted
   */
  private record Header(
      Dialect dialect, List<String> names, int filled, String bare, long end, long start) {
    boolean has(char delimiter) {
      return bare.indexOf(delimiter) >= 0;
    }

    int named() {
      int count = names.size();
      while (count > 0 && names.get(count - 1).isEmpty()) {
        count--;
      }
      return count;
    }

    Table table(List<Integer> columns, int titleLines, boolean withoutClass) {
      List<Integer> gaps =
          IntStream.range(0, named())
              .filter(i -> withoutClass && names.get(i).isEmpty() && !isRowNumbers(i))
              .boxed()
              .toList();
      return new Table(dialect, end, names.size(), named(), gaps, columns, titleLines);
    }

    /** R and pandas leave the column of row numbers without a name. */
    boolean isRowNumbers(int column) {
      return column == 0 && names.size() > 1 && names.get(0).isEmpty() && !names.get(1).isEmpty();
    }

    /** The names up to the last, with {@code column0} and so on for those that are blank. */
    List<String> allNamed() {
      return IntStream.range(0, named())
          .mapToObj(i -> names.get(i).isEmpty() ? "column" + i : names.get(i))
          .toList();
    }
  }

  HeaderSearch(InputFile file, DelimitedOptions options) throws IOException {
    this.file = file;
    this.options = options;
    String own = String.valueOf(options.delimiter);
    this.delimiters = options.delimiterNamed ? own : own + USUAL_DELIMITERS.replace(own, "");
    try (RowScanner lines =
        new RowScanner(file, 0, new Dialect(options.delimiter, false, false), options.text)) {
      for (int skipped = 0; skipped < options.skipLines && lines.next(); skipped++) {
        top = lines.nextOffset();
      }
      if (options.header && lines.next() && isSeparatorLine(lines.raw())) {
        delimiters = options.delimiterNamed ? own : lines.raw().substring(4);
        top = lines.nextOffset();
      }
    }
  }

  /** Excel's way of naming the delimiter. */
  private static boolean isSeparatorLine(String line) {
    return line.length() == 5
        && line.startsWith("sep=")
        && USUAL_DELIMITERS.indexOf(line.charAt(4)) >= 0;
  }

  Table tableFor(RecordType<?> type) throws IOException {
    boolean list = type.kind().hasElements();
    int fields = type.kind() == Kind.RECORD ? type.fields().size() : 1;
    List<Integer> byPosition = IntStream.range(0, fields).boxed().toList();
    Dialect own =
        new Dialect(
            delimiters.charAt(0), options.quoting, options.trim && delimiters.charAt(0) != ' ');
    int width = list ? Table.ANY_WIDTH : fields;
    Table headless = new Table(own, top, width, width, List.of(), byPosition, 0);
    if (!options.header) {
      return headless;
    }
    if (type.kind() == Kind.RECORD && fields > 0) {
      Table found = findFields(type);
      if (found != null) {
        return found;
      }
    }
    Header header = firstHeader();
    if (header == null) {
      return headless; // nothing but blank rows
    }
    if (type.kind() == Kind.RECORD) {
      if (fields > 0) {
        throw missingColumns(type, header);
      }
    } else if (!list && header.named() > 1) {
      throw problem(
          header,
          "the header has the columns "
              + Names.list(header.names)
              + ", but a "
              + type
              + " is one column. Read the file with a record class, as lists, or with TextFormat");
    }
    return header.table(byPosition, 0, false);
  }

  /** The first row that names every field, under any delimiter. */
  private @Nullable Table findFields(RecordType<?> type) throws IOException {
    for (int most : new int[] {1, ROWS_SEARCHED}) {
      for (int d = 0; d < delimiters.length(); d++) {
        List<Header> rows = rows(delimiters.charAt(d), most);
        for (int i = 0; i < rows.size(); i++) {
          Header header = rows.get(i);
          List<Integer> columns = bind(type, header, i == 0);
          if (!columns.contains(Names.ABSENT) && !isUndivided(header)) {
            // A row as full as the header may be data, which is never dropped on a guess.
            if (rows.subList(0, i).stream().anyMatch(above -> above.filled >= header.filled)) {
              throw problem(
                  header,
                  "this looks like the header, but rows come before it. "
                      + TITLE_ADVICE
                      + ". If the file has no header, use withoutHeader()");
            }
            // If the type was taken from this row, values below a blank name show that it is a
            // title.
            boolean generic = type.isTuple() || type.javaClass() == GenericRecord.class;
            return header.table(columns, i, generic && columns.size() == header.named());
          }
        }
      }
    }
    return null;
  }

  /** Names are matched without their signs, so {@code name;} would pass for one column. */
  private boolean isUndivided(Header header) {
    String bare = header.bare;
    return header.names.size() == 1
        && !bare.isEmpty()
        && (delimiters.indexOf(bare.charAt(0)) >= 0
            || delimiters.indexOf(bare.charAt(bare.length() - 1)) >= 0);
  }

  private List<Integer> bind(RecordType<?> type, Header header, boolean surelyHeader)
      throws IOException {
    try {
      return Arrays.stream(Names.bind(type.fields(), header.allNamed())).boxed().toList();
    } catch (BadValue ambiguous) {
      if (surelyHeader) {
        throw problem(header, ambiguous.reason());
      }
      return List.of(Names.ABSENT);
    }
  }

  private FormatException missingColumns(RecordType<?> type, Header header) throws IOException {
    List<Integer> columns = bind(type, header, true);
    List<String> missing =
        type.fields().stream()
            .filter(field -> columns.get(field.index()) == Names.ABSENT)
            .map(Field::name)
            .toList();
    String advice =
        missing.size() < columns.size()
            ? "Add or rename the column, or drop the field"
            : "If the file has no header, use withoutHeader(); if it has another delimiter, delimiter(...). "
                + TITLE_ADVICE;
    return problem(
        header,
        "missing column: the header has none for "
            + (missing.size() == 1 ? "field " : "fields ")
            + String.join(", ", missing)
            + " of "
            + type
            + ". It has "
            + Names.list(header.names)
            + ". "
            + advice);
  }

  /** The names of the columns, for a reader without a class. */
  List<String> columnNames() throws IOException {
    Header header = firstHeader();
    if (header == null) {
      return List.of();
    }
    if (header.names.size() == 1) {
      refuseTitleOverOtherDelimiter(header);
    }
    List<String> names = header.allNamed();

    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw problem(
            header,
            "two columns are named "
                + FormatException.quote(name)
                + " in the header. Rename one. "
                + TITLE_ADVICE
                + ". If the file has no header, use withoutHeader()");
      }
    }
    return names;
  }

  /** Under the wrong delimiter, a title and a whole table would pass for one column. */
  private void refuseTitleOverOtherDelimiter(Header first) throws IOException {
    for (char other : rivals().toCharArray()) {
      List<Header> below =
          rows(other, ROWS_COMPARED).stream().dropWhile(row -> row.names.size() == 1).toList();
      if (below.size() > 1
          && isEven(below)
          && rows(delimiters.charAt(0), ROWS_COMPARED).stream().anyMatch(row -> row.has(other))) {
        throw problem(
            first,
            "this is one column, but the rows below have several, separated by "
                + quote(other)
                + ". "
                + TITLE_ADVICE
                + ". If the file has one column, name its delimiter(...)");
      }
    }
  }

  boolean hasColumn(String name) throws IOException {
    Header header = firstHeader();
    return header != null
        && header.names.stream().anyMatch(own -> Names.loose(own).equals(Names.loose(name)));
  }

  /** The first row, by the format's own delimiter unless the rows show that they have another. */
  private @Nullable Header firstHeader() throws IOException {
    List<Header> own = rows(delimiters.charAt(0), ROWS_COMPARED);
    boolean divided = !own.isEmpty() && own.get(0).names.size() > 1;
    for (char other : (divided ? rivals() : delimiters.substring(1)).toCharArray()) {
      List<Header> rows =
          own.isEmpty() || own.get(0).has(other) ? rows(other, ROWS_COMPARED) : List.of();
      if (rows.isEmpty() || rows.get(0).names.size() == 1) {
        continue;
      }
      if (divided && isEven(own) && isEven(rows)) {
        throw problem(
            own.get(0),
            "both "
                + quote(delimiters.charAt(0))
                + " and "
                + quote(other)
                + " divide the rows evenly. Say which with delimiter(...)");
      }
      // With a space after it, the sign may be punctuation in the name of a single column.
      if (isEven(rows) || (!divided && !rows.get(0).dialect.spaced())) {
        return rows.get(0);
      }
    }
    if (own.isEmpty()) {
      scan(delimiters.charAt(0), 1, new ArrayList<>()); // throws what rows() passed over
    }
    return own.isEmpty() ? null : own.get(0);
  }

  /** The delimiters that are less likely to be text than the format's own is. */
  private String rivals() {
    return delimiters.length() > 1 && delimiters.charAt(0) == ',' ? COMMA_RIVALS : "";
  }

  private static boolean isEven(List<Header> rows) {
    return rows.stream().allMatch(row -> row.names.size() == rows.get(0).names.size());
  }

  private static String quote(char delimiter) {
    return FormatException.quote(String.valueOf(delimiter));
  }

  /** The first rows that are not blank, as far as they are well-formed under this delimiter. */
  private List<Header> rows(char delimiter, int most) throws IOException {
    List<Header> rows = new ArrayList<>();
    try {
      scan(delimiter, most, rows);
    } catch (FormatException malformed) {
      return rows;
    }
    return rows;
  }

  private void scan(char delimiter, int most, List<Header> found) throws IOException {
    // Spaces before a name mean nothing, so a header is always scanned without them.
    try (RowScanner rows =
        new RowScanner(
            file, top, new Dialect(delimiter, options.quoting, delimiter != ' '), options.text)) {
      for (long start = top; found.size() < most && rows.next(); start = rows.nextOffset()) {
        if (!rows.isBlank()) {
          rows.validate();
          found.add(header(rows, delimiter, start));
        }
      }
    }
  }

  private Header header(RowScanner row, char delimiter, long start) throws IOException {
    List<String> names = new ArrayList<>();
    int filled = 0;
    StringBuilder unquoted = new StringBuilder();
    boolean spaced = row.cells() > 1;
    for (int cell = 0; cell < row.cells(); cell++) {
      String text = row.text(cell);
      String name = text == null ? "" : row.isQuoted(cell) ? text : ScalarReader.unpadded(text);
      names.add(options.guard ? FormulaGuard.remove(name) : name);
      unquoted.append(text == null || row.isQuoted(cell) ? "" : text);
      filled += name.isEmpty() ? 0 : 1;
      spaced &= cell == 0 || row.bytes()[row.start(cell) - (row.isQuoted(cell) ? 2 : 1)] == ' ';
    }
    Dialect dialect =
        new Dialect(delimiter, options.quoting, (spaced || options.trim) && delimiter != ' ');
    return new Header(dialect, names, filled, unquoted.toString(), row.nextOffset(), start);
  }

  private FormatException problem(Header header, String reason) throws IOException {
    try (RowScanner row = new RowScanner(file, header.start, header.dialect, options.text)) {
      return row.problem(reason);
    }
  }
}
