package tap.benchmarks.peers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import tap.benchmarks.harness.Rows;

/** Copies Avro files record by record with Avro's own classes, reusing one record. */
public final class AvroLoop {
  private AvroLoop() {}

  /** Takes {@code copy IN OUT}. Each copy has its original's schema and codec. */
  public static void main(String[] args) throws IOException {
    Path folder = Files.createDirectories(Path.of(args[2]));
    for (Path file : Rows.parts(Path.of(args[1]))) {
      try (var in = new DataFileReader<GenericRecord>(file.toFile(), new GenericDatumReader<>());
          var out = new DataFileWriter<GenericRecord>(new GenericDatumWriter<>())) {
        String codec = in.getMetaString(DataFileConstants.CODEC);
        out.setCodec(
            CodecFactory.fromString(
                Objects.requireNonNullElse(codec, DataFileConstants.NULL_CODEC)));
        out.create(in.getSchema(), folder.resolve(file.getFileName()).toFile());
        GenericRecord record = null;
        while (in.hasNext()) {
          record = in.next(record);
          out.append(record);
        }
      }
    }
  }
}
