package tap.formats.internal.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import tap.format.InputFile;
import tap.internal.codec.ByteSink;

/**
 * The scale that each decimal of a chunk had before it was given the column's. With it Tap reads
 * 9.00 back as 9.00, and not as 9.000000000000000000.
 *
 * <p>It follows the chunk, where other readers do not look: the length and the checksum of the rest
 * as two ints, a byte with a number of bits, and runs of that width. They have a number for each
 * value, null or not, whose lowest bit is its sign.
 */
final class ValueScales {
  private static final int HEAD = 8;

  private final ByteSink scales = new ByteSink(64);
  private int last;

  /** Notes the scale of the next value. One beyond a byte can only add zeros to it. */
  void add(int scale) {
    last = Math.max(Byte.MIN_VALUE, Math.min(Byte.MAX_VALUE, scale));
    scales.writeByte(last);
  }

  void addNull() {
    scales.writeByte(last);
  }

  int size() {
    return scales.size();
  }

  /** Appends the scales noted so far, and forgets them. */
  void moveTo(ByteSink out) {
    int[] numbers = new int[scales.size()];
    int all = 0;
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = (scales.array()[i] << 1) ^ (scales.array()[i] >> 7);
      all |= numbers[i];
    }
    int start = out.size() + HEAD;
    PlainValues.writeNumber(0, HEAD, out);
    out.writeByte(RunDecoder.bitsFor(all));
    RunEncoder.write(numbers, numbers.length, RunDecoder.bitsFor(all), out);
    Footer.littleEndian(out.array())
        .putInt(start - HEAD, out.size() - start)
        .putInt(start - HEAD / 2, Footer.checksum(out.array(), start, out.size() - start));
    scales.clear();
  }

  /** The numbers that follow a chunk, for {@link #scale}. */
  static RunDecoder read(InputFile file, Footer.Chunk chunk, PageReader limits) throws IOException {
    long start = chunk.start() + chunk.bytes();
    ByteBuffer head = Footer.littleEndian(Footer.bytes(file, start, HEAD));
    int length = limits.checkSize(Math.min(head.getInt(), file.size() - start));
    // The footer follows, so the file has the padding.
    byte[] bytes = Footer.bytes(file, start + HEAD, length + PageReader.PADDING);
    if (Footer.checksum(bytes, 0, length) != head.getInt()) {
      throw new IOException("the checksum of a column's scales is wrong");
    }
    RunDecoder runs = new RunDecoder();
    runs.reset(ByteBuffer.wrap(bytes, 1, length - 1), length - 1, bytes[0]);
    return runs;
  }

  static int scale(int number) {
    return (number >>> 1) ^ -(number & 1);
  }
}
