package tap.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Pipe;
import tap.Tap;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

@ExtendWith(WorkspaceExtension.class)
class ConvertAndCatTest {
  private static final List<String> FORMATS =
      List.of("avro", "parquet", "tsv", "csv.gz", "json", "jsonl", "edn");

  private Workspace workspace;

  @BeforeEach
  void open(Workspace workspace) {
    this.workspace = workspace;
  }

  @Test
  void everyPairOfFormatsKeepsTheRows() throws IOException {
    String rows =
        """
        {"id":"007","text":"=a,\\t\\"b\\"\\r\\né"}
        {"id":"","text":null}
        {"id":null,"text":null}
        """;
    Path first = Files.writeString(workspace.path("first.jsonl"), rows);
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
    Path lines = Files.writeString(workspace.path("lines.txt"), "a\tb\n\n\"c\n");
    for (String format : FORMATS) {
      assertThat(convert(convert(lines, "lines." + format), format + ".txt"))
          .as(format)
          .hasSameBinaryContentAs(lines);
    }
  }

  @Test
  void binaryFormatsWorkUnderGzipToo() throws IOException {
    Path table = Files.writeString(workspace.path("a.csv"), "a\n1\n");
    for (String name : List.of("a.avro.gz", "a.parquet.gz")) {
      assertThat(cat(convert(table, name).toString())).isEqualTo("{\"a\":\"1\"}\n");
    }
  }

  @Test
  void recordsWithSeveralFieldsBecomeLinesOfJson() throws IOException {
    assertThat(convert(Files.writeString(workspace.path("a.csv"), "a,b\n1,2\n"), "a.txt"))
        .hasContent("{\"a\":\"1\",\"b\":\"2\"}");
  }

  @Test
  void anEmptyInputGivesAValidEmptyOutput() throws IOException {
    Path header = Files.writeString(workspace.path("header.csv"), "a,b\n");
    for (String format : FORMATS) {
      assertThat(cat(convert(convert(header, "empty." + format), format + ".tsv").toString()))
          .as(format)
          .isEmpty();
    }
  }

  record Sale(long cents, double share, LocalDate day, Integer items) {}

  @Test
  void aClassThatReadsATableReadsItConvertedToo() throws IOException {
    String header = "cents,share,day,items\n";
    Path table = Files.writeString(workspace.path("a.csv"), header + "-7,0.1,2026-03-04,\n");
    Path huge = Files.writeString(workspace.path("b.csv"), header + "1,1e999,2026-03-04,\n");
    Path half = Files.writeString(workspace.path("c.csv"), header + "1.5,1,2026-03-04,\n");
    Path none = Files.writeString(workspace.path("d.json"), "[]");
    for (String format : FORMATS) {
      assertThat(sales(convert(table, "a2." + format)))
          .containsExactly(new Sale(-7, 0.1, LocalDate.of(2026, 3, 4), null));
      assertThatThrownBy(() -> sales(convert(huge, "b2." + format)))
          .hasMessageContainingAll("b2." + format, "share", "1e999");
      assertThatThrownBy(() -> sales(convert(half, "c2." + format)))
          .hasMessageContainingAll("c2." + format, "cents", "1.5");
      assertThat(sales(convert(none, "d2." + format))).isEmpty();
    }
  }

  private static List<Sale> sales(Path file) {
    try (Stream<Sale> sales =
        new Tap(ConvertAndCatTest.class).read(Pipe.of(Sale.class).at(file.toString()))) {
      return sales.toList();
    }
  }

  @Test
  void aVeryWideTableGoesThroughJsonAndBack() throws IOException {
    String row = IntStream.range(0, 1500).mapToObj(i -> "c" + i).collect(joining(",", "", "\n"));
    Path wide =
        Files.writeString(workspace.path("wide.csv"), row + row.replace('c', 'v').repeat(2));
    assertThat(convert(convert(wide, "wide.jsonl"), "back.csv")).hasSameBinaryContentAs(wide);
  }

  @Test
  void aFolderOfSeveralFormatsLosesNoField() throws IOException {
    Files.writeString(workspace.path("1.csv"), "a\n1\n");
    Files.writeString(workspace.path("2.jsonl"), "{\"a\":\"2\"}\n");
    assertThat(cat(workspace.path("").toString())).isEqualTo("{\"a\":\"1\"}\n{\"a\":\"2\"}\n");
    Files.writeString(workspace.path("3.edn"), "{:a 3 :b 4}");
    assertThatThrownBy(() -> cat(workspace.path("").toString()))
        .hasMessageContaining("3.edn: its field b is not in");
  }

  @Test
  void csvIsGuardedUnlessRaw() throws IOException {
    String in = Files.writeString(workspace.path("in.tsv"), "a\tb\n=1+1\t-5\n").toString();
    assertThat(
            workspace
                .run(new Convert(), in, workspace.path("safe.csv").toString())
                .counter("CSV formulas guarded"))
        .isEqualTo(1);
    assertThat(workspace.path("safe.csv")).hasContent("a,b\n'=1+1,-5");
    workspace.run(new Convert(), in, workspace.path("raw.csv").toString(), "--raw");
    assertThat(workspace.path("raw.csv")).hasContent("a,b\n=1+1,-5");
  }

  @Test
  void theOptionsThatErrorsNameAreFlags() throws IOException {
    String path =
        Files.writeString(workspace.path("export.dat"), "Title\na:b\n\"é:2\n", ISO_8859_1)
            .toString();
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
    workspace.run(new Convert(), in.toString(), workspace.path(out).toString());
    return workspace.path(out);
  }

  private static String cat(String... args) {
    return StandardOut.of(() -> new Cat().run(args));
  }
}
