package tap.formats.internal.parquet;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import tap.internal.codec.ByteSink;

/** Stored values by their position: the entries of a dictionary, or one batch of a plain page. */
final class PlainValues {
  private static final int[] NO_RANGES = {};

  private final PhysicalType stored;
  private final int width;

  /** Whole numbers, booleans as 0 and 1, and the bits of floats. */
  final long[] numbers;

  /** For other values: the array that holds them, and where. */
  byte[] bytes = {};

  final int[] starts;
  final int[] lengths;

  PlainValues(LeafColumn column, int capacity) {
    stored = column.stored();
    width = column.width();
    numbers = new long[stored.isBytes() ? 0 : capacity];
    starts = stored.isBytes() ? new int[capacity] : NO_RANGES;
    lengths = stored.isBytes() ? new int[capacity] : NO_RANGES;
  }

  int capacity() {
    return Math.max(numbers.length, starts.length);
  }

  /** Takes the next values of a page, whose array must stay as it is while they are used. */
  void read(ByteBuffer page, int count) {
    if (stored.isBytes()) {
      findRanges(page, count);
    } else if (width == Long.BYTES) {
      page.asLongBuffer().get(numbers, 0, count);
      page.position(page.position() + count * Long.BYTES);
    } else {
      for (int i = 0; i < count; i++) {
        numbers[i] = page.getInt();
      }
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // Every page wraps a whole array.
  private void findRanges(ByteBuffer page, int count) {
    bytes = page.array();
    int at = page.position();
    int end = page.limit();
    for (int i = 0; i < count; i++) {
      int length = width;
      if (length == 0) {
        length = page.getInt(at);
        at += Integer.BYTES;
      }
      if (length < 0 || length > end - at) {
        throw new BufferUnderflowException();
      }
      starts[i] = at;
      lengths[i] = length;
      at += length;
    }
    page.position(at);
  }

  /** Appends the lowest bytes of a number, the lowest of them first. */
  static void writeNumber(long value, int width, ByteSink out) {
    out.writeLowBytes(Long.reverseBytes(value) >>> (Long.SIZE - 8 * width), width);
  }
}
