package tap.cassandra;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys that come with two values, among any number of pairs of hashes, in bounded memory.
 * Keys that find no room in the table go to files by some of their bits, and each file is then
 * checked in the same way.
 */
final class KeyLedger implements Closeable {
  private static final int FILE_BITS = 6;
  private static final int MAX_CONFLICTS = 1000;

  private final Path scratch;
  private final Set<Long> conflicts = new HashSet<>();

  /** Open addressing: a key, then its value. A key of 0 marks a free slot. */
  private final long[] slots;

  private Overflow overflow = new Overflow(0);
  private int used;

  /** Holds about {@code capacity} keys in memory, in 32 bytes each. */
  KeyLedger(int capacity, Path scratch) {
    this.scratch = scratch;
    slots = new long[Integer.highestOneBit(Math.max(2, capacity) * 2 - 1) * 4];
  }

  /** The key must not be 0. */
  void add(long key, long value) throws IOException {
    int mask = slots.length - 1;
    int at = (int) key * 2 & mask;
    while (slots[at] != 0 && slots[at] != key) {
      at = (at + 2) & mask;
    }
    if (slots[at] == key) {
      if (slots[at + 1] != value && conflicts.size() < MAX_CONFLICTS) {
        conflicts.add(key);
      }
    } else if (used < slots.length / 4) {
      slots[at] = key;
      slots[at + 1] = value;
      used++;
    } else {
      overflow.add(key, value);
    }
  }

  /** Ends adding, and gives up to 1,000 of the keys whose values differ. */
  Set<Long> conflicts() throws IOException {
    Overflow spilled = overflow;
    spilled.close();
    for (int i = 0; i < spilled.counts.length; i++) {
      Path file = spilled.files[i];
      if (file != null) {
        Arrays.fill(slots, 0);
        used = 0;
        overflow = new Overflow(spilled.depth + 1);
        try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
          for (long n = 0; n < spilled.counts[i]; n++) {
            add(in.readLong(), in.readLong());
          }
        }
        Files.delete(file);
        conflicts();
      }
    }
    return conflicts;
  }

  @Override
  public void close() throws IOException {
    overflow.close();
  }

  private final class Overflow {
    final int depth;
    final @Nullable Path[] files = new Path[1 << FILE_BITS];
    final long[] counts = new long[files.length];
    private final @Nullable DataOutputStream[] streams = new DataOutputStream[files.length];

    Overflow(int depth) {
      this.depth = depth;
    }

    void add(long key, long value) throws IOException {
      int i = (int) (Long.rotateLeft(key, FILE_BITS * depth) >>> (Long.SIZE - FILE_BITS));
      DataOutputStream out = streams[i];
      if (out == null) {
        Path file = Files.createTempFile(scratch, "keys", "");
        files[i] = file;
        out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
        streams[i] = out;
      }
      out.writeLong(key);
      out.writeLong(value);
      counts[i]++;
    }

    void close() throws IOException {
      for (int i = 0; i < streams.length; i++) {
        DataOutputStream out = streams[i];
        streams[i] = null;
        if (out != null) {
          out.close();
        }
      }
    }
  }
}
