package tap.internal.avro;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import tap.format.FormatException;
import tap.format.InputFile;

/**
 * Finds where a split starts. The next sync marker usually tells, but a record may hold the
 * marker's bytes; so a find counts only if blocks follow it, and otherwise the file's blocks are
 * walked from the start.
 */
final class BlockSearch {
  private static final int BUFFER = 1 << 13;
  private static final long PROOF_BYTES = 4 << 20;

  private BlockSearch() {}

  /** The position of the first block that starts at or after an offset, or else the file's end. */
  static long firstAt(InputFile file, FileHeader header, long offset) throws IOException {
    long candidate = afterMarker(file, header, offset);
    try {
      walk(file, header, candidate, candidate + PROOF_BYTES);
      return candidate;
    } catch (FormatException notABlock) {
      return walk(file, header, header.length, offset);
    }
  }

  private static long afterMarker(InputFile file, FileHeader header, long offset)
      throws IOException {
    ByteBuffer marker = ByteBuffer.wrap(header.marker);
    long wantedHigh = marker.getLong();
    long wantedLow = marker.getLong();
    long position = Math.min(offset - FileHeader.MARKER_BYTES, file.size());
    long high = 0;
    long low = 0;
    byte[] buffer = new byte[BUFFER];
    try (InputStream in = file.open(position)) {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        for (int i = 0; i < count; i++) {
          high = high << 8 | low >>> 56;
          low = low << 8 | (buffer[i] & 0xFF);
          if (++position >= offset && low == wantedLow && high == wantedHigh) {
            return position;
          }
        }
      }
    }
    return position;
  }

  /** Steps from block to block, and returns the first position at or after the goal. */
  private static long walk(InputFile file, FileHeader header, long from, long goal)
      throws IOException {
    try (Cursor in = new Cursor(file, from, 64)) {
      while (in.position() < goal && !in.atEnd()) {
        long start = in.position();
        long count = in.readLong();
        long length = in.readLong();
        if (count < 0 || length < 0) {
          throw in.damaged(start, "a block has a negative length");
        }
        in.skip(Math.min(length, file.size() - in.position()));
        if (!Arrays.equals(in.read(FileHeader.MARKER_BYTES), header.marker)) {
          throw in.damaged(start, "a block does not end in the file's sync marker");
        }
      }
      return in.position();
    }
  }
}
