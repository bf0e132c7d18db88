package tap.formats;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.formats.InMemory.read;
import static tap.formats.InMemory.write;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.Pipe;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.Rejected;
import tap.format.avro.AvroFormat;
import tap.format.text.TextFormat;
import tap.type.RecordType;

/** Files that come from other tools, or are meant for them. */
class OtherToolsTest {
  private static final RecordType<String> STRING = RecordType.of(String.class);

  record Call(UUID id, LocalTime time, Instant at) {}

  record CallAsText(String id, String time) {}

  record Box(Object content) {}

  @Test
  void aFileThatIsNotUtf8IsRefusedWithTheLikelyCauses() throws IOException {
    ByteArrayOutputStream gzip = new ByteArrayOutputStream();
    new GZIPOutputStream(gzip).close();
    ByteArrayOutputStream zip = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(zip)) {
      out.putNextEntry(new ZipEntry("xl/workbook.xml"));
    }
    Map<String, byte[]> files =
        Map.of(
            "end in .gz", gzip.toByteArray(),
            "workbook", zip.toByteArray(),
            "UTF-16LE", "name\nann\n".getBytes(UTF_16LE),
            "UTF-16BE", "name\nann\n".getBytes(UTF_16BE),
            "not valid UTF-8", write(new AvroFormat(), STRING, List.of("a")));
    for (Format format :
        List.of(new TextFormat(), new CsvFormat(), new JsonLinesFormat(), new EdnFormat())) {
      files.forEach(
          (cause, bytes) ->
              assertThatThrownBy(() -> read(format, bytes, STRING))
                  .isInstanceOf(FormatException.class)
                  .hasMessageContaining(cause));
    }
  }

  @Test
  void aTablesTextIsNotTakenForAnotherFilesNumbers(@TempDir Path dir) throws IOException {
    Files.writeString(dir.resolve("a.jsonl"), "{\"id\":2}\n");
    Files.writeString(dir.resolve("b.csv"), "id\n007\n");
    assertThatThrownBy(() -> new Pipe<>(dir.toString()).type())
        .hasMessageContainingAll("b.csv", "id is text, but a number");
  }

  @Test
  void parquetHasOnlyTypesThatSparkReads() throws IOException {
    RecordType<Call> type = RecordType.of(Call.class);
    Call call =
        new Call(new UUID(1, 2), LocalTime.of(1, 2, 3), Instant.parse("9999-12-31T00:00:00Z"));
    Format parquet = new ParquetFormat();
    byte[] bytes = write(parquet, type, List.of(call));
    assertThat(read(parquet, bytes, type)).containsExactly(call);
    assertThat(read(parquet, bytes, RecordType.of(CallAsText.class)))
        .containsExactly(new CallAsText("00000000-0000-0001-0000-000000000002", "01:02:03"));
    assertThat(parquet.typeOf(InputFile.of("in", bytes)).schema().toString())
        .contains("timestamp-micros")
        .doesNotContain("nanos", "time-micros", "\"logicalType\":\"uuid\"");
  }

  @Test
  void parquetBuildsOnlyTrustedClasses() throws IOException {
    RecordType<Box> type = RecordType.of(Box.class);
    Box box = new Box(new Rejected("a", "b", "c", "d"));
    ParquetFormat parquet = new ParquetFormat();
    byte[] bytes = write(parquet, type, List.of(box));
    assertThatThrownBy(() -> read(parquet, bytes, type)).hasMessageContaining("trustPackage");
    assertThat(read(parquet.trustPackage("tap.format"), bytes, type)).containsExactly(box);
    assertThat(read(parquet.forOwnFiles(), bytes, type)).containsExactly(box);
  }
}
