package tap.formats.internal.delimited;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.text.TextOptions;
import tap.internal.format.text.ByteSearch;
import tap.internal.format.text.TextWindow;

/**
 * Finds the rows and cells of delimited text, as ranges of bytes. It makes no object for either.
 *
 * <p>A row of plain ASCII without quotes is scanned eight bytes at a time. Any other row, and one
 * that the window cuts off, is scanned again cell by cell. {@link RowBoundary} follows the same
 * rules for where a row ends.
 */
public final class RowScanner implements Closeable {
  private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;
  private static final long QUOTES = ByteSearch.repeat((byte) '"');
  private static final long ABOVE_CONTROLS = ByteSearch.repeat((byte) (0x80 - ('\r' + 1)));
  private static final int IN_QUOTES = -1;

  /** Bounds the memory that a row of nothing but delimiters takes. */
  private static final int MOST_CELLS = 1 << 20;

  private final TextWindow window;
  private final TextOptions options;
  private final TableDialect dialect;
  private final byte delimiter;
  private final long delimiters;
  private byte[] bytes;
  private int[] starts = new int[32];
  private int[] ends = new int[32];
  private boolean[] quoted = new boolean[32];
  private int cells;
  private boolean plain;
  private boolean textAfterQuote;
  private int rowStart;
  private int rowEnd;
  private int next;

  /** Scans from {@code offset}, which is the start of a row. */
  public RowScanner(InputFile file, long offset, TableDialect dialect, TextOptions options)
      throws IOException {
    this.window = new TextWindow(file, offset, options);
    this.options = options;
    this.dialect = dialect;
    this.delimiter = (byte) dialect.delimiter();
    this.delimiters = ByteSearch.repeat(delimiter);
    this.bytes = window.bytes();
    bytes[0] = '\n';
  }

  /** Moves to the next row, blank or not; false at the end of the file. */
  boolean next() throws IOException {
    return scanPlainRow() || scanAnyRow();
  }

  private boolean scanPlainRow() {
    byte[] text = bytes;
    int[] from = starts;
    int[] to = ends;
    int cell = 0;
    int start = next;
    // The line feed after the window's last byte ends this loop.
    for (int at = start; ; at += Long.BYTES) {
      long word = ByteSearch.word(text, at);
      for (long marks = candidates(word); marks != 0; marks &= marks - 1) {
        int i = at + (Long.numberOfTrailingZeros(marks) >>> 3);
        byte b = text[i];
        if (b == delimiter || b == '\n' || b == '\r') {
          if (cell == from.length) {
            return false;
          }
          from[cell] = start;
          to[cell++] = i;
          start = i + 1;
          if (b != delimiter) {
            return endPlainRow(cell, i);
          }
        } else if (b < 0 || b == '"') {
          return false;
        }
      }
    }
  }

  /** The high bit of each byte that is a delimiter, a quote, a control up to CR, or not ASCII. */
  private long candidates(long word) {
    long low = word & LOW_BITS;
    long ordinary =
        ((low ^ delimiters) + LOW_BITS) & ((low ^ QUOTES) + LOW_BITS) & (low + ABOVE_CONTROLS);
    return (~ordinary | word) & ~LOW_BITS;
  }

  private boolean endPlainRow(int count, int end) {
    if (end + 1 >= window.limit()
        || dialect.spaced()
        || dialect.escapesBareText()
        || end - next > options.maxRecordBytes()) {
      return false;
    }
    cells = count;
    plain = true;
    textAfterQuote = false;
    endRow(end);
    return true;
  }

  private void endRow(int end) {
    int limit = window.limit();
    boolean crlf = bytes[end] == '\r' && end + 1 < limit && bytes[end + 1] == '\n';
    rowStart = next;
    rowEnd = end;
    next = Math.min(limit, end + (crlf ? 2 : 1));
  }

  private boolean scanAnyRow() throws IOException {
    plain = false;
    while (next < window.limit() || !window.atEnd()) {
      int end = scanCells();
      boolean inQuotes = end == IN_QUOTES;
      if ((inQuotes ? window.limit() : end) - next > options.maxRecordBytes()) {
        throw window.problem(next, options.tooLong() + (inQuotes ? ". Or else " + unclosed() : ""));
      }
      if (!inQuotes && (end + 1 < window.limit() || window.atEnd())) {
        endRow(end);
        return true;
      }
      if (window.atEnd()) {
        throw window.problem(starts[cells], unclosed());
      }
      window.slide(next);
      next = 0;
      bytes = window.bytes();
      bytes[window.limit()] = '\n';
    }
    return false;
  }

  private String unclosed() {
    return "the quote that opens column "
        + (cells + 1)
        + " is never closed. If quotes are plain text in this file, use withoutQuoting()"
        + escapeAdvice(next, window.limit());
  }

  private String escapeAdvice(int from, int to) {
    for (int i = from; i + 1 < to && dialect.escape() == 0; i++) {
      if (bytes[i] == '\\' && bytes[i + 1] == '"') {
        return ". If \\\" stands for a quote, as in Spark's files, use escape('\\\\')";
      }
    }
    return "";
  }

  /** Returns the index at which the row or the window ends, or IN_QUOTES. */
  private int scanCells() throws FormatException {
    cells = 0;
    textAfterQuote = false;
    int i = next;
    while (true) {
      makeRoom();
      while (dialect.spaced() && bytes[i] == ' ') {
        i++;
      }
      quoted[cells] = dialect.quoting() && bytes[i] == '"';
      if (quoted[cells]) {
        starts[cells] = i + 1;
        int close = closingQuote(i + 1);
        if (close == window.limit()) {
          return IN_QUOTES;
        }
        ends[cells] = close;
        i = cellEnd(close + 1);
        textAfterQuote |= !isSpaces(close + 1, i);
      } else {
        starts[cells] = i;
        i = cellEnd(i);
        ends[cells] = i;
      }
      cells++;
      if (bytes[i] != delimiter) {
        return i;
      }
      i++;
    }
  }

  private int closingQuote(int from) {
    if (dialect.escape() != 0) {
      int at = from;
      while (at < window.limit() && (bytes[at] != '"' || bytes[at + 1] == '"')) {
        at += bytes[at] == dialect.escape() || bytes[at] == '"' ? 2 : 1;
      }
      return Math.min(at, window.limit());
    }
    int i = ByteSearch.indexOf(bytes, from, window.limit(), (byte) '"');
    while (i < window.limit() && bytes[i + 1] == '"') {
      i = ByteSearch.indexOf(bytes, i + 2, window.limit(), (byte) '"');
    }
    return i;
  }

  private int cellEnd(int from) {
    if (dialect.escapesBareText()) {
      int at = from;
      while (bytes[at] != delimiter && bytes[at] != '\n' && bytes[at] != '\r') {
        at += bytes[at] == dialect.escape() && at + 1 < window.limit() ? 2 : 1;
      }
      return at;
    }
    for (int at = from; ; at += Long.BYTES) {
      for (long marks = candidates(ByteSearch.word(bytes, at)); marks != 0; marks &= marks - 1) {
        int i = at + (Long.numberOfTrailingZeros(marks) >>> 3);
        if (bytes[i] == delimiter || bytes[i] == '\n' || bytes[i] == '\r') {
          return i;
        }
      }
    }
  }

  private boolean isSpaces(int from, int to) {
    for (int i = from; i < to; i++) {
      if (bytes[i] != ' ' && bytes[i] != '\t') {
        return false;
      }
    }
    return true;
  }

  private void makeRoom() throws FormatException {
    if (cells == MOST_CELLS) {
      throw window.problem(next, "the row has more than the limit of " + MOST_CELLS + " columns");
    }
    if (cells == starts.length) {
      starts = Arrays.copyOf(starts, cells * 2);
      ends = Arrays.copyOf(ends, cells * 2);
      quoted = Arrays.copyOf(quoted, cells * 2);
    }
  }

  /** The offset in the file at which the next row starts. */
  long nextOffset() {
    return window.offset(next);
  }

  int cells() {
    return cells;
  }

  /** Whether the row is ASCII and has no quote. */
  boolean isPlain() {
    return plain;
  }

  byte[] bytes() {
    return bytes;
  }

  int start(int cell) {
    return starts[cell];
  }

  int end(int cell) {
    return ends[cell];
  }

  boolean isQuoted(int cell) {
    return !plain && quoted[cell];
  }

  /** Whether a cell has no quotes and nothing but spaces. */
  boolean isBlank(int cell) {
    return !isQuoted(cell) && isSpaces(starts[cell], ends[cell]);
  }

  /** Whether every cell is blank. */
  boolean isBlank() {
    if (bytes[starts[0]] > ' ' && starts[0] < ends[0]) {
      return false;
    }
    for (int cell = 0; cell < cells; cell++) {
      if (!isBlank(cell)) {
        return false;
      }
    }
    return true;
  }

  /** A cell's text; null if it is empty and has no quotes. */
  public @Nullable String text(int cell) throws IOException {
    if (isQuoted(cell)) {
      return dialect.unescaped(window.decode(starts[cell], ends[cell]));
    }
    String text = starts[cell] == ends[cell] ? null : window.decode(starts[cell], ends[cell]);
    if (text == null || !dialect.escapesBareText()) {
      return text;
    }
    return text.equals(dialect.escape() + "N") ? null : dialect.unescaped(text);
  }

  /** Refuses a row with invalid bytes or a stray quote, even in a column that nobody reads. */
  void validate() throws IOException {
    window.decode(rowStart, rowEnd);
    if (textAfterQuote) {
      throw problem(
          "text follows a closing quote in "
              + FormatException.quote(raw())
              + ". Double each quote inside a quoted cell or, if quotes are plain text in this"
              + " file, use withoutQuoting()"
              + escapeAdvice(rowStart, rowEnd));
    }
  }

  /** Such a row has most likely swallowed others, so it cannot be rejected as one record. */
  void refuseRunawayQuote() throws FormatException {
    if (textAfterQuote && ByteSearch.indexOfLineEnd(bytes, rowStart, rowEnd) < rowEnd) {
      throw problem(
          "a quote in this row is never closed, or text follows its closing quote on a later line. If quotes are plain text in this file, use withoutQuoting()"
              + escapeAdvice(rowStart, rowEnd));
    }
  }

  /**
   * Refuses a row of several lines, each of which would be a whole row if quotes were plain text.
   */
  void refuseMergedRows(int width) throws FormatException {
    int lines = 0;
    for (int from = rowStart; from < rowEnd; ) {
      int to = ByteSearch.indexOfLineEnd(bytes, from, rowEnd);
      if (to == rowEnd && lines == 0) {
        return;
      }
      int count = 1;
      for (int i = from; i < to; i++) {
        count += bytes[i] == delimiter ? 1 : 0;
      }
      if (to > from && count != width) {
        return;
      }
      lines += to > from ? 1 : 0;
      from = to + 1;
    }
    if (lines > 1) {
      throw problem(
          "quotes would make one row of "
              + lines
              + " lines that each have all the columns. If quotes are plain"
              + " text in this file, use withoutQuoting(). If they do enclose cells, use withQuoting()");
    }
  }

  /** The index of the row's first byte. */
  int start() {
    return rowStart;
  }

  /** The index after the row's last byte, before its line break. */
  int end() {
    return rowEnd;
  }

  /** A cell as the file has it, without its quotes. */
  String show(int cell) {
    return window.show(starts[cell], ends[cell]);
  }

  /** The row as the file has it. */
  String raw() {
    return window.show(rowStart, rowEnd);
  }

  String position() {
    return window.position(rowStart);
  }

  FormatException problem(String reason) {
    return window.problem(rowStart, reason);
  }

  @Override
  public void close() throws IOException {
    window.close();
  }
}
