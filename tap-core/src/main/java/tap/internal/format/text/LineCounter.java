package tap.internal.format.text;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import tap.format.InputFile;
import tap.format.text.TextOptions;

/**
 * Finds line numbers by reading the file a second time, so that good records cost nothing. Offsets
 * asked in rising order take one pass in all.
 */
final class LineCounter implements Closeable {
  /** Beyond this, a pass for each split with a bad record would take quadratic time. */
  private static final long FURTHEST_COUNTED_SPLIT = 256L << 20;

  private final InputFile file;
  private final TextOptions options;
  private final long splitStart;
  private @Nullable InputStream in;
  private long counted;
  private long line;
  private byte previous;

  LineCounter(InputFile file, TextOptions options, long splitStart) {
    this.file = file;
    this.options = options;
    this.splitStart = splitStart;
  }

  String position(long offset) {
    if (splitStart > FURTHEST_COUNTED_SPLIT) {
      return "byte " + offset;
    }
    try {
      return "line " + lineAt(offset);
    } catch (IOException unreadable) {
      return "byte " + offset;
    }
  }

  private long lineAt(long offset) throws IOException {
    if (in == null || offset < counted) {
      close();
      in = Utf8Stream.open(file, 0, options);
      counted = 0;
      line = 1;
      previous = 0;
    }
    byte[] chunk = new byte[(int) Math.min(1 << 16, offset - counted)];
    while (counted < offset) {
      int count = in.read(chunk, 0, (int) Math.min(chunk.length, offset - counted));
      if (count < 0) {
        break;
      }
      for (int i = 0; i < count; i++) {
        if (chunk[i] == '\r' || (chunk[i] == '\n' && previous != '\r')) {
          line++;
        }
        previous = chunk[i];
      }
      counted += count;
    }
    return line;
  }

  @Override
  public void close() throws IOException {
    if (in != null) {
      in.close();
      in = null;
    }
  }
}
