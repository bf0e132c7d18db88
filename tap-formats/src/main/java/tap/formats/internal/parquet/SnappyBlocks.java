package tap.formats.internal.parquet;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Snappy's block format, in plain Java. It is Parquet's usual codec, and the libraries for it use
 * native code or {@code Unsafe}, of which Java 24 and later warn on every run.
 *
 * <pre>
 * block    varint: the expanded size; then elements, each told by the low two bits of its tag
 * 00       literal: length - 1 in the tag's high six bits or, if they are 60 to 63, in 1 to 4 bytes
 * 01       copy: length - 4 in bits 2 to 4; the offset's high bits in 5 to 7, its low byte next
 * 10, 11   copy: length - 1 in the high six bits; the offset in 2 or 4 little-endian bytes
 * </pre>
 */
final class SnappyBlocks {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int FARTHEST = 0xFFFF;
  private static final int MOST_HASH_BITS = 14;

  private SnappyBlocks() {}

  /**
   * Expands a block that must give exactly {@code size} bytes, into {@code out} from {@code start}
   * on.
   */
  static void expand(byte[] in, int from, int length, byte[] out, int start, int size)
      throws IOException {
    int inEnd = from + length;
    int outEnd = start + size;
    int read = from;
    long declared = 0;
    for (int shift = 0; shift == 0 || in[read - 1] < 0; shift += 7) {
      require(read < inEnd && shift < 35);
      declared |= (in[read++] & 0x7FL) << shift;
    }
    require(declared == size);
    int written = start;
    while (read < inEnd) {
      int tag = in[read++] & 0xFF;
      int kind = tag & 3;
      int count = (tag >>> 2) + 1;
      if (kind == 0) {
        if (count > 60) {
          int bytes = count - 60;
          count = number(in, read, bytes, inEnd) + 1;
          read += bytes;
        }
        require(count > 0 && count <= inEnd - read && count <= outEnd - written);
        if (count <= 16 && inEnd - read >= 16 && outEnd - written >= 16) {
          copy16(in, read, out, written);
        } else {
          System.arraycopy(in, read, out, written, count);
        }
        read += count;
      } else {
        int bytes = kind == 3 ? 4 : kind;
        int offset = number(in, read, bytes, inEnd);
        read += bytes;
        if (kind == 1) {
          count = ((tag >>> 2) & 7) + 4;
          offset |= (tag >>> 5) << 8;
        }
        require(offset > 0 && offset <= written - start && count <= outEnd - written);
        repeat(out, written, offset, count, outEnd);
      }
      written += count;
    }
    require(written == outEnd);
  }

  /** Copies earlier output, which may overlap what is being written. */
  private static void repeat(byte[] out, int at, int offset, int count, int end) {
    if (count <= 16 && offset >= 8 && end - at >= 16) {
      copy16(out, at - offset, out, at);
    } else if (offset >= count) {
      System.arraycopy(out, at - offset, out, at, count);
    } else {
      for (int i = at; i < at + count; i++) {
        out[i] = out[i - offset];
      }
    }
  }

  /**
   * Most elements are short, and two moves are quicker than a call. Later ones overwrite the
   * excess.
   */
  private static void copy16(byte[] source, int from, byte[] target, int to) {
    LONGS.set(target, to, (long) LONGS.get(source, from));
    LONGS.set(target, to + 8, (long) LONGS.get(source, from + 8));
  }

  private static int number(byte[] in, int at, int bytes, int end) throws IOException {
    if (end - at >= 4) {
      return (int) INTS.get(in, at) & (-1 >>> (32 - 8 * bytes));
    }
    require(bytes <= end - at);
    int number = 0;
    for (int i = 0; i < bytes; i++) {
      number |= (in[at + i] & 0xFF) << (8 * i);
    }
    return number;
  }

  private static void require(boolean sound) throws IOException {
    if (!sound) {
      throw new IOException("a page is not valid Snappy data of the size that its header gives");
    }
  }

  /** Compresses greedily, by looking each four bytes up in a table of where they were last seen. */
  static byte[] compress(byte[] in) {
    byte[] out = new byte[32 + in.length + in.length / 6];
    int written = 0;
    int size = in.length;
    for (; size >= 0x80; size >>>= 7) {
      out[written++] = (byte) (size | 0x80);
    }
    out[written++] = (byte) size;
    int bits = Math.min(MOST_HASH_BITS, 32 - Integer.numberOfLeadingZeros(in.length | 1));
    int[] seen = new int[1 << bits];
    int pending = 0;
    int misses = 0;
    for (int at = 1; at <= in.length - 4; ) {
      int word = (int) INTS.get(in, at);
      int slot = (word * 0x9E3779B1) >>> (32 - bits);
      int earlier = seen[slot];
      seen[slot] = at;
      if (at - earlier > FARTHEST || (int) INTS.get(in, earlier) != word) {
        at += 1 + (misses++ >>> 5); // Data that does not compress is passed over ever faster.
        continue;
      }
      int count = matching(in, earlier, at);
      written = literal(in, pending, at - pending, out, written);
      written = copy(at - earlier, count, out, written);
      at += count;
      pending = at;
      misses = 0;
    }
    return Arrays.copyOf(out, literal(in, pending, in.length - pending, out, written));
  }

  private static int matching(byte[] in, int earlier, int at) {
    int count = 4;
    for (; at + count <= in.length - 8; count += 8) {
      long difference = (long) LONGS.get(in, earlier + count) ^ (long) LONGS.get(in, at + count);
      if (difference != 0) {
        return count + Long.numberOfTrailingZeros(difference) / 8;
      }
    }
    while (at + count < in.length && in[earlier + count] == in[at + count]) {
      count++;
    }
    return count;
  }

  private static int literal(byte[] in, int from, int count, byte[] out, int start) {
    int at = start;
    if (count > 60) {
      int bytes = (39 - Integer.numberOfLeadingZeros(count - 1)) / 8;
      out[at++] = (byte) ((59 + bytes) << 2);
      INTS.set(out, at, count - 1);
      at += bytes;
    } else if (count > 0) {
      out[at++] = (byte) ((count - 1) << 2);
    }
    System.arraycopy(in, from, out, at, count);
    return at + count;
  }

  private static int copy(int offset, int total, byte[] out, int start) {
    int at = start;
    for (int left = total; left > 0; ) {
      int count = Math.min(left, 64);
      if (count >= 4 && count < 12 && offset < 2048) {
        out[at++] = (byte) (1 | ((count - 4) << 2) | ((offset >>> 8) << 5));
        out[at++] = (byte) offset;
      } else {
        out[at++] = (byte) (2 | ((count - 1) << 2));
        out[at++] = (byte) offset;
        out[at++] = (byte) (offset >>> 8);
      }
      left -= count;
    }
    return at;
  }
}
