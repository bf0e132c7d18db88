package tap.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConvertAndCatTest {
  private static final List<String> FORMATS =
      List.of("avro", "parquet", "tsv", "csv.gz", "json", "jsonl", "edn");

  @TempDir Path dir;

  @Test
  void everyPairOfFormatsKeepsTheRows() throws IOException {
    String rows =
        """
        {"id":"007","text":"=a,\\t\\"b\\"\\r\\né"}
        {"id":"","text":null}
        {"id":null,"text":null}
        """;
    Path first = Files.writeString(dir.resolve("first.jsonl"), rows);
    for (String from : FORMATS) {
      Path source = convert(first, "source." + from);
      for (String to : FORMATS) {
        assertThat(cat(convert(source, from + "-to." + to).toString()))
            .as("%s to %s", from, to)
            .isEqualTo(rows);
      }
    }
  }

  @Test
  void linesOfTextGoThroughEveryFormatAndBack() throws IOException {
    Path lines = Files.writeString(dir.resolve("lines.txt"), "a\tb\n\n\"c\n");
    for (String format : FORMATS) {
      assertThat(convert(convert(lines, "lines." + format), format + ".txt"))
          .as(format)
          .hasSameBinaryContentAs(lines);
    }
  }

  @Test
  void binaryFormatsWorkUnderGzipToo() throws IOException {
    Path table = Files.writeString(dir.resolve("a.csv"), "a\n1\n");
    for (String name : List.of("a.avro.gz", "a.parquet.gz")) {
      assertThat(cat(convert(table, name).toString())).isEqualTo("{\"a\":\"1\"}\n");
    }
  }

  @Test
  void recordsWithSeveralFieldsBecomeLinesOfJson() throws IOException {
    assertThat(convert(Files.writeString(dir.resolve("a.csv"), "a,b\n1,2\n"), "a.txt"))
        .hasContent("{\"a\":\"1\",\"b\":\"2\"}");
  }

  @Test
  void anEmptyInputGivesAValidEmptyOutput() throws IOException {
    Path header = Files.writeString(dir.resolve("header.csv"), "a,b\n");
    for (String format : FORMATS) {
      assertThat(cat(convert(convert(header, "empty." + format), format + ".tsv").toString()))
          .as(format)
          .isEmpty();
    }
  }

  @Test
  void aFolderOfSeveralFormatsLosesNoField() throws IOException {
    Files.writeString(dir.resolve("1.csv"), "a\n1\n");
    Files.writeString(dir.resolve("2.jsonl"), "{\"a\":\"2\"}\n");
    assertThat(cat(dir.toString())).isEqualTo("{\"a\":\"1\"}\n{\"a\":\"2\"}\n");
    Files.writeString(dir.resolve("3.edn"), "{:a 3 :b 4}");
    assertThatThrownBy(() -> cat(dir.toString()))
        .hasMessageContaining("3.edn: its field b is not in");
  }

  @Test
  void csvIsGuardedUnlessRaw() throws IOException {
    String in = Files.writeString(dir.resolve("in.tsv"), "a\tb\n=1+1\t-5\n").toString();
    assertThat(new Convert().run(in, dir + "/safe.csv", "--quiet").counter("CSV formulas guarded"))
        .isEqualTo(1);
    assertThat(dir.resolve("safe.csv")).hasContent("a,b\n'=1+1,-5");
    new Convert().run(in, dir + "/raw.csv", "--quiet", "--raw");
    assertThat(dir.resolve("raw.csv")).hasContent("a,b\n=1+1,-5");
  }

  @Test
  void theOptionsThatErrorsNameAreFlags() throws IOException {
    String path =
        Files.writeString(dir.resolve("export.dat"), "Title\na:b\n\"é:2\n", ISO_8859_1).toString();
    assertThatThrownBy(() -> cat(path)).hasMessageContainingAll("export.dat", "format");
    assertThatThrownBy(() -> cat(path, "--skip-lines=1")).hasMessageContaining("--format");
    assertThat(
            cat(
                path,
                "--format=csv",
                "--skip-lines=1",
                "--delimiter=:",
                "--without-quoting",
                "--charset=latin1"))
        .isEqualTo("{\"a\":\"\\\"é\",\"b\":\"2\"}\n");
  }

  @Test
  void everyAvroAndParquetConformanceFileConverts() throws IOException {
    Path folder = Path.of(System.getProperty("tap.conformance", "absent"));
    assumeTrue(Files.isDirectory(folder));
    List<Path> files;
    try (Stream<Path> all = Files.walk(folder)) {
      files =
          all.filter(
                  file ->
                      Files.isRegularFile(file) && file.toString().matches(".*\\.(avro|parquet)"))
              .sorted()
              .toList();
    }
    assertThat(files).isNotEmpty();
    for (Path file : files) {
      String rows = cat(file.toString());
      String name = file.getFileName().toString();
      assertThat(cat(convert(file, name + ".avro").toString())).as(name).isEqualTo(rows);
      assertThat(cat(convert(file, name + ".csv").toString()).lines())
          .as(name)
          .hasSize((int) rows.lines().count());
    }
    Path weather = folder.resolve("avro/apache-avro");
    assertThat(json(cat(weather + "/weather-zstd.avro")))
        .isEqualTo(json(Files.readString(weather.resolve("weather.json"))));
  }

  private static List<JsonNode> json(String lines) throws IOException {
    List<JsonNode> values = new ArrayList<>();
    for (String line : lines.lines().toList()) {
      values.add(new ObjectMapper().readTree(line));
    }
    return values;
  }

  private Path convert(Path in, String out) {
    new Convert().run(in.toString(), dir.resolve(out).toString(), "--quiet");
    return dir.resolve(out);
  }

  private static String cat(String... args) {
    PrintStream standard = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      new Cat().run(args);
    } finally {
      System.setOut(standard);
    }
    return printed.toString(UTF_8);
  }
}
