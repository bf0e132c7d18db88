package tap.formats.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.RecordConsumer;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.RecordWriter;
import tap.format.avro.AvroDatums;
import tap.type.RecordType;
import tap.type.TypeException;

/** Writes a file through the library's writer, with none of Hadoop loaded. */
final class RowWriter<T> implements RecordWriter<T> {
  /** How much memory the records may take that are held until the units of timestamps are known. */
  private static final int REHEARSED_BYTES = 4 << 20;

  private static final int ARRAY_OVERHEAD = 24;

  private final FileStream file;
  private final Schema schema;
  private final ParquetOptions options;
  private final AvroDatums.Encoder<T> encoder;
  private final Timestamps timestamps;
  private final Support rehearsal;
  private List<byte[]> held = new ArrayList<>();
  private long heldBytes;
  private @Nullable ParquetWriter<byte[]> writer;

  RowWriter(OutputStream out, RecordType<T> type, ParquetOptions options) throws IOException {
    this.file = new FileStream(out);
    this.options = options;
    this.timestamps = new Timestamps(options.unit());
    try {
      this.schema = type.schema();
      this.rehearsal = new Support(file, new Shredders(schema, options, timestamps));
    } catch (TypeException e) {
      throw new FormatException("", "", "Parquet cannot hold " + type + ": " + e.getMessage(), e);
    }
    this.encoder = options.avro().encoder(type);
    rehearsal.prepareForWrite(new NoColumns());
  }

  @Override
  public void write(T record) throws IOException {
    byte[] bytes = encoder.encode(record);
    try {
      if (timestamps.isRehearsing() && heldBytes < REHEARSED_BYTES) {
        rehearsal.write(bytes);
        held.add(bytes);
        heldBytes += bytes.length + ARRAY_OVERHEAD;
      } else {
        started().write(bytes);
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private ParquetWriter<byte[]> started() throws IOException {
    if (writer == null) {
      timestamps.settle();
      writer =
          new Builder(file, new Shredders(schema, options, timestamps))
              .withConf(new PlainParquetConfiguration())
              .withCodecFactory(new PageCodecs())
              .withCompressionCodec(
                  CompressionCodecName.valueOf(options.codec().toUpperCase(Locale.ROOT)))
              .withRowGroupSize((long) options.rowGroupBytes())
              .withMinRowCountForPageSizeCheck(1)
              .withMaxRowCountForPageSizeCheck(100)
              .withStatisticsTruncateLength(64)
              .build();
      for (byte[] bytes : held) {
        writer.write(bytes);
      }
      held = List.of();
    }
    return writer;
  }

  @Override
  public void close() throws IOException {
    try (file) {
      started().close();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static final class Builder extends ParquetWriter.Builder<byte[], Builder> {
    private final Support support;

    Builder(FileStream file, Shredders shredders) {
      super(file);
      this.support = new Support(file, shredders);
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // Abstract, though never called here.
    protected WriteSupport<byte[]> getWriteSupport(Configuration unused) {
      return support;
    }

    @Override
    protected WriteSupport<byte[]> getWriteSupport(ParquetConfiguration unused) {
      return support;
    }
  }

  private static final class Support extends WriteSupport<byte[]> {
    private final FileStream file;
    private final Shredders shredders;
    private final Datum datum = new Datum();
    private @Nullable RecordConsumer consumer;

    Support(FileStream file, Shredders shredders) {
      this.file = file;
      this.shredders = shredders;
    }

    @Override
    @SuppressWarnings("deprecation") // Abstract, though never called here.
    public WriteSupport.WriteContext init(Configuration unused) {
      return init(new PlainParquetConfiguration());
    }

    @Override
    public WriteSupport.WriteContext init(ParquetConfiguration unused) {
      return new WriteSupport.WriteContext(shredders.message, shredders.hints);
    }

    @Override
    public void prepareForWrite(RecordConsumer next) {
      consumer = next;
    }

    @Override
    public void write(byte[] record) {
      RecordConsumer out = requireNonNull(consumer);
      datum.reset(record);
      out.startMessage();
      try {
        shredders.row.copy(datum, out);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      out.endMessage();
    }

    @Override
    public FinalizedWriteContext finalizeWrite() {
      file.holdBackTheRest();
      return super.finalizeWrite();
    }
  }
}
