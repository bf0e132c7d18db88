package tap.internal.exec.shuffle;

import java.util.Arrays;

/**
 * A stable radix sort of records by their keys' bytes. It moves only an 8-byte slice of each key
 * and the record's address, and goes back to the records for the next slice only where slices tie.
 *
 * <p>It sorts from the front, as far as asked, so that records are still in the cache when they are
 * read.
 *
 * <p>No key is a prefix of another, so padding a short slice with zeros never makes different keys
 * tie, and keys that tie up to the end of one of them are equal.
 */
final class PrefixSort {
  private static final int SMALL = 24;
  private static final int MAX_BITS = 12;

  private final Arena arena;
  private long[] slices = {};
  private int[] addresses = {};
  private long[] movedSlices = {};
  private int[] movedAddresses = {};
  private final int[] counts = new int[(1 << MAX_BITS) + 1];
  private final RecordCursor record =
      new RecordCursor() {
        @Override
        public boolean next() {
          return false;
        }
      };
  // Ranges still to sort, as (from, to, depth of their slices), with the first on top.
  private int[] pending = new int[96];
  private int top;

  PrefixSort(Arena arena) {
    this.arena = arena;
  }

  /**
   * Starts on some addresses. {@code prefixes} holds each key's first slice, and is overwritten.
   */
  void start(long[] prefixes, int[] addresses, int count) {
    slices = prefixes;
    this.addresses = addresses;
    if (movedSlices.length < count) {
      movedSlices = new long[prefixes.length];
      movedAddresses = new int[prefixes.length];
    }
    top = 0;
    push(0, count, 0);
  }

  /** Puts the first so many addresses in their final order. */
  void settle(int count) {
    while (top > 0 && pending[top - 3] < count) {
      top -= 3;
      step(pending[top], pending[top + 1], pending[top + 2]);
    }
  }

  private void push(int from, int to, int depth) {
    if (to - from > 1) {
      if (top == pending.length) {
        pending = Arrays.copyOf(pending, top * 2);
      }
      pending[top++] = from;
      pending[top++] = to;
      pending[top++] = depth;
    }
  }

  private void step(int from, int to, int depth) {
    long differing = 0;
    for (int i = from + 1; i < to; i++) {
      differing |= slices[i] ^ slices[from];
    }
    if (differing == 0) {
      descend(from, to, depth);
    } else if (to - from <= SMALL) {
      insertionSort(from, to);
      descendIntoTies(from, to, depth);
    } else {
      distribute(from, to, depth, differing);
    }
  }

  private void descend(int from, int to, int depth) {
    int next = depth + 8;
    arena.prefetch(addresses, from, Math.min(to, from + 4 * SMALL));
    for (int i = from; i < to; i++) {
      record.parse(arena.page(addresses[i]), arena.offset(addresses[i]));
      if (record.keyLength() <= next) {
        return;
      }
      slices[i] = Bytes.prefix(record.bytes, record.from + next, record.keyLength() - next);
    }
    push(from, to, next);
  }

  private void insertionSort(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long slice = slices[i];
      int address = addresses[i];
      int j = i;
      for (; j > from && slices[j - 1] + Long.MIN_VALUE > slice + Long.MIN_VALUE; j--) {
        slices[j] = slices[j - 1];
        addresses[j] = addresses[j - 1];
      }
      slices[j] = slice;
      addresses[j] = address;
    }
  }

  private void descendIntoTies(int from, int to, int depth) {
    int end = to;
    for (int i = to - 1; i >= from; i--) {
      if (i == from || slices[i] != slices[i - 1]) {
        if (end - i > 1) {
          descend(i, end, depth);
        }
        end = i;
      }
    }
  }

  /** One counting pass on the highest bits in which the slices differ. */
  private void distribute(int from, int to, int depth, long differing) {
    int bits = Math.min(MAX_BITS, 33 - Integer.numberOfLeadingZeros(to - from));
    int shift = Math.max(0, 64 - Long.numberOfLeadingZeros(differing) - bits);
    int mask = (1 << bits) - 1;
    Arrays.fill(counts, 0, mask + 1, 0);
    for (int i = from; i < to; i++) {
      counts[(int) (slices[i] >>> shift) & mask]++;
    }
    int end = to;
    for (int digit = mask; digit >= 0; digit--) {
      int start = end - counts[digit];
      counts[digit] = start;
      push(start, end, depth);
      end = start;
    }
    for (int i = from; i < to; i++) {
      int place = counts[(int) (slices[i] >>> shift) & mask]++;
      movedSlices[place] = slices[i];
      movedAddresses[place] = addresses[i];
    }
    System.arraycopy(movedSlices, from, slices, from, to - from);
    System.arraycopy(movedAddresses, from, addresses, from, to - from);
  }
}
