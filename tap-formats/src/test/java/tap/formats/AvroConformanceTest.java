package tap.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.RandomData;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import tap.format.Format;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.avro.AvroFormat;
import tap.type.RecordType;

/** The files of the Avro and Arrow projects, against their expected rows and Avro's own reader. */
class AvroConformanceTest {
  private static final AvroFormat AVRO = new AvroFormat();
  private static final Path FOLDER =
      Path.of(System.getProperty("tap.conformance", "absent"), "avro");

  @TestFactory
  Stream<DynamicTest> everyFileReadsAsTheStockReaderReadsIt() throws IOException {
    assumeTrue(Files.isDirectory(FOLDER));
    try (Stream<Path> files = Files.walk(FOLDER)) {
      return files.filter(file -> file.toString().endsWith(".avro")).sorted().toList().stream()
          .map(
              file ->
                  DynamicTest.dynamicTest(
                      file.getFileName().toString(), () -> conforms(Files.readAllBytes(file))));
    }
  }

  private static void conforms(byte[] bytes) throws IOException {
    RecordType<Object> type = AVRO.typeOf(InputFile.of("in", bytes)).erased();
    List<Object> records = read(AVRO, bytes, type);
    Object expected = plain(stock(bytes));
    assertThat(plain(records)).isEqualTo(expected);
    assertThat(plain(stock(InMemory.write(AVRO, type, records))))
        .as("written again")
        .isEqualTo(expected);
    Format parquet = new ParquetFormat();
    assertThat(plain(read(parquet, InMemory.write(parquet, type, records), type)))
        .as("through Parquet")
        .isEqualTo(expected);
  }

  /** Hides what Avro leaves open: the class of a string, and the order of a map. */
  private static Object plain(Object datum) {
    if (datum instanceof GenericRecord record) {
      return plain(
          record.getSchema().getFields().stream().map(field -> record.get(field.pos())).toList());
    } else if (datum instanceof List<?> items) {
      return items.stream().map(AvroConformanceTest::plain).toList();
    } else if (datum instanceof Map<?, ?> entries) {
      Map<String, Object> sorted = new TreeMap<>();
      entries.forEach((key, value) -> sorted.put(key.toString(), plain(value)));
      return sorted;
    }
    return datum instanceof CharSequence ? datum.toString() : datum;
  }

  record Weather(String station, long time, int temp) {}

  @Test
  void theWeatherFilesHoldTheGivenRows() throws IOException {
    assumeTrue(Files.isDirectory(FOLDER));
    Path folder = FOLDER.resolve("apache-avro");
    List<Weather> expected =
        InMemory.read(
            new JsonLinesFormat(), Files.readString(folder.resolve("weather.json")), Weather.class);
    assertThat(expected).hasSize(5);
    for (String variant : List.of("", "-deflate", "-snappy", "-zstd", "-sorted")) {
      assertThat(
              read(
                  AVRO,
                  Files.readAllBytes(folder.resolve("weather" + variant + ".avro")),
                  RecordType.of(Weather.class)))
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Test
  void randomDataOfTheInteropSchemaComesBack() throws IOException {
    assumeTrue(Files.isDirectory(FOLDER));
    Schema schema = new Schema.Parser().parse(FOLDER.resolve("apache-avro/interop.avsc").toFile());
    List<Object> records = new ArrayList<>();
    new RandomData(schema, 20, 1L).forEach(records::add);
    byte[] bytes = InMemory.write(AVRO, RecordType.of(schema).erased(), records);
    assertThat(stock(bytes)).isEqualTo(records);
    conforms(bytes);
  }

  private static <T> List<T> read(Format format, byte[] bytes, RecordType<T> type)
      throws IOException {
    return InMemory.read(
        format, InputFile.of("in", bytes), type, 1 + bytes.length / 3, ReadContext.STRICT);
  }

  private static List<Object> stock(byte[] bytes) throws IOException {
    List<Object> records = new ArrayList<>();
    try (DataFileStream<Object> in =
        new DataFileStream<>(new ByteArrayInputStream(bytes), new GenericDatumReader<>())) {
      in.forEach(records::add);
    }
    return records;
  }
}
