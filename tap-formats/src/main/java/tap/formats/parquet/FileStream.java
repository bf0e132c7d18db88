package tap.formats.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The stream that the library writes to. The library lists each column's encodings in the order of
 * their identity hashes, so the footer is held back and sorted: equal rows then give equal bytes.
 */
final class FileStream extends PositionOutputStream implements OutputFile {
  private final OutputStream file;
  private OutputStream target;
  private @Nullable ByteArrayOutputStream held;
  private long position;

  FileStream(OutputStream file) {
    this.file = file;
    this.target = file;
  }

  /** Called once the last row group is written. */
  void holdBackTheRest() {
    held = new ByteArrayOutputStream();
    target = held;
  }

  @Override
  public void close() throws IOException {
    ByteArrayOutputStream rest = held;
    held = null;
    try (file) {
      if (rest != null) {
        writeSorted(rest.toByteArray());
      }
    }
  }

  private void writeSorted(byte[] rest) throws IOException {
    int end = rest.length - Footer.TAIL;
    int length = ByteBuffer.wrap(rest).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
    FileMetaData footer =
        Util.readFileMetaData(new ByteArrayInputStream(rest, end - length, length));
    for (RowGroup group : footer.getRow_groups()) {
      for (ColumnChunk chunk : group.getColumns()) {
        ColumnMetaData column = chunk.getMeta_data();
        Collections.sort(column.getEncodings());
        if (column.isSetEncoding_stats()) {
          Collections.sort(column.getEncoding_stats());
        }
      }
    }
    file.write(rest, 0, end - length);
    ByteArrayOutputStream sorted = new ByteArrayOutputStream(length);
    Util.writeFileMetaData(footer, sorted);
    sorted.writeTo(file);
    file.write(
        ByteBuffer.allocate(Footer.TAIL)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(sorted.size())
            .put(Footer.MAGIC.getBytes(UTF_8))
            .array());
  }

  @Override
  public void write(int value) throws IOException {
    target.write(value);
    position++;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    target.write(bytes, offset, length);
    position += length;
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public PositionOutputStream create(long blockSizeHint) {
    return this;
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSizeHint) {
    return this;
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }
}
