package tap.format.text;

import java.io.IOException;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.internal.format.text.ByteSearch;
import tap.internal.format.text.TextWindow;

/**
 * The lines that start in a byte range of a file. A line ends at LF, CRLF or CR, or with the file.
 * A format with one record a line can be split if it reads through this class.
 */
public final class LineReader implements RecordReader<String> {
  private final TextWindow window;
  private final TextOptions options;
  private final ReadContext context;
  private final long end;
  private boolean insideLine;
  private int lineStart;
  private int lineEnd;
  private int next;
  private String line = "";

  /** Reads the lines whose first byte is from {@code start} to before {@code end}. */
  public LineReader(InputFile file, long start, long end, TextOptions options, ReadContext context)
      throws IOException {
    // The byte before the range is part of a line that an earlier range reads.
    this.window = new TextWindow(file, Math.max(0, start - 1), options.forFile(file));
    this.insideLine = start > 0;
    this.options = options;
    this.context = context;
    this.end = end;
  }

  @Override
  public boolean next() throws IOException {
    if (insideLine) {
      insideLine = false;
      findLine();
    }
    while (window.offset(next) < end && findLine()) {
      try {
        line = window.decode(lineStart, lineEnd);
        return true;
      } catch (FormatException invalid) {
        context.reject(invalid, window.show(lineStart, lineEnd));
      }
    }
    return false;
  }

  private boolean findLine() throws IOException {
    while (true) {
      byte[] bytes = window.bytes();
      int limit = window.limit();
      int stop = ByteSearch.indexOfLineEnd(bytes, next, limit);
      if (stop - next > options.maxRecordBytes()) {
        throw window.problem(next, options.tooLong());
      }
      if (stop + 1 < limit || window.atEnd()) {
        boolean crlf = stop + 1 < limit && bytes[stop] == '\r' && bytes[stop + 1] == '\n';
        lineStart = next;
        lineEnd = stop;
        next = Math.min(limit, stop + (crlf ? 2 : 1));
        return lineStart < limit;
      }
      window.slide(next);
      next = 0;
    }
  }

  @Override
  public String record() {
    return line;
  }

  @Override
  public String position() {
    return window.position(lineStart);
  }

  @Override
  public void close() throws IOException {
    window.close();
  }
}
