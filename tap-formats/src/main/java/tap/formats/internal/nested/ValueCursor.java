package tap.formats.internal.nested;

import java.io.Closeable;
import java.io.IOException;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.text.TextOptions;
import tap.internal.format.text.TextWindow;

/**
 * Steps through a text file byte by byte, keeping the current value, up to the limit, in memory.
 */
public final class ValueCursor implements Closeable {
  public static final int END = -1;

  private final TextWindow window;
  private final TextOptions options;
  private int start;
  private int at;

  public ValueCursor(InputFile file, long offset, TextOptions options) throws IOException {
    this.window = new TextWindow(file, offset, options);
    this.options = options;
  }

  /** The next byte, or END. */
  public int peek() throws IOException {
    while (at == window.limit()) {
      if (window.atEnd()) {
        return END;
      }
      window.slide(start);
      at -= start;
      start = 0;
    }
    return window.bytes()[at] & 0xFF;
  }

  /** Moves past the next byte and returns it. */
  public int take() throws IOException {
    int b = peek();
    if (b != END && ++at - start > options.maxRecordBytes()) {
      throw problem(options.tooLong());
    }
    return b;
  }

  /** The offset in the file of the next byte. */
  public long offset() {
    return window.offset(at);
  }

  /** Starts the current value here. */
  public void mark() {
    start = at;
  }

  /** How many bytes the current value has so far. */
  public int length() {
    return at - start;
  }

  /** The text of a range of the current value. */
  public String text(int from, int to) throws IOException {
    return window.decode(start + from, start + to);
  }

  String raw() {
    return window.show(start, at);
  }

  /** Where the current value starts. */
  String position() {
    return window.position(start);
  }

  /** An error at the start of the current value. */
  public FormatException problem(String reason) {
    return window.problem(start, reason);
  }

  /** An error at the next byte. */
  public FormatException problemHere(String reason) {
    return window.problem(at, reason);
  }

  @Override
  public void close() throws IOException {
    window.close();
  }
}
