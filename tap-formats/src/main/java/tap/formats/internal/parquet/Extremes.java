package tap.formats.internal.parquet;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.ByteSink;

/** The least and greatest values of a chunk that is being written, and its number of nulls. */
final class Extremes {
  /** Longer extremes would swell the footer, and are left out. */
  private static final int LONGEST = 256;

  private final LeafColumn column;
  private boolean usable = true;
  private long nulls;
  private long least = Long.MAX_VALUE;
  private long greatest = Long.MIN_VALUE;
  private byte @Nullable [] leastBytes;
  private byte @Nullable [] greatestBytes;

  Extremes(LeafColumn column) {
    this.column = column;
  }

  void addNull() {
    nulls++;
  }

  /** Takes a whole number, or the bits of a float or double. */
  void add(long number) {
    long key = number;
    if (isFloating()) {
      usable &=
          column.stored() == PhysicalType.FLOAT
              ? !Float.isNaN(Float.intBitsToFloat((int) number))
              : !Double.isNaN(Double.longBitsToDouble(number));
      key = flip(number);
    }
    least = Math.min(least, key);
    greatest = Math.max(greatest, key);
  }

  private boolean isFloating() {
    return column.stored() == PhysicalType.FLOAT || column.stored() == PhysicalType.DOUBLE;
  }

  /** Turns the bits of a float into a number that has its order, and back. */
  private long flip(long bits) {
    long magnitude = column.stored() == PhysicalType.FLOAT ? Integer.MAX_VALUE : Long.MAX_VALUE;
    return bits < 0 ? bits ^ magnitude : bits;
  }

  void add(byte[] value) {
    if (leastBytes == null || compare(value, leastBytes) < 0) {
      leastBytes = Arrays.copyOf(value, Math.min(value.length, LONGEST + 1));
    }
    if (greatestBytes == null || compare(value, greatestBytes) > 0) {
      greatestBytes = Arrays.copyOf(value, Math.min(value.length, LONGEST + 1));
    }
  }

  private int compare(byte[] a, byte[] b) {
    boolean bySign = column.logical().id() == LogicalType.DECIMAL && a[0] != b[0];
    return bySign ? a[0] - b[0] : Arrays.compareUnsigned(a, b);
  }

  ThriftWriter toThrift() {
    ThriftWriter statistics = new ThriftWriter().number(3, nulls);
    if (leastBytes != null
        && greatestBytes != null
        && Math.max(leastBytes.length, greatestBytes.length) <= LONGEST) {
      statistics.bytes(5, greatestBytes).bytes(6, leastBytes);
    } else if (usable && least <= greatest) {
      // The two zeros of floats are equal, so an extreme that is one must cover the other.
      statistics.bytes(5, stored(isFloating() && greatest == -1 ? 0 : greatest));
      statistics.bytes(6, stored(isFloating() && least == 0 ? -1 : least));
    }
    return statistics;
  }

  private byte[] stored(long key) {
    ByteSink out = new ByteSink(Long.BYTES);
    PlainValues.writeNumber(isFloating() ? flip(key) : key, Math.max(1, column.width()), out);
    return out.toByteArray();
  }
}
