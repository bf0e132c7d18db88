package tap.internal.exec.index;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;
import tap.internal.codec.ByteSource;

/**
 * Encoded records by a primitive key, on the heap. Entries are numbered so that those of one key
 * are consecutive and in input order. Any thread may read it.
 */
public final class LongIndex {
  /** The rank of a key that no entry has. */
  public static final int ABSENT = KeyRanks.ABSENT;

  private final KeyRanks ranks;
  private final byte[][] pages;

  /** For each entry, its page above its offset. */
  private final long[] addresses;

  /** For each rank, its first entry. It is empty if all keys differ. */
  private final int[] starts;

  private final List<Segment> segments;
  private final Map<Boolean, KeyRanks> halves = new ConcurrentHashMap<>();

  LongIndex(List<Segment> segments) {
    this.segments = List.copyOf(segments);
    ranks = KeyRanks.of(segments);
    int entries = 0;
    for (Segment segment : segments) {
      entries += segment.size;
    }
    addresses = new long[entries];
    starts = new int[ranks.count == entries ? 0 : ranks.count + 2];
    if (starts.length > 0) {
      for (Segment segment : segments) {
        countKeys(segment);
      }
      for (int rank = 2; rank < starts.length; rank++) {
        starts[rank] += starts[rank - 1];
      }
    }
    pages = new byte[segments.size()][];
    for (int page = 0; page < pages.length; page++) {
      pages[page] = segments.get(page).values.array();
      place(segments.get(page), page);
    }
  }

  // A counting sort. Counts go two places on, so that placing leaves each start in its own.
  private void countKeys(Segment segment) {
    for (int i = 0; i < segment.size; i++) {
      starts[ranks.of(segment.keys[i]) + 2]++;
    }
  }

  private void place(Segment segment, long page) {
    for (int i = 0; i < segment.size; i++) {
      int rank = ranks.of(segment.keys[i]);
      addresses[starts.length == 0 ? rank : starts[rank + 1]++] = page << 32 | segment.offsets[i];
    }
  }

  /** Returns a key's rank, or {@link #ABSENT}. */
  public int rank(long key) {
    return ranks.of(key);
  }

  /** Returns the first entry of a rank. Its last is the one before the next rank's first. */
  public int firstEntry(int rank) {
    return starts.length == 0 ? rank : starts[rank];
  }

  /** Points a source at an entry's record. */
  public ByteSource read(int entry, ByteSource source) {
    long address = addresses[entry];
    byte[] page = pages[(int) (address >>> 32)];
    source.reset(page, (int) address, page.length);
    return source;
  }

  /** The number of entries. */
  public int size() {
    return addresses.length;
  }

  /** Returns a test for the keys that are present. */
  public LongPredicate keys() {
    return ranks;
  }

  /** Returns a test for the ints that are the high, or the low, half of some key. */
  public LongPredicate halves(boolean high) {
    return halves.computeIfAbsent(high, this::rankHalves);
  }

  private KeyRanks rankHalves(boolean high) {
    Segment all = new Segment();
    for (Segment segment : segments) {
      for (int i = 0; i < segment.size; i++) {
        all.add((high ? segment.keys[i] : segment.keys[i] << 32) >> 32);
      }
    }
    return KeyRanks.of(List.of(all));
  }
}
