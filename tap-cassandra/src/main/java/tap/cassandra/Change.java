package tap.cassandra;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One record, encoded: a row to write or to delete.
 *
 * @param cells those of the primary key first, in its order; a deletion has no others
 * @param time in microseconds, or {@link #NOW}
 */
record Change(@Nullable ByteBuffer[] cells, boolean deletes, long time) {
  static final long NOW = -1;

  int bytes() {
    int bytes = 0;
    for (ByteBuffer cell : cells) {
      bytes += cell == null ? 0 : cell.remaining();
    }
    return bytes;
  }
}
