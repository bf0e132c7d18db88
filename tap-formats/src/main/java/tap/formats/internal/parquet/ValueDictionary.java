package tap.formats.internal.parquet;

import java.util.Arrays;
import tap.internal.codec.ByteSink;

/** Numbers the distinct values of a chunk, which it keeps in the plain encoding. */
final class ValueDictionary {
  final ByteSink entries = new ByteSink(64);

  /** Where each entry starts, and where the last one ends. */
  private int[] starts = new int[9];

  /** For each used slot, an entry's hash above one more than its number. */
  private long[] slots = new long[16];

  private int size;

  int size() {
    return size;
  }

  /** The number of the value with these bytes, which is added if it is new. */
  int numberOf(byte[] bytes, int from, int to) {
    int hash = 0;
    for (int i = from; i < to; i++) {
      hash = 257 * hash + bytes[i];
    }
    hash *= 0x9E3779B9;
    int slot = home(hash);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      int number = (int) slots[slot] - 1;
      if ((int) (slots[slot] >> 32) == hash
          && Arrays.equals(entries.array(), starts[number], starts[number + 1], bytes, from, to)) {
        return number;
      }
    }
    entries.write(bytes, from, to - from);
    starts[++size] = entries.size();
    slots[slot] = (long) hash << 32 | size;
    if (2 * size == slots.length) {
      grow();
    }
    return size - 1;
  }

  private int home(int hash) {
    return hash >>> Integer.numberOfLeadingZeros(slots.length - 1);
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    starts = Arrays.copyOf(starts, old.length + 1);
    for (long entry : old) {
      if (entry != 0) {
        int slot = home((int) (entry >> 32));
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
      }
    }
  }
}
