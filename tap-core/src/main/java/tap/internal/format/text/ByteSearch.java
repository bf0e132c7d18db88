package tap.internal.format.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds bytes in an array eight at a time. */
public final class ByteSearch {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private ByteSearch() {}

  /** The index of the first {@code a} from {@code from} to before {@code to}, else {@code to}. */
  public static int indexOf(byte[] bytes, int from, int to, byte a) {
    long pattern = repeat(a);
    int i = from;
    for (; i <= to - Long.BYTES; i += Long.BYTES) {
      long found = firstMatch(word(bytes, i), pattern);
      if (found != 0) {
        return i + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (i < to && bytes[i] != a) {
      i++;
    }
    return i;
  }

  /** The index of the first CR or LF from {@code from} to before {@code to}, else {@code to}. */
  public static int indexOfLineEnd(byte[] bytes, int from, int to) {
    int i = from;
    for (; i <= to - Long.BYTES; i += Long.BYTES) {
      long word = word(bytes, i);
      long found = firstMatch(word, '\n' * ONES) | firstMatch(word, '\r' * ONES);
      if (found != 0) {
        return i + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (i < to && bytes[i] != '\n' && bytes[i] != '\r') {
      i++;
    }
    return i;
  }

  /** The eight bytes at {@code index}, the first in the lowest bits. */
  public static long word(byte[] bytes, int index) {
    return (long) WORDS.get(bytes, index);
  }

  /** A word of eight equal bytes. */
  public static long repeat(byte value) {
    return (value & 0xFFL) * ONES;
  }

  /** Zero if no byte of the two words is equal; else its lowest set bit is in the first such. */
  private static long firstMatch(long word, long pattern) {
    long difference = word ^ pattern;
    return (difference - ONES) & ~difference & HIGH_BITS;
  }
}
