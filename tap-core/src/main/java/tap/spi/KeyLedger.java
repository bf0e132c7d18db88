package tap.spi;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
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
 *
 * <p>A sink that upserts uses it to refuse rows whose outcome would depend on their order.
 */
public final class KeyLedger implements Closeable {
  private static final int FILE_BITS = 6;
  private static final int KEYS_IN_MEMORY = 1 << 18;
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

  /** A ledger for about so many keys, which puts its files in a folder. */
  public static KeyLedger forKeys(long count, Path scratch) {
    return new KeyLedger((int) Math.min(KEYS_IN_MEMORY, count), scratch);
  }

  /** Adds a word to a hash, by a step of SplitMix64. */
  public static long mix(long hash, long word) {
    long z = (hash ^ word) + 0x9E3779B97F4A7C15L;
    z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
    z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
    return z ^ (z >>> 31);
  }

  /** Adds a buffer's remaining bytes, or null, to a hash. The buffer's position stays. */
  public static long mix(long hash, @Nullable ByteBuffer bytes) {
    if (bytes == null) {
      return mix(hash, -1);
    }
    long mixed = mix(hash, bytes.remaining());
    int at = bytes.position();
    for (; at + Long.BYTES <= bytes.limit(); at += Long.BYTES) {
      mixed = mix(mixed, bytes.getLong(at));
    }
    long rest = 0;
    for (; at < bytes.limit(); at++) {
      rest = rest << 8 | (bytes.get(at) & 0xFF);
    }
    return mix(mixed, rest);
  }

  /** Notes the hashes of a row's key and of its other values. The key's must not be 0. */
  public void add(long key, long value) throws IOException {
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
  public Set<Long> conflicts() throws IOException {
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
