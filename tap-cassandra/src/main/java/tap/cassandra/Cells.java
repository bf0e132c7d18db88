package tap.cassandra;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The protocol's layout of compound values. A tuple or user-defined type is its parts, each a
 * 4-byte length (-1 for null) and that many bytes. A collection has a 4-byte count before them.
 */
final class Cells {
  private Cells() {}

  static ByteBuffer tuple(List<@Nullable ByteBuffer> parts) {
    return fill(ByteBuffer.allocate(size(parts)), parts);
  }

  static ByteBuffer collection(int count, List<@Nullable ByteBuffer> parts) {
    return fill(ByteBuffer.allocate(Integer.BYTES + size(parts)).putInt(count), parts);
  }

  /** The parts of a tuple, or of a collection. A map's are its keys and values in turn. */
  static List<@Nullable ByteBuffer> parts(ByteBuffer bytes, boolean counted) {
    List<@Nullable ByteBuffer> parts = new ArrayList<>();
    int at = bytes.position() + (counted ? Integer.BYTES : 0);
    while (at < bytes.limit()) {
      int length = bytes.getInt(at);
      at += Integer.BYTES;
      parts.add(length < 0 ? null : bytes.slice(at, length));
      at += Math.max(0, length);
    }
    return parts;
  }

  private static int size(List<@Nullable ByteBuffer> parts) {
    int size = 0;
    for (ByteBuffer part : parts) {
      size += Integer.BYTES + (part == null ? 0 : part.remaining());
    }
    return size;
  }

  private static ByteBuffer fill(ByteBuffer out, List<@Nullable ByteBuffer> parts) {
    for (ByteBuffer part : parts) {
      if (part == null) {
        out.putInt(-1);
      } else {
        out.putInt(part.remaining()).put(part.duplicate());
      }
    }
    return out.flip();
  }
}
