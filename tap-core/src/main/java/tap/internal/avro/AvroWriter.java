package tap.internal.avro;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Random;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.RecordWriter;
import tap.internal.codec.ByteSink;
import tap.type.RecordType;

/**
 * Writes a container file. The sync marker comes from the schema, so equal records give equal
 * bytes.
 */
final class AvroWriter<T> implements RecordWriter<T> {
  private final OutputStream out;
  private final DatumEncoder encoder;
  private final byte[] marker;

  /** Only for a codec: Avro's writer starts by loading every codec's library, native ones too. */
  private final @Nullable DataFileWriter<ByteSink> compressing;

  private final ByteSink block = new ByteSink(1 << 10);
  private long records;

  AvroWriter(OutputStream out, RecordType<T> type, AvroOptions options) throws IOException {
    String missing = options.blockCodec().missingLibrary();
    if (missing != null) {
      throw new FormatException(missing);
    }
    String schema = FlatSchema.textOf(type);
    this.out = out;
    this.encoder = new DatumEncoder(type, options);
    Random random = new Random(schema.hashCode());
    this.marker =
        ByteBuffer.allocate(FileHeader.MARKER_BYTES)
            .putLong(random.nextLong())
            .putLong(random.nextLong())
            .array();
    if (options.blockCodec() == BlockCodec.NULL) {
      this.compressing = null;
      out.write(FileHeader.uncompressed(schema, marker));
    } else {
      this.compressing = new DataFileWriter<>(new Encoded());
      compressing.setCodec(CodecFactory.fromString(options.codec()));
      compressing.setFlushOnEveryBlock(false);
      compressing.create(type.schema(), out, marker);
    }
  }

  @Override
  public void write(T value) throws IOException {
    ByteSink record = encoder.encode(value);
    if (compressing != null) {
      compressing.append(record);
      return;
    }
    block.write(record.array(), 0, record.size());
    records++;
    if (block.size() >= DataFileConstants.DEFAULT_SYNC_INTERVAL) {
      endBlock();
    }
  }

  private void endBlock() throws IOException {
    long count = records;
    int length = block.size();
    records = 0;
    block.clear();
    if (count > 0) {
      writeBlock(count, block.array(), length);
    }
  }

  private void writeBlock(long count, byte[] bytes, int length) throws IOException {
    ByteSink frame = new ByteSink(32);
    frame.writeLong(count);
    frame.writeLong(length);
    out.write(frame.array(), 0, frame.size());
    out.write(bytes, 0, length);
    out.write(marker);
  }

  /** Copies the blocks of a file with this schema and codec. */
  void append(Blocks blocks) throws IOException {
    endBlock();
    if (compressing != null) {
      compressing.flush();
    }
    while (blocks.next()) {
      writeBlock(blocks.count, blocks.bytes, blocks.length);
    }
  }

  @Override
  public void close() throws IOException {
    if (compressing != null) {
      compressing.close();
      return;
    }
    try (out) {
      endBlock();
    }
  }

  private static final class Encoded implements DatumWriter<ByteSink> {
    @Override
    public void setSchema(Schema schema) {}

    @Override
    public void write(ByteSink record, Encoder out) throws IOException {
      out.writeFixed(record.array(), 0, record.size());
    }
  }
}
