package tap.formats.internal.parquet;

import tap.internal.codec.ByteSink;

/** Writes what a {@link RunDecoder} reads. */
final class RunEncoder {
  private static final int GROUP = 8;

  /** A shorter run of one value is packed, since it would cost two headers. */
  private static final int SHORTEST_RUN = 16;

  private RunEncoder() {}

  static void write(int[] values, int count, int bits, ByteSink out) {
    int packedFrom = 0;
    int at = 0;
    while (at < count) {
      int end = at + 1;
      while (end < count && values[end] == values[at]) {
        end++;
      }
      if (end - at < SHORTEST_RUN && end < count) {
        at += GROUP;
        continue;
      }
      pack(values, packedFrom, at, bits, out);
      out.writeVarInt((end - at) << 1);
      for (int shift = 0; shift < bits; shift += 8) {
        out.writeByte(values[at] >> shift);
      }
      packedFrom = end;
      at = end;
    }
    pack(values, packedFrom, count, bits, out);
  }

  /** Writes the runs after the number of their bytes, as a page's levels are stored. */
  static void writeWithLength(int[] values, int count, int bits, ByteSink out) {
    int start = out.size();
    PlainValues.writeNumber(0, Integer.BYTES, out);
    write(values, count, bits, out);
    Footer.littleEndian(out.array()).putInt(start, out.size() - start - Integer.BYTES);
  }

  private static void pack(int[] values, int from, int to, int bits, ByteSink out) {
    if (from < to) {
      int groups = (to - from + GROUP - 1) / GROUP;
      out.writeVarInt(groups << 1 | 1);
      packBits(values, from, to, groups * GROUP, bits, out);
    }
  }

  /** Packs values, lowest bit first, and then zeros until there are {@code padded} of them. */
  static void packBits(int[] values, int from, int to, int padded, int bits, ByteSink out) {
    long pending = 0;
    int pendingBits = 0;
    for (int i = from; i < from + padded; i++) {
      pending |= (i < to ? values[i] : 0L) << pendingBits;
      for (pendingBits += bits; pendingBits >= 8; pendingBits -= 8) {
        out.writeByte((int) pending);
        pending >>>= 8;
      }
    }
  }
}
