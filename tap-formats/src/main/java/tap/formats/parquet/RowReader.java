package tap.formats.parquet;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.avro.AvroDatums;
import tap.type.RecordType;

/** The rows of the row groups that start in a byte range. */
final class RowReader<T> implements RecordReader<T> {
  private final String path;
  private final Footer footer;
  private final Iterator<BlockMetaData> groups;
  private final long start;
  private final long end;
  private final ReadContext context;
  private final int maxPageBytes;
  private final Assembler rows;
  private final AvroDatums.Decoder<T> decoder;
  private final RowBytes bytes;
  private final Encoder encoder;
  private final SeekableByteChannel channel;
  private final Supplier<String> where = this::position;
  private long row;
  private long leftInGroup;

  RowReader(
      InputFile file,
      Footer footer,
      long start,
      long end,
      RecordType<T> type,
      ReadContext context,
      ParquetOptions options)
      throws IOException {
    this.path = file.path();
    this.footer = footer;
    this.groups = footer.rowGroups().iterator();
    this.start = start;
    this.end = end;
    this.context = context;
    this.maxPageBytes = options.maxPageBytes();
    this.rows = Assemblers.of(path, footer, type);
    this.decoder = options.avro().decoder(path, rows.schema(), type);
    this.bytes = new RowBytes(options.avro().maxRecordBytes());
    this.encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
    this.channel = file.channel();
  }

  @Override
  public boolean next() throws IOException {
    while (assemble()) {
      if (decoder.decode(bytes.array, bytes.size, where, context)) {
        return true;
      }
    }
    return false;
  }

  private boolean assemble() throws IOException {
    try {
      if (leftInGroup == 0 && !nextGroup()) {
        return false;
      }
      row++;
      bytes.size = 0;
      rows.copy(encoder);
      if (--leftInGroup == 0) {
        for (Column column : rows.columns()) {
          column.checkFinished();
        }
      }
      return true;
    } catch (IOException | RuntimeException e) {
      throw explain(e);
    } catch (OutOfMemoryError e) {
      // The library sizes some arrays by numbers in the page.
      throw new FormatException(
          path,
          position(),
          "a row or page needs more memory than there is. If the file is not damaged, raise the heap",
          e);
    }
  }

  private FormatException explain(Exception failure) {
    Throwable root = failure;
    while (!(root instanceof FormatException) && root.getCause() != null) {
      root = root.getCause();
    }
    return root instanceof FormatException known
        ? new FormatException(path, position(), known.reason(), failure)
        : Footer.damaged(path, position(), "a page cannot be read", root);
  }

  private boolean nextGroup() throws IOException {
    while (groups.hasNext()) {
      BlockMetaData group = groups.next();
      if (group.getStartingPos() >= start && group.getStartingPos() < end) {
        open(group);
        return true;
      }
      row += group.getRowCount();
    }
    return false;
  }

  private void open(BlockMetaData group) throws IOException {
    Map<ColumnPath, ColumnChunkMetaData> chunks = new HashMap<>();
    group.getColumns().forEach(chunk -> chunks.put(chunk.getPath(), chunk));
    for (Column column : rows.columns()) {
      ColumnChunkMetaData chunk = chunks.get(ColumnPath.get(column.descriptor.getPath()));
      if (chunk == null) {
        throw new IOException("a row group lacks column " + column.name());
      }
      column.start(new Pages(channel, chunk, maxPageBytes), footer.createdBy());
    }
    leftInGroup = group.getRowCount();
  }

  @Override
  public T record() {
    return decoder.record();
  }

  @Override
  public String position() {
    return "row " + Math.max(row, 1);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /** One row. A few bytes of run-length encoding can claim billions of values, hence the limit. */
  private static final class RowBytes extends OutputStream {
    private final int limit;
    byte[] array = new byte[256];
    int size;

    RowBytes(int limit) {
      this.limit = limit;
    }

    @Override
    public void write(int value) throws FormatException {
      reserve(1);
      array[size++] = (byte) value;
    }

    @Override
    public void write(byte[] source, int offset, int length) throws FormatException {
      reserve(length);
      System.arraycopy(source, offset, array, size, length);
      size += length;
    }

    private void reserve(int more) throws FormatException {
      if (more > limit - size) {
        throw new FormatException(
            "a row is larger than the limit of "
                + limit
                + " bytes. Raise ParquetFormat.maxRecordBytes");
      }
      if (more > array.length - size) {
        array =
            Arrays.copyOf(array, (int) Math.min(limit, Math.max(size + more, 2L * array.length)));
      }
    }
  }
}
