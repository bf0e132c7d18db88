package tap.internal.exec.index;

import java.util.List;
import java.util.function.LongPredicate;

/** Numbers the distinct keys of an index from 0. Any thread may read it. */
abstract sealed class KeyRanks implements LongPredicate {
  static final int ABSENT = -1;

  // A bitmap with this many bits for each key takes no more memory than a hash table would.
  private static final int BITS_PER_KEY = 128;
  private static final int CACHED_BITS = 1 << 20;

  int count;

  /** Returns a key's number, or {@link #ABSENT}. */
  abstract int of(long key);

  @Override
  public boolean test(long key) {
    return of(key) != ABSENT;
  }

  static KeyRanks of(List<Segment> segments) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    int entries = 0;
    for (Segment segment : segments) {
      least = Math.min(least, segment.least);
      greatest = Math.max(greatest, segment.greatest);
      entries += segment.size;
    }
    long span = greatest - least;
    return span >= 0 && span < Math.max(CACHED_BITS, (long) entries * BITS_PER_KEY)
        ? new Dense(segments, least, span)
        : new Hashed(segments, entries);
  }

  /**
   * A bit for each number in the keys' range, and for each word of bits the count of keys before
   * it. It is small enough to stay in the cache, and keys that are near each other stay so.
   */
  private static final class Dense extends KeyRanks {
    private final long least;
    private final long[] bits;
    private final int[] before;

    Dense(List<Segment> segments, long least, long span) {
      this.least = least;
      bits = new long[(int) (span >>> 6) + 1];
      before = new int[bits.length];
      for (Segment segment : segments) {
        mark(segment.keys, segment.size);
      }
      for (int word = 0; word < bits.length; word++) {
        before[word] = count;
        count += Long.bitCount(bits[word]);
      }
    }

    private void mark(long[] keys, int size) {
      for (int i = 0; i < size; i++) {
        long offset = keys[i] - least;
        bits[(int) (offset >>> 6)] |= 1L << offset;
      }
    }

    @Override
    int of(long key) {
      long offset = key - least;
      long word = offset >>> 6;
      if (word >= bits.length) {
        return ABSENT;
      }
      long upToKey = bits[(int) word] << ~offset;
      return upToKey < 0 ? before[(int) word] + Long.bitCount(upToKey) - 1 : ABSENT;
    }
  }

  /** Open addressing, where a slot is a key and then its number plus one. */
  private static final class Hashed extends KeyRanks {
    private final long[] table;
    private final int slots;

    Hashed(List<Segment> segments, int entries) {
      slots = entries + entries / 2 + 1;
      table = new long[2 * slots];
      for (Segment segment : segments) {
        for (int i = 0; i < segment.size; i++) {
          int at = search(segment.keys[i]);
          if (table[at + 1] == 0) {
            table[at] = segment.keys[i];
            table[at + 1] = ++count;
          }
        }
      }
    }

    private int search(long key) {
      long hash = key * 0x9e3779b97f4a7c15L;
      hash = (hash ^ hash >>> 32) * 0x9e3779b97f4a7c15L;
      int at = 2 * (int) (((hash >>> 32) * slots) >>> 32);
      while (table[at + 1] != 0 && table[at] != key) {
        at = at + 2 == table.length ? 0 : at + 2;
      }
      return at;
    }

    @Override
    int of(long key) {
      return (int) table[search(key) + 1] - 1;
    }
  }
}
