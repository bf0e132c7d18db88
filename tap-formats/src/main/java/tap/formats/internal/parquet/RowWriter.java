package tap.formats.internal.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tap.format.FormatException;
import tap.format.RecordWriter;
import tap.internal.codec.ByteSink;
import tap.type.RecordType;
import tap.type.TypeException;

/** Writes a file, and holds one row group of it in memory. */
public final class RowWriter<T> implements RecordWriter<T> {
  /** So that rows which compress to almost nothing can still be split and skipped. */
  private static final int GROUP_ROWS = 1 << 20;

  private final OutputStream out;
  private final FieldWriters fields;
  private final int rowGroupBytes;
  private final List<ThriftWriter> groups = new ArrayList<>();
  private long position;
  private long rows;
  private int rowsInGroup;

  /** Set while a row is in some columns but not in all. */
  private boolean torn;

  /** Starts a file. */
  public RowWriter(OutputStream out, RecordType<T> type, ParquetOptions options)
      throws IOException {
    this.out = out;
    this.rowGroupBytes = options.rowGroupBytes();
    try {
      this.fields = new FieldWriters(type, options);
    } catch (TypeException e) {
      throw new FormatException("", "", "Parquet cannot hold " + type + ": " + e.getMessage(), e);
    }
    append(Footer.MAGIC.getBytes(ISO_8859_1));
  }

  /** The dotted names of a type's fields that hold decimals or timestamps. */
  public static Set<String> tunableFields(RecordType<?> type, ParquetOptions options) {
    return new FieldWriters(type, options).tunableFields();
  }

  @Override
  public void write(T record) throws IOException {
    if (torn) {
      throw new IOException("the Parquet file cannot go on after a record that it refused");
    }
    torn = true;
    fields.rowSize.startRow();
    try {
      fields.row.write(record, 0);
    } catch (TypeException | ClassCastException e) {
      throw new FormatException("", "", String.valueOf(e.getMessage()), e);
    }
    torn = false;
    long bytes = 0;
    for (ChunkWriter column : fields.columns) {
      bytes += column.bytes();
    }
    if (++rowsInGroup == GROUP_ROWS || bytes >= rowGroupBytes) {
      endGroup();
    }
  }

  private void endGroup() throws IOException {
    long start = position;
    long expandedBytes = 0;
    List<ThriftWriter> chunks = new ArrayList<>();
    for (ChunkWriter column : fields.columns) {
      ChunkWriter.Finished chunk = column.finish(position);
      for (byte[] part : chunk.parts()) {
        append(part);
      }
      expandedBytes += chunk.expandedBytes();
      chunks.add(chunk.description());
    }
    groups.add(
        new ThriftWriter()
            .structs(1, chunks)
            .number(2, expandedBytes)
            .number(3, rowsInGroup)
            .number(5, start)
            .number(6, position - start));
    rows += rowsInGroup;
    rowsInGroup = 0;
  }

  private void append(byte[] bytes) throws IOException {
    out.write(bytes);
    position += bytes.length;
  }

  /** After a record that was refused, the file gets no footer, so nothing takes it for whole. */
  @Override
  public void close() throws IOException {
    try (out) {
      if (!torn) {
        torn = true;
        if (rowsInGroup > 0) {
          endGroup();
        }
        writeFooter();
      }
    }
  }

  private void writeFooter() throws IOException {
    List<ThriftWriter> metadata = new ArrayList<>();
    for (Map.Entry<String, String> hint : fields.hints.entrySet()) {
      metadata.add(new ThriftWriter().text(1, hint.getKey()).text(2, hint.getValue()));
    }
    ThriftWriter orderOfItsType = new ThriftWriter().struct(1, new ThriftWriter());
    ByteSink footer = new ByteSink(1 << 10);
    new ThriftWriter()
        .integer(1, 1)
        .structs(2, fields.elements)
        .number(3, rows)
        .structs(4, groups)
        .structs(5, metadata)
        .text(6, "tap version 1.0.0 (build parquet-writer)")
        .structs(7, Collections.nCopies(fields.columns.size(), orderOfItsType))
        .appendTo(footer);
    append(tail(Footer.checksum(footer.array(), 0, footer.size()), Footer.SEAL));
    append(footer.toByteArray());
    append(tail(footer.size(), Footer.MAGIC));
  }

  private static byte[] tail(int number, String letters) {
    return Footer.littleEndian(new byte[8])
        .putInt(number)
        .put(letters.getBytes(ISO_8859_1))
        .array();
  }
}
