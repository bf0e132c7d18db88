package tap.formats.parquet;

import java.io.IOException;
import java.util.Arrays;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.parquet.io.api.Binary;
import tap.internal.type.avro.AvroScalars;

/** The Avro bytes of the record that is being written. */
final class Datum {
  private byte[] bytes = {};
  BinaryDecoder avro = DecoderFactory.get().binaryDecoder(bytes, null);

  void reset(byte[] record) {
    bytes = record;
    avro = DecoderFactory.get().binaryDecoder(record, avro);
  }

  /** The next value's encoding. Copied, since a column's dictionary may keep it. */
  Binary readEncoded(Schema schema) throws IOException {
    int start = bytes.length - avro.inputStream().available();
    GenericDatumReader.skip(schema, avro);
    return Binary.fromConstantByteArray(
        Arrays.copyOfRange(bytes, start, bytes.length - avro.inputStream().available()));
  }

  /** The next string, bytes or fixed. */
  byte[] readBytes(Schema schema) throws IOException {
    byte[] value =
        new byte[schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : avro.readInt()];
    avro.readFixed(value);
    return value;
  }

  /** The next value as the Java one that its logical type stands for. */
  Object readJava(AvroScalars scalars) throws IOException {
    return scalars.toJava(
        switch (scalars.schema().getType()) {
          case INT, LONG -> avro.readLong();
          case STRING -> avro.readString();
          default -> readBytes(scalars.schema());
        });
  }
}
