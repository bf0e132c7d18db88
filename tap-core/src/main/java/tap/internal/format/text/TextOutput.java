package tap.internal.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.text.TextOptions;

/**
 * Builds a text file record by record. It refuses what could not be read back: a character that the
 * charset lacks, half of a surrogate pair, a record over the limit.
 */
public final class TextOutput implements Closeable {
  private static final int FLUSH_BYTES = 1 << 15;

  private final OutputStream out;
  private final TextOptions options;
  private final @Nullable Writer converter;
  private final CharsetEncoder encoder;
  private byte[] bytes = new byte[1 << 10];
  private int size;
  private int recordStart;

  /** Writes to {@code out}, and closes it in the end. */
  public TextOutput(OutputStream out, TextOptions options) {
    this.out = out;
    this.options = options;
    this.encoder = options.charset().newEncoder();
    this.converter = options.isUtf8() ? null : new OutputStreamWriter(out, options.charset());
  }

  /** Starts a record, forgetting what is left of one that was never ended. */
  public void startRecord() {
    size = recordStart;
  }

  /** Adds a character below 128. */
  public void ascii(char c) {
    ensure(1);
    bytes[size++] = (byte) c;
  }

  /** Adds a whole number in decimal. */
  public void number(long value) {
    ensure(20);
    if (value < 0) {
      bytes[size++] = '-';
    }
    long negative = value < 0 ? value : -value;
    int digits = 1;
    for (long bound = -10; digits < 19 && negative <= bound; bound *= 10) {
      digits++;
    }
    for (int i = size + digits - 1; i >= size; i--) {
      bytes[i] = (byte) ('0' - negative % 10);
      negative /= 10;
    }
    size += digits;
  }

  /** Adds any text. */
  public void text(String text) throws FormatException {
    int length = text.length();
    ensure(length);
    int seen = 0;
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      bytes[size + i] = (byte) c;
      seen |= c;
    }
    if (seen < 0x80) {
      size += length;
    } else {
      beyondAscii(text);
    }
  }

  private void beyondAscii(String text) throws FormatException {
    if (!encoder.canEncode(text)) {
      throw new FormatException(
          FormatException.quote(text)
              + (options.isUtf8()
                  ? " holds half of a surrogate pair, which UTF-8 cannot hold"
                  : " cannot be written in " + options.charset() + ". Use UTF-8"));
    }
    byte[] encoded = text.getBytes(UTF_8);
    ensure(encoded.length);
    System.arraycopy(encoded, 0, bytes, size, encoded.length);
    size += encoded.length;
  }

  /** Ends the record and its line. */
  public void endLine() throws IOException {
    if (size - recordStart > options.maxRecordBytes()) {
      throw new FormatException(options.tooLong());
    }
    ascii('\n');
    recordStart = size;
    if (size >= FLUSH_BYTES) {
      flush();
    }
  }

  private void ensure(int more) {
    if (more > bytes.length - size) {
      // The slack keeps the line end after a huge value from doubling the array.
      int needed = Math.addExact(size, more);
      bytes =
          Arrays.copyOf(
              bytes, Math.max(needed + Math.min(needed / 32, FLUSH_BYTES), bytes.length * 2));
    }
  }

  private void flush() throws IOException {
    if (converter == null) {
      out.write(bytes, 0, recordStart);
    } else {
      converter.write(new String(bytes, 0, recordStart, UTF_8));
    }
    size = 0;
    recordStart = 0;
  }

  @Override
  public void close() throws IOException {
    Closeable last = converter == null ? out : converter;
    try (last) {
      flush();
    }
  }
}
