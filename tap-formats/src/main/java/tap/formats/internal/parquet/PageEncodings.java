package tap.formats.internal.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import tap.internal.codec.ByteSink;

/**
 * Parquet's numbers for its encodings. The rarer ones are turned into the plain one, a page at a
 * time, so that the loops which decode batches need to know only that and dictionaries.
 */
final class PageEncodings {
  static final int PLAIN = 0;
  static final int PLAIN_DICTIONARY = 2;
  static final int RLE = 3;
  static final int BIT_PACKED = 4;
  static final int DELTA_BINARY_PACKED = 5;
  static final int DELTA_LENGTH_BYTE_ARRAY = 6;
  static final int DELTA_BYTE_ARRAY = 7;
  static final int RLE_DICTIONARY = 8;
  static final int BYTE_STREAM_SPLIT = 9;

  private final ByteBuffer page;
  private final LeafColumn column;
  private final PageReader limits;
  private final int maxValues;
  private final ByteSink out = new ByteSink(1 << 10);

  /** For the rest of a page that has at most so many values. */
  PageEncodings(ByteBuffer page, LeafColumn column, PageReader limits, int maxValues) {
    this.page = page;
    this.column = column;
    this.limits = limits;
    this.maxValues = maxValues;
  }

  /** The page's values in the plain encoding. */
  ByteBuffer toPlain(int encoding) throws IOException {
    PhysicalType stored = column.stored();
    if (encoding == DELTA_BINARY_PACKED && stored.isWholeNumber()) {
      for (long number : deltas()) {
        PlainValues.writeNumber(number, column.width(), out);
      }
    } else if (encoding == DELTA_LENGTH_BYTE_ARRAY && stored.isBytes()) {
      long[] lengths = deltas();
      joinBytes(new long[lengths.length], lengths);
    } else if (encoding == DELTA_BYTE_ARRAY && stored.isBytes()) {
      long[] prefixes = deltas();
      joinBytes(prefixes, deltas());
    } else if (encoding == BYTE_STREAM_SPLIT && column.width() > 0) {
      int count = page.remaining() / column.width();
      for (int i = 0; i < count * column.width(); i++) {
        out.writeByte(page.get(page.position() + i % column.width() * count + i / column.width()));
      }
    } else {
      throw new IOException("Tap knows no encoding " + encoding + " for " + stored);
    }
    return result();
  }

  /** The page's next levels, packed highest bit first as by the earliest writers, as runs. */
  ByteBuffer levelsToRuns(int bits) throws IOException {
    int start = page.position();
    page.position(start + limits.checkSize(((long) maxValues * bits + 7) / 8));
    int[] levels = new int[maxValues];
    for (long bit = 0; bit < (long) maxValues * bits; bit++) {
      int i = (int) (bit / bits);
      levels[i] = levels[i] << 1 | (page.get(start + (int) (bit >> 3)) >> (7 - (bit & 7)) & 1);
    }
    RunEncoder.writeWithLength(levels, maxValues, bits, out);
    return result();
  }

  private ByteBuffer result() {
    out.ensure(PageReader.PADDING);
    return Footer.littleEndian(out.array()).limit(out.size());
  }

  /** Each value is some bytes of the one before it, and then the next bytes of the page. */
  @SuppressWarnings("ByteBufferBackingArray") // Every page wraps a whole array.
  private void joinBytes(long[] prefixes, long[] suffixes) throws IOException {
    int previous = 0;
    int previousLength = 0;
    for (int i = 0; i < suffixes.length; i++) {
      int prefix = Objects.checkIndex((int) prefixes[i], previousLength + 1);
      int suffix = Objects.checkIndex((int) suffixes[i], page.remaining() + 1);
      previousLength = prefix + suffix;
      limits.checkSize((long) out.size() + previousLength);
      if (column.width() == 0) {
        PlainValues.writeNumber(previousLength, Integer.BYTES, out);
      } else if (previousLength != column.width()) {
        throw new IOException("a value of fixed length has another length");
      }
      int start = out.size();
      out.write(out.array(), previous, prefix);
      out.write(page.array(), page.position(), suffix);
      page.position(page.position() + suffix);
      previous = start;
    }
  }

  /** Reads numbers that are stored as blocks of their differences. */
  private long[] deltas() throws IOException {
    long blockSize = ThriftStruct.unsigned(page);
    long miniblocks = ThriftStruct.unsigned(page);
    long count = ThriftStruct.unsigned(page);
    long value = ThriftStruct.signed(page);
    if (miniblocks <= 0
        || miniblocks > Integer.MAX_VALUE
        || blockSize <= 0
        || blockSize > Integer.MAX_VALUE
        || blockSize % (8 * miniblocks) != 0
        || count < 0
        || count > maxValues) {
      throw new IOException("the header of a page's differences is not valid");
    }
    limits.checkSize(count * Long.BYTES);
    long[] numbers = new long[(int) count];
    long each = blockSize / miniblocks;
    int done = 0;
    if (count > 0) {
      numbers[done++] = value;
    }
    while (done < count) {
      long least = ThriftStruct.signed(page);
      int widths = page.position();
      page.position(widths + (int) miniblocks);
      for (int m = 0; m < miniblocks && done < count; m++) {
        int bits = Objects.checkIndex(page.get(widths + m), Long.SIZE + 1);
        long bit = 8L * page.position();
        for (int i = 0; i < each && done < count; i++, bit += bits) {
          value += least + bits(bit, bits);
          numbers[done++] = value;
        }
        page.position((int) Math.min(page.limit(), page.position() + each * bits / 8));
      }
    }
    return numbers;
  }

  private long bits(long first, int count) {
    long value = 0;
    for (int done = 0; done < count; done += 8 - (int) ((first + done) & 7)) {
      long at = first + done;
      value |= (long) ((page.get((int) (at >> 3)) & 0xFF) >> (at & 7)) << done;
    }
    return count == Long.SIZE ? value : value & ((1L << count) - 1);
  }
}
