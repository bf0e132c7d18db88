package tap.formats.internal.delimited;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.text.TextOptions;
import tap.internal.format.text.ByteSearch;

/**
 * Finds the first row that starts at or after an offset, exactly, without reading from the top.
 *
 * <p>Somewhat before the offset the scanner's state is unknown, so every possible state is followed
 * from there at once. They soon merge: at a line break those outside quotes become one, and the
 * next quoted cell nearly always brings the one inside quotes into step. A state also drops out
 * once its row is longer than the limit, because the split before would then fail. If one state is
 * left at the offset, it is the true one. If not, the search starts further back, at worst at the
 * first row.
 *
 * <p>So a file with quotes costs one short look back for each split, and a file without any costs a
 * search for a quote in as many bytes as the record limit.
 */
public final class RowBoundary {
  private static final int ROW_START = 0;
  private static final int AFTER_CR = 1;
  private static final int CELL_START = 2;
  private static final int BARE = 3;
  private static final int QUOTED = 4;
  private static final int AFTER_QUOTE = 5;
  private static final int STATES = 6;

  private static final long IMPOSSIBLE = -1;
  private static final int FIRST_LOOK_BACK = 1 << 16;

  private final InputFile file;
  private final TableDialect dialect;
  private final TextOptions options;
  private final byte[] chunk = new byte[1 << 16];

  /** For each state, the latest offset at which its row may have started. */
  private long[] rowStarts = new long[STATES];

  private long[] spare = new long[STATES];

  public RowBoundary(InputFile file, TableDialect dialect, TextOptions options) {
    this.file = file;
    this.dialect = dialect;
    this.options = options;
  }

  /** The first row start, or the file's end, from {@code offset} on. A row starts at firstRow. */
  public long atOrAfter(long offset, long firstRow) throws IOException {
    long back = FIRST_LOOK_BACK;
    while (offset > firstRow) {
      long from = Math.max(firstRow, offset - back);
      for (int state = 0; state < STATES; state++) {
        boolean possible =
            from > firstRow ? dialect.quoting() || state < QUOTED : state == ROW_START;
        rowStarts[state] = possible ? from : IMPOSSIBLE;
      }
      follow(from, offset);
      int state = onlyState(offset);
      if (state >= 0) {
        return finishRow(state, offset);
      }
      back = Math.max(4 * back, options.maxRecordBytes() + (long) FIRST_LOOK_BACK);
    }
    return firstRow;
  }

  private void follow(long from, long to) throws IOException {
    try (InputStream in = file.open(from)) {
      for (long at = from; at < to; at += chunk.length) {
        int count = in.readNBytes(chunk, 0, (int) Math.min(chunk.length, to - at));
        int i = 0;
        while (i < count) {
          int quote = dialect.quoting() ? ByteSearch.indexOf(chunk, i, count, (byte) '"') : count;
          if (i < quote) {
            // After one byte that is no quote, only the last line before the next quote matters.
            step(chunk[i], at + i);
            i = lastLineEnd(i + 1, quote);
          }
          for (; i <= quote && i < count; i++) {
            step(chunk[i], at + i);
          }
        }
      }
    }
  }

  /** The index of the last CR or LF in a range, else the range's start. */
  private int lastLineEnd(int from, int to) {
    for (int i = to - 1; i > from; i--) {
      if (chunk[i] == '\n' || chunk[i] == '\r') {
        return i;
      }
    }
    return from;
  }

  private void step(byte b, long offset) {
    Arrays.fill(spare, IMPOSSIBLE);
    for (int state = 0; state < STATES; state++) {
      if (rowStarts[state] != IMPOSSIBLE) {
        int next = next(state, b);
        spare[next] = Math.max(spare[next], next <= AFTER_CR ? offset + 1 : rowStarts[state]);
      }
    }
    long[] old = rowStarts;
    rowStarts = spare;
    spare = old;
  }

  private int next(int state, byte b) {
    if (state == QUOTED) {
      return b == '"' ? AFTER_QUOTE : QUOTED;
    }
    if (b == '\n' || b == '\r') {
      return b == '\n' ? ROW_START : AFTER_CR;
    }
    if (b == dialect.delimiter() || (b == ' ' && dialect.spaced() && state <= CELL_START)) {
      return CELL_START;
    }
    return b == '"' && dialect.quoting() && state != BARE ? QUOTED : BARE;
  }

  /** The one state whose row is within the limit, or -1 if there are several. */
  private int onlyState(long offset) throws FormatException {
    int only = -1;
    for (int state = 0; state < STATES; state++) {
      if (rowStarts[state] != IMPOSSIBLE && offset - rowStarts[state] <= options.maxRecordBytes()) {
        if (only >= 0) {
          return -1;
        }
        only = state;
      }
    }
    if (only < 0) {
      throw tooLong(offset);
    }
    return only;
  }

  private long finishRow(int stateAtOffset, long offset) throws IOException {
    int state = stateAtOffset;
    long at = offset;
    try (InputStream in = file.open(offset)) {
      for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
        for (int i = 0; i < count; i++) {
          if (state == ROW_START || (state == AFTER_CR && chunk[i] != '\n')) {
            return at + i;
          }
          state = next(state, chunk[i]);
        }
        at += count;
        if (at - offset > options.maxRecordBytes() + 2L) {
          throw tooLong(offset);
        }
      }
    }
    return at;
  }

  private FormatException tooLong(long offset) {
    return new FormatException(
        file.path(), "byte " + offset, options.tooLong() + ". Or else a quote is never closed");
  }
}
