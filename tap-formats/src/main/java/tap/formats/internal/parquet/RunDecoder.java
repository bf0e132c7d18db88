package tap.formats.internal.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Reads small numbers in Parquet's hybrid encoding, in which levels and dictionary indexes are
 * stored: runs of one value, and runs of values packed into a fixed number of bits each.
 */
final class RunDecoder {
  private ByteBuffer in = ByteBuffer.allocate(0);

  /** The same bytes, with the padding after them. */
  private ByteBuffer words = in;

  private int width;
  private int left;
  private int repeated;

  /** The place of the next packed value; negative in a run of one value. */
  private long bit;

  /** Starts on the next bytes of a page, and moves the page past them. */
  @SuppressWarnings("ByteBufferBackingArray") // Every page wraps a whole array.
  void reset(ByteBuffer page, int length, int bits) throws IOException {
    if (bits < 0 || bits > 31) {
      throw new IOException("a page claims numbers of " + bits + " bits");
    }
    int start = page.position();
    page.position(start + length);
    in = ByteBuffer.wrap(page.array(), start, length);
    words = Footer.littleEndian(page.array());
    width = bits;
    left = 0;
  }

  /** Starts on the rest of a page that is a bit for each value, with no runs. */
  void resetToBits(ByteBuffer page) throws IOException {
    reset(page, page.remaining(), 1);
    startPacked(Integer.MAX_VALUE);
  }

  static int bitsFor(int greatest) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(greatest);
  }

  /** Passes over the next values if a single run says that all are {@code value}. */
  boolean skipIfAll(int value, int count) throws IOException {
    if (left == 0) {
      nextRun();
    }
    if (bit >= 0 || repeated != value || left < count) {
      return false;
    }
    left -= count;
    return true;
  }

  void read(int[] out, int count) throws IOException {
    int done = 0;
    while (done < count) {
      if (left == 0) {
        nextRun();
      }
      int end = done + Math.min(left, count - done);
      if (bit < 0) {
        Arrays.fill(out, done, end, repeated);
      } else {
        bit = unpack(words, bit, width, out, done, end);
      }
      left -= end - done;
      done = end;
    }
  }

  private static long unpack(ByteBuffer words, long first, int width, int[] out, int from, int to) {
    int mask = (1 << width) - 1;
    long at = first;
    for (int i = from; i < to; i++) {
      out[i] = (int) (words.getLong((int) (at >>> 3)) >>> (at & 7)) & mask;
      at += width;
    }
    return at;
  }

  private void nextRun() throws IOException {
    long head = ThriftStruct.unsigned(in);
    long count = Math.min(head >>> 1, Integer.MAX_VALUE);
    if ((head & 1) == 1) {
      startPacked(8 * count);
      return;
    }
    long value = 0;
    for (int shift = 0; shift < width; shift += 8) {
      value |= (in.get() & 0xFFL) << shift;
    }
    if (value >> width != 0) {
      throw new IOException("a run's value is too large");
    }
    repeated = (int) value;
    left = (int) count;
    bit = -1;
  }

  /** Some writers leave out the bytes that would only fill the last group of eight. */
  private void startPacked(long claimed) {
    long count = width == 0 ? claimed : Math.min(claimed, 8L * in.remaining() / width);
    left = (int) Math.min(count, Integer.MAX_VALUE);
    bit = 8L * in.position();
    in.position(in.position() + (int) ((count * width + 7) / 8));
  }
}
