package tap.format.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.type.RecordType;

/** Avro files in memory, through Tap and through the stock library. */
final class AvroBytes {
  private AvroBytes() {}

  static final AvroFormat AVRO =
      new AvroFormat().trustPackage("tap.type").trustPackage("tap.generated");

  static <T> byte[] write(AvroFormat format, RecordType<T> type, List<? extends T> records)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (RecordWriter<T> writer = format.writer(out, type, WriteContext.UNCOUNTED)) {
      for (T record : records) {
        writer.write(record);
      }
    }
    return out.toByteArray();
  }

  static <T> byte[] write(Class<T> type, List<T> records) throws IOException {
    return write(AVRO, RecordType.of(type), records);
  }

  static InputFile file(byte[] bytes) {
    return InputFile.of("data.avro", bytes);
  }

  static <T> List<T> read(byte[] bytes, Class<T> type) throws IOException {
    return read(bytes, RecordType.of(type));
  }

  static <T> List<T> read(byte[] bytes, RecordType<T> type) throws IOException {
    return read(AVRO, bytes, type, bytes.length + 1, ReadContext.STRICT);
  }

  static <T> List<T> read(
      AvroFormat format, byte[] bytes, RecordType<T> type, int splitBytes, ReadContext context)
      throws IOException {
    List<T> records = new ArrayList<>();
    for (long start = 0; start == 0 || start < bytes.length; start += splitBytes) {
      long end = start + splitBytes >= bytes.length ? Long.MAX_VALUE : start + splitBytes;
      try (RecordReader<T> reader = format.reader(file(bytes), start, end, type, context)) {
        while (reader.next()) {
          records.add(reader.record());
        }
      }
    }
    return records;
  }

  static List<Object> stockRead(byte[] bytes) throws IOException {
    List<Object> records = new ArrayList<>();
    try (DataFileStream<Object> in =
        new DataFileStream<>(new ByteArrayInputStream(bytes), new GenericDatumReader<>())) {
      in.forEach(records::add);
    }
    return records;
  }

  /** One block for each record. */
  static byte[] stockWrite(Schema schema, List<?> records) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer.create(schema, out, "sixteen byte tag".getBytes(UTF_8));
      for (Object record : records) {
        writer.append(record);
        writer.sync();
      }
    }
    return out.toByteArray();
  }

  /** The positions at which the header and each block end. */
  static List<Integer> boundaries(byte[] bytes) {
    return IntStream.rangeClosed(16, bytes.length)
        .filter(end -> Arrays.equals(bytes, end - 16, end, bytes, bytes.length - 16, bytes.length))
        .boxed()
        .toList();
  }

  static Schema schema(String json) {
    return new Schema.Parser().parse(json.replace('\'', '"'));
  }
}
