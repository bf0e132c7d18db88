package tap.internal.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.text.TextOptions;

/**
 * A sliding window on a text file as UTF-8 bytes, for parsers that work on bytes. It converts other
 * charsets, drops a byte order mark, and turns offsets into line numbers.
 */
public final class TextWindow implements Closeable {
  /** The array always has this many bytes beyond {@link #limit()}, which a parser may overwrite. */
  public static final int PADDING = 16;

  private static final int FIRST_BUFFER_BYTES = 1 << 12;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final InputFile file;
  private final TextOptions options;
  private final InputStream in;
  private final LineCounter lines;
  private byte[] bytes;
  private int limit;
  private long base;
  private boolean atEnd;

  /**
   * Opens an empty window, which {@link #slide} fills. Offsets count bytes of UTF-8, so a file in
   * another charset is read from its start to get there.
   */
  public TextWindow(InputFile file, long offset, TextOptions options) throws IOException {
    this.file = file;
    this.options = options;
    this.in = Utf8Stream.open(file, offset, options);
    this.lines = new LineCounter(file, options, offset);
    this.bytes = new byte[FIRST_BUFFER_BYTES + PADDING];
    this.base = offset;
  }

  /** The window's array, which {@link #slide} may replace. */
  public byte[] bytes() {
    return bytes;
  }

  /** How many bytes the window holds. */
  public int limit() {
    return limit;
  }

  /** Whether the window reaches the end of the file. */
  public boolean atEnd() {
    return atEnd;
  }

  /** The offset in the file of an index in the window. */
  public long offset(int index) {
    return base + index;
  }

  /**
   * Moves the bytes from {@code keep} on to index 0 and reads more, until the window is full or the
   * file ends. The window grows when it is more than half kept, so the caller bounds what it keeps.
   */
  public void slide(int keep) throws IOException {
    int capacity = bytes.length - PADDING;
    boolean small = limit > 0 && capacity < BUFFER_BYTES;
    drop(keep);
    if (small || limit > capacity / 2) {
      long most = Math.max(options.maxRecordBytes(), limit) + (long) BUFFER_BYTES;
      bytes =
          Arrays.copyOf(
              bytes,
              (int) Math.max(capacity, Math.min((small ? 4L : 2L) * capacity, most)) + PADDING);
    }
    int wanted = bytes.length - PADDING - limit;
    int count = in.readNBytes(bytes, limit, wanted);
    boolean first = base == 0 && limit == 0;
    limit += count;
    atEnd = count < wanted;
    if (first && options.isUtf8() && alternatesWithNul()) {
      throw problem(
          0,
          "every other byte is NUL, as in UTF-16LE or UTF-16BE. Save the file as UTF-8, or name its charset with the format's charset(...)");
    }
    if (first && limit >= 3 && Arrays.equals(bytes, 0, 3, BYTE_ORDER_MARK, 0, 3)) {
      drop(3);
    }
  }

  /** Latin letters in UTF-16 are also valid UTF-8, so the decoder would not object to them. */
  private boolean alternatesWithNul() {
    for (int i = 1; i < Math.min(limit, 64); i++) {
      if ((bytes[i] == 0) == (bytes[i - 1] == 0)) {
        return false;
      }
    }
    return limit >= 8;
  }

  private void drop(int count) {
    System.arraycopy(bytes, count, bytes, 0, limit - count);
    limit -= count;
    base += count;
  }

  /**
   * The text of some bytes of the window.
   *
   * @throws FormatException if they are not valid UTF-8
   */
  public String decode(int from, int to) throws IOException {
    String text = new String(bytes, from, to - from, UTF_8);
    if (text.indexOf('\uFFFD') >= 0) {
      validate(from, to);
    }
    return text;
  }

  /** The text of some bytes for a message or a reject, with each invalid byte as {@code \xE9}. */
  public String show(int from, int to) {
    ByteBuffer input = ByteBuffer.wrap(bytes, from, to - from);
    CharBuffer output = CharBuffer.allocate(to - from);
    StringBuilder shown = new StringBuilder();
    while (UTF_8.newDecoder().decode(input, output.clear(), true).isError()) {
      shown.append(output.flip()).append("\\x").append(hex(input.get()));
    }
    return shown.append(output.flip()).toString();
  }

  private void validate(int from, int to) throws IOException {
    ByteBuffer input = ByteBuffer.wrap(bytes, from, to - from);
    if (UTF_8.newDecoder().decode(input, CharBuffer.allocate(to - from), true).isError()) {
      int bad = input.position();
      throw problem(
          bad,
          "byte 0x"
              + hex(bytes[bad])
              + " at offset "
              + offset(bad)
              + " is not valid UTF-8. Save the file as UTF-8, or name its charset with the format's"
              + " charset(...): Windows programs often write windows-1252 or UTF-16."
              + " A workbook or a zip archive is not text, and the name of a compressed file must end in .gz, .zst, .bz2 or .xz");
    }
  }

  private static String hex(byte value) {
    return HexFormat.of().withUpperCase().toHexDigits(value);
  }

  /** Where an index of the window is: "line 12", or far into a split file, "byte 900000000". */
  public String position(int index) {
    return lines.position(offset(index));
  }

  /** An error at an index of the window. */
  public FormatException problem(int index, String reason) {
    return new FormatException(file.path(), position(index), reason);
  }

  @Override
  public void close() throws IOException {
    try (in) {
      lines.close();
    }
  }
}
