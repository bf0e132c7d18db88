package tap.internal.avro;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Random;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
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
  private final DataFileWriter<ByteSink> container = new DataFileWriter<>(new Encoded());

  AvroWriter(OutputStream out, RecordType<T> type, AvroOptions options) throws IOException {
    String missing = options.blockCodec().missingLibrary();
    if (missing != null) {
      throw new FormatException(missing);
    }
    Schema schema = type.schema();
    this.out = out;
    this.encoder = new DatumEncoder(type, options);
    Random random = new Random(schema.toString().hashCode());
    this.marker =
        ByteBuffer.allocate(Header.MARKER_BYTES)
            .putLong(random.nextLong())
            .putLong(random.nextLong())
            .array();
    container.setCodec(CodecFactory.fromString(options.codec()));
    container.setFlushOnEveryBlock(false);
    container.create(schema, out, marker);
  }

  @Override
  public void write(T value) throws IOException {
    container.append(encoder.encode(value));
  }

  /** Copies the blocks of a file with this schema and codec. */
  void append(Blocks blocks) throws IOException {
    container.flush();
    ByteSink frame = new ByteSink(32);
    while (blocks.next()) {
      frame.clear();
      frame.writeLong(blocks.count);
      frame.writeLong(blocks.length);
      out.write(frame.array(), 0, frame.size());
      out.write(blocks.bytes, 0, blocks.length);
      out.write(marker);
    }
  }

  @Override
  public void close() throws IOException {
    container.close();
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
