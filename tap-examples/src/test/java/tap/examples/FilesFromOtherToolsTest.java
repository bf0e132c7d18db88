package tap.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.apache.avro.reflect.AvroAlias;
import org.apache.avro.reflect.AvroDefault;
import org.apache.avro.reflect.AvroIgnore;
import org.apache.avro.reflect.AvroName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Phase;
import tap.Pipe;
import tap.RunReport;
import tap.formats.CsvFormat;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

/** What only a whole input shows: its folders, its links, and the manifest beside it. */
@ExtendWith(WorkspaceExtension.class)
class FilesFromOtherToolsTest {
  record Sale(long id, String region) {}

  record Visit(long id, LocalDate dt, Instant ts, String _u) {}

  record Customer(
      long id,
      @AvroName("e-mail") String email,
      @AvroAlias(alias = "land") String country,
      @AvroDefault("1") int level,
      @AvroIgnore String password) {}

  private static <T> Pipe<T> copy(Class<T> type, String from, String to) {
    Pipe<T> out = Pipe.of(type).at(to);
    new Phase().reads(Pipe.of(type).at(from)).writes(out);
    return out;
  }

  @Test
  void olderFilesFillAClassAsTheManualShowsIt(Workspace work) {
    work.write("in/a.csv", "ID,e-mail,land", "1,a@b.c,fr");
    work.write("in/b.jsonl", "{\"id\":2,\"country\":\"de\",\"level\":5,\"password\":\"x\"}");
    RunReport report = work.run(copy(Customer.class, "in", "out.csv"));
    assertThat(work.path("out.csv")).hasContent("id,e-mail,country,level\n1,a@b.c,fr,1\n2,,de,5\n");
    assertThat(report.counter("records without Customer.level")).isEqualTo(1);
    assertThat(report.counter("records without Customer.email")).isEqualTo(1);
  }

  @Test
  void aRenamedKeyStopsTheRunUnlessSomeFileHasTheField(Workspace work) {
    work.write("in/a.jsonl", "{\"id\":1,\"area\":\"eu\"}");
    Pipe<Sale> out = copy(Sale.class, "in", "out");
    assertThatThrownBy(() -> work.run(out))
        .hasMessageContainingAll("a.jsonl", "region", "@AvroAlias(alias = \"area\")");
    work.write("in/b.jsonl", "{\"id\":2,\"region\":\"us\"}");
    assertThat(work.run(out).counter("records without Sale.region")).isEqualTo(1);
  }

  @Test
  void aRecordsOwnKeyBeatsItsFolderHoweverLateItComes(Workspace work) {
    work.write(
        "in/region=eu/a.jsonl",
        "{\"id\":1,\"x\":0}\n".repeat(100)
            + "{\"id\":2,\"region\":\"us\"}\n{\"id\":3,\"region\":null}");
    work.write("in/region=af/a.jsonl", "{\"id\":4,\"x\":0}");
    assertThat(work.rows("in", Sale.class))
        .hasSize(103)
        .containsOnly(new Sale(1, "eu"), new Sale(2, "us"), new Sale(3, null), new Sale(4, "af"));
    assertThat(work.rows("in/region=af", Sale.class)).containsExactly(new Sale(4, "af"));
  }

  @Test
  void folderValuesAreReadAsCellsAre(Workspace work) {
    work.write("in/dt=20260301/ts=2026-01-02%2003%3A04%3A05%2B00/_u=x/a.csv", "id", "1");
    assertThat(work.rows("in", Visit.class))
        .containsExactly(
            new Visit(1, LocalDate.of(2026, 3, 1), Instant.parse("2026-01-02T03:04:05Z"), "x"));
  }

  @Test
  void anApostropheIsAGuardOnlyWhereAManifestSaysSo(Workspace work) throws IOException {
    work.write("in.csv", "id,region", "1,=a", "2,'-ish' is a suffix");
    List<Sale> sales = List.of(new Sale(1, "=a"), new Sale(2, "'-ish' is a suffix"));
    Pipe<Sale> parts =
        copy(Sale.class, "in.csv", "parts").format(new CsvFormat()).partitionBy("id");
    work.run(parts);
    work.run(copy(Sale.class, "in.csv", "one.csv"));
    assertThat(work.rows("one.csv", Sale.class)).isEqualTo(sales);
    assertThat(work.rows("parts", Sale.class)).isEqualTo(sales);
    Files.setLastModifiedTime(work.path("one.csv"), FileTime.fromMillis(0));
    assertThat(work.rows("one.csv", Sale.class)).isEqualTo(sales);
    Files.writeString(
        work.path("one.csv"), Files.readString(work.path("one.csv")).replace("=a", "=b"));
    assertThat(work.rows("one.csv", Sale.class)).contains(new Sale(1, "'=b"));
  }

  @Test
  void anOutputIsWhatItsExtensionSaysOrIsRefused(Workspace work) {
    work.write("in.csv", "id,region", "1,eu");
    for (String name : List.of("x.csv.zst", "x.jsonl.bz2", "x.avro.xz")) {
      work.run(copy(Sale.class, "in.csv", name));
      assertThat(work.path(name)).isRegularFile();
      assertThat(work.rows(name, Sale.class)).containsExactly(new Sale(1, "eu"));
    }
    for (String name : List.of("x.orc", "x.XLSX", "x.xml.gz", "x.gz")) {
      assertThatThrownBy(() -> work.run(copy(Sale.class, "in.csv", name)))
          .hasMessageContainingAll(name, ".parquet");
    }
    work.write("app.log", "started");
    assertThat(work.rows("app.log", String.class)).containsExactly("started");
  }

  @Test
  void aLinkFromTheInputToTheOutputIsRefused(Workspace work) throws IOException {
    work.write("in/a.csv", "id,region", "1,eu");
    Files.createDirectory(work.path("results"));
    Files.createSymbolicLink(work.path("in/more"), work.path("results"));
    assertThatThrownBy(() -> work.run(copy(Sale.class, "in", "results/out")))
        .hasMessageContainingAll("more", "leads to the output");
    work.run(copy(Sale.class, "in", "out"));
    Files.createSymbolicLink(work.path("in/back"), work.path("out"));
    assertThatThrownBy(() -> work.run(copy(Sale.class, "in", "out")))
        .hasMessageContainingAll("back", "leads to the output");
  }
}
