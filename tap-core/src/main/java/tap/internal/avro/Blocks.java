package tap.internal.avro;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import tap.format.FormatException;
import tap.format.InputFile;

/**
 * The blocks that start in a byte range of a file. A block is a count of records, a length, that
 * many bytes, and the file's sync marker.
 */
final class Blocks implements Closeable {
  private static final int BUFFER = 1 << 13;

  private final InputFile file;
  private final FileHeader header;
  private final Cursor in;
  private final long first;
  private final long end;
  private final int maxBytes;
  private final byte[] marker = new byte[FileHeader.MARKER_BYTES];

  long start;
  long count;
  byte[] bytes = {};
  int length;

  private Blocks(InputFile file, FileHeader header, Cursor in, long end, int maxBytes) {
    this.file = file;
    this.header = header;
    this.in = in;
    this.first = in.position();
    this.end = end;
    this.maxBytes = maxBytes;
  }

  static Blocks open(InputFile file, long start, long end, int maxBytes) throws IOException {
    Cursor in = new Cursor(file, 0, BUFFER);
    try {
      FileHeader header = FileHeader.read(in);
      if (start > header.length) {
        in.close();
        in = new Cursor(file, BlockSearch.firstAt(file, header, start), BUFFER);
      }
      return new Blocks(file, header, in, end, maxBytes);
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
  }

  FileHeader header() {
    return header;
  }

  /** Reads the next block as it is stored; false after the range's last. */
  boolean next() throws IOException {
    start = in.position();
    if (start >= end) {
      checkHandOver();
      return false;
    }
    if (in.atEnd()) {
      return false;
    }
    count = in.readLong();
    long size = in.readLong();
    if (count < 0 || size < 0) {
      throw in.damaged(start, "a block has a negative length");
    }
    if (size > maxBytes) {
      throw tooLarge();
    }
    length = (int) size;
    if (length > Math.max(bytes.length, 1 << 22)) {
      bytes = in.read(length);
    } else {
      bytes = length > bytes.length ? new byte[length + length / 8] : bytes;
      in.read(bytes, length);
    }
    in.read(marker, marker.length);
    if (!Arrays.equals(marker, header.marker)) {
      throw in.damaged(start, "a block does not end in the file's sync marker");
    }
    return true;
  }

  /** The next range must start where this one ends, or records would be lost or invented. */
  private void checkHandOver() throws IOException {
    if (first < end && BlockSearch.firstAt(file, header, end) != start) {
      throw new FormatException(
          file.path(),
          "byte " + end,
          "a record holds megabytes of Avro blocks with this file's own sync marker, so the file cannot be split. Write it with a codec");
    }
  }

  /** Replaces the stored bytes with the records' bytes. */
  void expand() throws IOException {
    if (header.codec == BlockCodec.NULL) {
      return;
    }
    byte[] expanded;
    try {
      expanded = Decompression.expand(header.codec, bytes, length, maxBytes);
    } catch (IOException | RuntimeException e) {
      throw damaged(
          "a block cannot be decompressed with "
              + header.codec.label()
              + " ("
              + e.getMessage()
              + ")");
    }
    if (expanded == null) {
      throw tooLarge();
    }
    bytes = expanded;
    length = expanded.length;
  }

  FormatException damaged(String why) {
    return in.damaged(start, why);
  }

  private FormatException tooLarge() {
    return new FormatException(
        file.path(),
        "byte " + start,
        "an Avro block is larger than the limit of "
            + maxBytes
            + " bytes, or than this heap can hold. If the file is not damaged, raise AvroFormat.maxRecordBytes and the heap");
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
