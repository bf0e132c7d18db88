package tap.formats.internal.delimited;

import java.io.IOException;
import java.util.ArrayDeque;
import tap.format.InputFile;

/** Finds where the last lines of a file start. Blank lines at its very end do not count. */
public final class FooterLines {
  private static final long FIRST_LOOK_BACK = 1 << 16;

  private FooterLines() {}

  /**
   * The offset of the footer that the options name, or {@link Long#MAX_VALUE} if they name none.
   */
  public static long offset(InputFile file, DelimitedOptions options) throws IOException {
    if (options.footerLines == 0) {
      return Long.MAX_VALUE;
    }
    for (long back = FIRST_LOOK_BACK; ; back *= 16) {
      long from = options.text.isUtf8() ? Math.max(0, file.size() - back) : 0;
      long found = offset(file, from, options);
      if (found > from + 1 || from == 0) { // The first line seen may be only the end of one.
        return found;
      }
    }
  }

  private static long offset(InputFile file, long from, DelimitedOptions options)
      throws IOException {
    ArrayDeque<Long> starts = new ArrayDeque<>();
    long found = from;
    try (RowScanner lines = new RowScanner(file, from, TableDialect.LINES, options.text)) {
      for (long start = from; lines.next(); start = lines.nextOffset()) {
        starts.addLast(start);
        if (starts.size() > options.footerLines) {
          starts.removeFirst();
        }
        found = lines.isBlank() ? found : starts.getFirst();
      }
    }
    return found;
  }
}
