package tap.internal.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.text.TextOptions;

/** A file in another charset, as UTF-8. Unlike a Reader, it knows the offset of a bad byte. */
final class Utf8Stream extends InputStream {
  private static final int CHUNK = 1 << 14;

  private final String path;
  private final InputStream in;
  private final CharsetDecoder decoder;
  private final ByteBuffer input = ByteBuffer.allocate(CHUNK).limit(0);
  private final CharBuffer chars = CharBuffer.allocate(2 * CHUNK);
  private ByteBuffer output = ByteBuffer.allocate(0);
  private long toSkip;
  private long consumed;
  private boolean ended;

  private Utf8Stream(InputFile file, long offset, TextOptions options) throws IOException {
    this.toSkip = offset;
    this.path = file.path();
    this.decoder = options.charset().newDecoder();
    this.in = file.open(0);
  }

  static InputStream open(InputFile file, long offset, TextOptions options) throws IOException {
    if (options.isUtf8()) {
      return file.open(offset);
    }
    return new Utf8Stream(file, offset, options);
  }

  @Override
  public int read() throws IOException {
    return fill() ? output.get() & 0xFF : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    if (!fill()) {
      return -1;
    }
    int count = Math.min(length, output.remaining());
    output.get(target, offset, count);
    return count;
  }

  private boolean fill() throws IOException {
    while (!output.hasRemaining() && !ended) {
      consumed += input.position();
      byte[] more = in.readNBytes(input.compact().remaining());
      input.put(more).flip();
      ended = more.length == 0;
      if (decoder.decode(input, chars.clear(), ended).isError()) {
        throw new FormatException(
            path,
            "byte " + (consumed + input.position()),
            "the bytes here are not valid "
                + decoder.charset()
                + ". Name the file's charset with the format's charset(...)");
      }
      output = UTF_8.encode(chars.flip());
      output.position((int) Math.min(toSkip, output.limit()));
      toSkip -= output.position();
    }
    return output.hasRemaining();
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
