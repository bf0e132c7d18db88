package tap.formats.internal.delimited;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.internal.format.ScalarParser;

/** The first rows of a delimited file, under any of the delimiters that it may have. */
final class FileTop {
  static final String USUAL_DELIMITERS = "\t;,|";

  private static final int MOST_NOTES = 10_000;

  private final InputFile file;
  private final DelimitedOptions options;
  private long offset;
  private int notes;
  private boolean headerMayBeNote;
  private String delimiters;

  FileTop(InputFile file, DelimitedOptions options) throws IOException {
    this.file = file;
    this.options = options;
    String own = String.valueOf(options.delimiter);
    this.delimiters = options.delimiterNamed ? own : own + USUAL_DELIMITERS.replace(own, "");
    try (RowScanner lines = new RowScanner(file, 0, TableDialect.LINES, options.text)) {
      for (int skipped = 0; skipped < options.skipLines && lines.next(); skipped++) {
        offset = lines.nextOffset();
      }
      boolean hasLine = options.header && lines.next();
      if (hasLine && isSeparatorLine(lines.raw())) {
        delimiters = options.delimiterNamed ? own : lines.raw().substring(4);
        offset = lines.nextOffset();
      } else if (hasLine && !options.ownFiles && (lines.isBlank() || lines.raw().startsWith("#"))) {
        skipNotes();
      }
    }
  }

  /**
   * Passes over the lines that start with #, up to one that could be the header of the rows below.
   */
  private void skipNotes() throws IOException {
    List<String> texts = new ArrayList<>();
    List<Long> ends = new ArrayList<>();
    try (RowScanner lines = new RowScanner(file, offset, TableDialect.LINES, options.text)) {
      while (ends.size() < MOST_NOTES
          && lines.next()
          && (lines.isBlank() || lines.raw().startsWith("#"))) {
        if (!lines.isBlank()) {
          texts.add(lines.raw());
          ends.add(lines.nextOffset());
        }
      }
    }
    long start = offset;
    HeaderRow below = null;
    for (int i = 0; !ends.isEmpty() && below == null && i < delimiters.length(); i++) {
      offset = ends.get(ends.size() - 1);
      below =
          rows(delimiters.charAt(i), 1).stream()
              .filter(row -> row.names().size() > 1)
              .findFirst()
              .orElse(null);
    }
    offset = start;
    for (; below != null && notes < texts.size(); notes++) {
      String text = texts.get(notes);
      char delimiter = below.dialect().delimiter();
      long cells =
          1 + text.replaceAll("\"[^\"]*\"", "").chars().filter(c -> c == delimiter).count();
      boolean prose = text.startsWith("# ") || text.startsWith("##");
      if (cells == below.names().size() || (cells > 1 && !prose)) {
        headerMayBeNote = prose && texts.size() > 1 && (notes > 0 || texts.get(1).startsWith("# "));
        return;
      }
      offset = ends.get(notes);
    }
  }

  /** How many lines of notes stand before {@link #offset}. */
  int notes() {
    return notes;
  }

  /** Whether the first row is one of several notes, but has as many cells as the rows have. */
  boolean headerMayBeNote() {
    return headerMayBeNote;
  }

  /** Excel's way of naming the delimiter. */
  private static boolean isSeparatorLine(String line) {
    return line.length() == 5
        && line.startsWith("sep=")
        && USUAL_DELIMITERS.indexOf(line.charAt(4)) >= 0;
  }

  /** The offset after the lines that the options skip, and after a {@code sep=} line. */
  long offset() {
    return offset;
  }

  /** The delimiters that the file may have, the format's own first. */
  String delimiters() {
    return delimiters;
  }

  /** The first rows that are not blank, as far as they are well-formed under this delimiter. */
  List<HeaderRow> rows(char delimiter, int most) throws IOException {
    List<HeaderRow> rows = new ArrayList<>();
    try {
      scan(delimiter, most, rows);
    } catch (FormatException malformed) {
      // Another delimiter may fit.
    }
    return rows;
  }

  /** Throws what {@link #rows} passes over, if the first row is malformed. */
  void checkFirstRow() throws IOException {
    scan(delimiters.charAt(0), 1, new ArrayList<>());
  }

  FormatException problem(HeaderRow header, String reason) throws IOException {
    try (RowScanner row = new RowScanner(file, header.start(), header.dialect(), options.text)) {
      return row.problem(reason);
    }
  }

  private void scan(char delimiter, int most, List<HeaderRow> found) throws IOException {
    // Spaces before a name mean nothing, so a header is always scanned without them.
    try (RowScanner rows =
        new RowScanner(file, offset, options.dialect(delimiter, true), options.text)) {
      for (long start = offset; found.size() < most && rows.next(); start = rows.nextOffset()) {
        try {
          if (!rows.isBlank()) {
            rows.validate();
            found.add(header(rows, delimiter, start));
          }
        } catch (FormatException malformed) {
          if (most == 1 || !rows.raw().startsWith("#")) {
            throw malformed;
          }
        }
      }
    }
  }

  private HeaderRow header(RowScanner row, char delimiter, long start) throws IOException {
    List<String> names = new ArrayList<>();
    int filled = 0;
    StringBuilder unquoted = new StringBuilder();
    boolean spaced = row.cells() > 1;
    for (int cell = 0; cell < row.cells(); cell++) {
      String text = row.text(cell);
      String name = text == null ? "" : row.isQuoted(cell) ? text : ScalarParser.unpadded(text);
      names.add(options.unguarded(name));
      unquoted.append(text == null || row.isQuoted(cell) ? "" : text);
      filled += name.isEmpty() ? 0 : 1;
      spaced &= cell == 0 || row.bytes()[row.start(cell) - (row.isQuoted(cell) ? 2 : 1)] == ' ';
    }
    TableDialect dialect = options.dialect(delimiter, spaced || options.trim);
    return new HeaderRow(
        dialect, names, filled, unquoted.toString(), row.raw(), start, row.nextOffset());
  }
}
