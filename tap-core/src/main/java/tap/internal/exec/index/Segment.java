package tap.internal.exec.index;

import java.util.Arrays;
import tap.internal.codec.ByteSink;

/** The keys and encoded records of one split of a side input. One thread fills it. */
public final class Segment {
  // What an entry takes here, and at most in the finished index's tables.
  private static final int ENTRY_BYTES = 12 + 36;

  final ByteSink values = new ByteSink(256);
  long[] keys = new long[64];
  int[] offsets = new int[64];
  int size;
  long least = Long.MAX_VALUE;
  long greatest = Long.MIN_VALUE;

  /** Starts an entry, and returns where to write its record. */
  public ByteSink add(long key) {
    if (size == keys.length) {
      keys = Arrays.copyOf(keys, 2 * size);
      offsets = Arrays.copyOf(offsets, 2 * size);
    }
    least = Math.min(least, key);
    greatest = Math.max(greatest, key);
    keys[size] = key;
    offsets[size++] = values.size();
    return values;
  }

  /** The memory that the entries need, which grows in steps. */
  public long bytes() {
    return values.array().length + (long) keys.length * ENTRY_BYTES;
  }
}
