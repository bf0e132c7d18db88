package tap.internal.exec.shuffle;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads, compares and hashes ranges of bytes, a word at a time. */
public final class Bytes {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;
  private static final long MIXER = 0xD6E8FEB86659FD93L;

  // For each length up to 15, the bits of its first word and of its second.
  private static final long[] LOW_MASKS = new long[16];
  private static final long[] HIGH_MASKS = new long[16];

  static {
    for (int length = 1; length < 16; length++) {
      LOW_MASKS[length] = -1L >>> (64 - 8 * Math.min(length, 8));
      HIGH_MASKS[length] = length > 8 ? LOW_MASKS[length - 8] : 0;
    }
  }

  private Bytes() {}

  /** The first 8 of up to 15 bytes, with no branch. A whole word must be readable. */
  public static long lowBytes(byte[] bytes, int from, int length) {
    return (long) LONGS.get(bytes, from) & LOW_MASKS[length];
  }

  /** The rest of up to 15 bytes, with no branch. Two whole words must be readable. */
  static long highBytes(byte[] bytes, int from, int length) {
    return (long) LONGS.get(bytes, from + 8) & HIGH_MASKS[length];
  }

  /** The bits of a first word that so many bytes, up to 15, take. */
  static long lowMask(int length) {
    return LOW_MASKS[length];
  }

  /** The bits of a second word that so many bytes, up to 15, take. */
  static long highMask(int length) {
    return HIGH_MASKS[length];
  }

  public static void putLong(byte[] bytes, int at, long value) {
    LONGS.set(bytes, at, value);
  }

  /** The same for the same bytes in every JVM. Partitions, and so part files, depend on it. */
  public static long hash(byte[] bytes, int from, int length) {
    long hash = GOLDEN * (length + 1);
    int done = 0;
    for (; length - done > 8; done += 8) {
      hash = mix(hash ^ (long) LONGS.get(bytes, from + done));
    }
    return mix(hash ^ word(bytes, from + done, length - done)) * GOLDEN;
  }

  static long mix(long value) {
    return Math.multiplyHigh(value, MIXER) ^ (value * MIXER);
  }

  /** Whether two ranges of one length hold the same bytes. */
  public static boolean equal(byte[] a, int aFrom, byte[] b, int bFrom, int length) {
    int done = 0;
    for (; length - done > 8; done += 8) {
      if ((long) LONGS.get(a, aFrom + done) != (long) LONGS.get(b, bFrom + done)) {
        return false;
      }
    }
    return word(a, aFrom + done, length - done) == word(b, bFrom + done, length - done);
  }

  /** The first 8 bytes, padded with zeros, as a number whose unsigned order is theirs. */
  static long prefix(byte[] bytes, int from, int length) {
    return Long.reverseBytes(word(bytes, from, Math.min(length, 8)));
  }

  /** Up to 8 bytes, the first lowest. */
  static long word(byte[] bytes, int from, int length) {
    if (length <= 0) {
      return 0;
    }
    if (from + 8 <= bytes.length) {
      return (long) LONGS.get(bytes, from) & (-1L >>> (64 - 8 * length));
    }
    long word = 0;
    for (int i = length - 1; i >= 0; i--) {
      word = word << 8 | (bytes[from + i] & 0xFF);
    }
    return word;
  }

  public static int getInt(byte[] bytes, int at) {
    return (int) INTS.get(bytes, at);
  }

  public static void putInt(byte[] bytes, int at, int value) {
    INTS.set(bytes, at, value);
  }
}
