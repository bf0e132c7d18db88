package tap.internal.exec.shuffle;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/** A fixed number of longs, all 0 at first: in an array if the budget allows, else in a file. */
final class Longs {
  private static final int MOST_IN_ARRAY = 1 << 30;
  private static final int SHIFT = 24;
  private static final int PER_MAPPING = 1 << SHIFT;

  private final long @Nullable [] array;
  private final LongBuffer[] mappings;

  Longs(long count, MemoryBudget.Grant memory, SpillFile file) throws IOException {
    boolean fits = count <= MOST_IN_ARRAY && memory.tryGrow(count * Long.BYTES);
    array = fits ? new long[(int) count] : null;
    mappings = new LongBuffer[fits ? 0 : (int) ((count - 1) >>> SHIFT) + 1];
    for (int i = 0; i < mappings.length; i++) {
      int length = (int) Math.min(PER_MAPPING, count - ((long) i << SHIFT));
      mappings[i] = file.map(length * Long.BYTES).order(ByteOrder.nativeOrder()).asLongBuffer();
    }
  }

  long get(long index) {
    return array != null
        ? array[(int) index]
        : mappings[(int) (index >>> SHIFT)].get((int) index & (PER_MAPPING - 1));
  }

  void set(long index, long value) {
    if (array != null) {
      array[(int) index] = value;
    } else {
      mappings[(int) (index >>> SHIFT)].put((int) index & (PER_MAPPING - 1), value);
    }
  }

  /**
   * Loads the longs at some indexes, and those {@code further} on, into the cache. The loop is so
   * short that the processor overlaps many misses. It overwrites the indexes to keep its loads
   * alive.
   */
  void prefetch(long[] indexes, int further) {
    long[] all = array;
    for (int i = 0; all != null && i < indexes.length; i++) {
      int index = (int) indexes[i];
      indexes[i] = all[index] + all[index + further];
    }
  }
}
