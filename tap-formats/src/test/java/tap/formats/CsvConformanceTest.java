package tap.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.type.RecordType;

/** The files of csv-spectrum, each with its expected rows beside it. */
class CsvConformanceTest {
  @Test
  void everyFileGivesItsExpectedRowsAtEverySplit() throws IOException {
    Path folder = Path.of(System.getProperty("tap.conformance", "absent"), "csv");
    assumeTrue(Files.isDirectory(folder));
    List<Path> files;
    try (Stream<Path> all = Files.list(folder)) {
      files = all.filter(file -> file.toString().endsWith(".csv")).toList();
    }
    assertThat(files).isNotEmpty();
    CsvFormat csv = new CsvFormat();
    for (Path path : files) {
      JsonNode expected =
          new ObjectMapper()
              .readTree(Path.of(path.toString().replaceFirst("csv$", "json")).toFile());
      InputFile file = InputFile.of(path.toString(), Files.readAllBytes(path));
      RecordType<Object> type = csv.typeOf(file).erased();
      for (int split = 1; split <= file.size(); split++) {
        String json =
            InMemory.text(
                new JsonFormat(), type, InMemory.read(csv, file, type, split, ReadContext.STRICT));
        assertThat(new ObjectMapper().readTree(json)).as("%s", path).isEqualTo(expected);
      }
    }
  }
}
