package tap.formats.internal.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Objects;
import tap.format.FormatException;
import tap.format.InputFile;

/**
 * The pages of one column, read one at a time so that a row group need not fit in memory. The
 * buffers serve page after page.
 */
final class PageReader {
  /** So many bytes may be read past the end of a page, which lets numbers be unpacked by words. */
  static final int PADDING = 8;

  private static final int READ_BYTES = 1 << 20;
  private static final int HEADER_BYTES = 256;

  private final ReadAhead file;
  private final LeafColumn column;
  private final int maxPageBytes;
  private int codec;
  private long chunkEnd;

  /** Bytes of the file, from {@code bufferStart} on. */
  private byte[] buffer = {};

  private long bufferStart;
  private int buffered;
  private long position;
  private long nextHeader;
  private byte[] page = {};

  PageReader(InputFile file, LeafColumn column, int maxPageBytes) {
    this.file = new ReadAhead(file);
    this.column = column;
    this.maxPageBytes = maxPageBytes;
  }

  void start(Footer.Chunk chunk) {
    codec = chunk.codec();
    nextHeader = chunk.start();
    chunkEnd = chunk.start() + chunk.bytes();
    file.expect(nextHeader, chunkEnd + HEADER_BYTES);
  }

  /** Moves to the next page, whether or not the last one's content was asked for. */
  ThriftStruct nextHeader() throws IOException {
    position = nextHeader;
    for (int wanted = HEADER_BYTES; ; wanted *= 4) {
      int count = fill(wanted);
      ByteBuffer in = ByteBuffer.wrap(buffer, offset(), count);
      try {
        ThriftStruct header = ThriftStruct.read(in);
        position = bufferStart + in.position();
        checkSize(header.integer(2));
        nextHeader = position + checkSize(header.integer(3));
        return header;
      } catch (BufferUnderflowException e) {
        if (count < wanted || wanted > maxPageBytes / 4) {
          throw new EOFException("the header of a page has no end");
        }
      }
    }
  }

  /** The size, if a page may have it. */
  int checkSize(long size) throws IOException {
    if (size < 0) {
      throw new IOException("a page claims " + size + " bytes");
    } else if (size > maxPageBytes) {
      throw new FormatException(
          "a page of column "
              + column.name()
              + " claims "
              + size
              + " bytes. If the file is not damaged, raise ParquetFormat.maxRecordBytes");
    }
    return (int) size;
  }

  /**
   * The content of the current page, valid until the next call.
   *
   * @param plainBytes how many of its first bytes are not compressed
   */
  ByteBuffer content(ThriftStruct header, int plainBytes) throws IOException {
    int length = header.integer(3);
    int size = header.integer(2);
    if (fill(length) < length) {
      throw new EOFException("a page runs past the end of the file");
    }
    int from = offset();
    if (header.has(4) && Footer.checksum(buffer, from, length) != header.integer(4)) {
      throw new IOException("the checksum of a page is wrong");
    }
    Objects.checkFromIndexSize(0, plainBytes, Math.min(length, size));
    if (page.length < size + PADDING) {
      page = new byte[size + PADDING + Math.min(size / 8, 1 << 16)];
    }
    System.arraycopy(buffer, from, page, 0, plainBytes);
    PageCodecs.expand(
        codec, buffer, from + plainBytes, length - plainBytes, page, plainBytes, size - plainBytes);
    return Footer.littleEndian(page).limit(size);
  }

  private int offset() {
    return (int) (position - bufferStart);
  }

  /** Buffers the next bytes, and gives how many of the wanted ones the file has. */
  private int fill(int wanted) throws IOException {
    long held = position < bufferStart ? 0 : bufferStart + buffered - position;
    if (held >= wanted) {
      return wanted;
    }
    int kept = (int) Math.max(held, 0);
    int size = (int) Math.max(wanted, Math.min(READ_BYTES, chunkEnd - position + HEADER_BYTES));
    byte[] target = buffer.length < size ? new byte[size + Math.min(size / 8, 1 << 16)] : buffer;
    if (kept > 0) {
      System.arraycopy(buffer, offset(), target, 0, kept);
    }
    buffer = target;
    bufferStart = position;
    try {
      buffered = kept + file.read(position + kept, buffer, kept, size - kept);
    } catch (IOException e) {
      throw new UncheckedIOException(e); // The storage has failed, and the file may be sound.
    }
    return Math.min(buffered, wanted);
  }
}
