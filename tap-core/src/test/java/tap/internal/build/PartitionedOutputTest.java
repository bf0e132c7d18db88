package tap.internal.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tap.MapFunction;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapContext;
import tap.format.Source;
import tap.format.Split;
import tap.internal.driver.Driver;
import tap.internal.exec.ValuesSource;
import tap.internal.storage.ForwardingStorage;
import tap.type.RecordType;

/** Outputs that periods share, as a program sees them. */
class PartitionedOutputTest {
  public record Sale(String country, String item) {}

  public record Visit(String day, String country, int count) {}

  private static final String DAILY = "in/{yyyy-MM-dd}.txt";

  private ProjectFolder project;
  private String out = "out";

  @BeforeEach
  void writeInput(@TempDir Path folder) throws IOException {
    project = new ProjectFolder(folder);
    project.write("in/2026-12-01.txt", "fr one\nus one\n");
    project.write("in/2026-12-02.txt", "fr two\n");
  }

  private Pipe<Sale> output() {
    return Pipe.of(Sale.class).at(project.at(out).toString());
  }

  private Tap load(String in) {
    return load(
        in, (line, context) -> context.write(new Sale(line.substring(0, 2), line.substring(3))));
  }

  private Tap load(String in, MapFunction<String, Sale> parse) {
    Pipe<Sale> sales = output().partitionBy("country");
    new Phase().named("load").reads(project.text(in)).map(parse).writes(sales);
    return project.tap().produces(sales);
  }

  private List<String> rows() {
    try (Stream<Sale> rows = project.tap().read(output())) {
      return rows.map(sale -> sale.country() + " " + sale.item()).sorted().toList();
    }
  }

  @Test
  void anUndatedRunReplacesTheDays() {
    load(DAILY).date("2026-12-01").run();
    load(DAILY).date("2026-12-02").run();
    load("in").run();
    assertThat(rows()).containsExactly("fr one", "fr two", "us one");
    assertThat(load("in").run().ran()).isEmpty();
  }

  @Test
  void aDayReplacesUndatedRowsOnlyByForce() {
    load("in").run();
    assertThatThrownBy(load(DAILY).date("2026-12-02")::run)
        .hasMessageContaining("no date")
        .hasMessageContaining("--force");
    assertThat(rows()).containsExactly("fr one", "fr two", "us one");
    load(DAILY).date("2026-12-02").force().run();
    assertThat(rows()).containsExactly("fr two");
    load(DAILY).date("2026-12-01").run();
    assertThat(rows()).containsExactly("fr one", "fr two", "us one");
  }

  @Test
  void deletingTheOutputAlsoEndsTheRefusal() throws IOException {
    load("in").run();
    project.delete("out");
    load(DAILY).date("2026-12-02").run();
    assertThat(rows()).containsExactly("fr two");
  }

  @Test
  void daysOfAnotherZoneOverlap() {
    load(DAILY).date("2026-12-01").run();
    assertThatThrownBy(load(DAILY).zone(ZoneId.of("Europe/Berlin")).date("2026-12-02")::run)
        .hasMessageContaining("2026-12-01");
    load(DAILY).zone(ZoneId.of("Europe/London")).date("2026-12-02").run();
    assertThat(rows()).containsExactly("fr one", "fr two", "us one");
  }

  @Test
  void anOutputThatDependsOnNoDateIsThereOnce() throws IOException {
    for (int day = 1; day <= 3; day++) {
      List<String> ran = load("in").every(ChronoUnit.DAYS).date("2026-12-0" + day).run().ran();
      assertThat(ran.isEmpty()).isEqualTo(day == 3);
      assertThat(rows()).containsExactly("fr one", "fr two", "us one");
    }
    project.write("in/2026-12-02.txt", "it two\n");
    load("in").every(ChronoUnit.DAYS).date("2026-12-04").run();
    assertThat(rows()).containsExactly("fr one", "it two", "us one");
  }

  @Test
  void codeThatAsksForThePeriodKeepsItsDaysThroughADayWithNoRecords() throws IOException {
    List<String> snapshots = List.of("fr\n", "us\n", "", "", "it\n");
    for (int day = 1; day <= 5; day++) {
      project.write("snapshot.txt", snapshots.get(day - 1));
      load(
              "snapshot.txt",
              (line, context) -> context.write(new Sale(line, context.period().toString())))
          .every(ChronoUnit.DAYS)
          .date("2026-12-0" + day)
          .run();
    }
    assertThat(rows()).containsExactly("fr 2026-12-01", "it 2026-12-05", "us 2026-12-02");
  }

  private Tap stamped(int day) {
    return load(
            "in/2026-12-02.txt",
            (line, context) ->
                context.write(new Sale("fr", LocalDate.now(ZoneOffset.UTC).toString())))
        .every(ChronoUnit.DAYS)
        .date("2026-12-0" + day);
  }

  @Test
  void codeThatReadsTheClockMustSayWhetherItKeepsItsDays() {
    stamped(1).run();
    stamped(1).run();
    assertThatThrownBy(stamped(2)::run)
        .hasMessageContainingAll("2026-12-01", "LocalDate.now", "context.period()", "--force");
    assertThat(rows()).hasSize(1);
    stamped(2).force().run();
    stamped(3).run();
    assertThat(rows()).hasSize(1);
  }

  /** A table whose one row, which may also be its version, is kept in a file. */
  private record Table(String file, String filter, boolean versioned) implements Source<String> {
    private String row() {
      try {
        return Files.readString(Path.of(file));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public String describe() {
      return "table";
    }

    @Override
    public Optional<String> version() {
      return versioned ? Optional.of(row()) : Optional.empty();
    }

    @Override
    public List<Split<String>> splits(RecordType<String> type, long splitBytes) {
      return new ValuesSource<>(type, List.of(row() + filter)).splits(type, splitBytes);
    }
  }

  @ParameterizedTest
  @CsvSource({"true,false", "true,true", "false,false", "false,true"})
  void newRowsInASourceOrAnOutputAreNoSignOfADateButNewOptionsAre(boolean versioned, boolean stored)
      throws IOException {
    for (int day = 1; day <= 5; day++) {
      String file = project.write("table.txt", "item " + day).toString();
      Pipe<String> items =
          Pipe.of(String.class).source(new Table(file, day < 4 ? "" : " of " + day, versioned));
      if (stored) {
        Pipe<String> copy = project.text("copy");
        new Phase().named("copy").reads(items).writes(copy);
        items = copy;
      }
      Pipe<Sale> sales = output().partitionBy("country");
      new Phase()
          .reads(items)
          .map((String line, TapContext<Sale> context) -> context.write(new Sale("fr", line)))
          .writes(sales);
      project.tap().produces(sales).every(ChronoUnit.DAYS).date("2026-12-0" + day).run();
      if (day < 4) {
        assertThat(rows()).containsExactly("fr item " + day);
      }
    }
    assertThat(rows()).containsExactly("fr item 4 of 4", "fr item 5 of 5");
  }

  @Test
  void aDateFreeOutputBehindAnIntermediateIsThereOnceAlthoughItsInputChanges() throws IOException {
    for (int day = 1; day <= 3; day++) {
      project.write("now.txt", "item " + day + "\n");
      Pipe<String> middle = Pipe.of(String.class);
      Pipe<Sale> sales = output().partitionBy("country");
      new Phase().reads(project.text("now.txt")).map(ProjectFolder.Upper.class).writes(middle);
      new Phase()
          .reads(middle)
          .map((String line, TapContext<Sale> context) -> context.write(new Sale("fr", line)))
          .writes(sales);
      project.tap().produces(sales).every(ChronoUnit.DAYS).date("2026-12-0" + day).run();
      assertThat(rows()).containsExactly("fr ITEM " + day);
    }
  }

  @Test
  void aCapturedDateKeepsItsDays() {
    for (String day : List.of("2026-12-01", "2026-12-02")) {
      load("in/2026-12-02.txt", (line, context) -> context.write(new Sale("fr", day)))
          .every(ChronoUnit.DAYS)
          .date(day)
          .run();
    }
    assertThat(rows()).containsExactly("fr 2026-12-01", "fr 2026-12-02");
  }

  @Test
  void oneMoreDayTakesTheSameCallsWhateverTheHistory() throws IOException {
    CrashingDisk disk = new CrashingDisk();
    List<Integer> calls = new ArrayList<>();
    for (int day = 0; day < 30; day++) {
      String date = LocalDate.of(2026, 1, 1).plusDays(day).toString();
      try (OutputStream in = disk.create(project.at("in/" + date + ".txt").toString())) {
        in.write("fr a\nus b\n".getBytes(UTF_8));
      }
      Pipe<String> middle = Pipe.of(String.class);
      Pipe<Sale> sales = output().partitionBy("country");
      new Phase()
          .named("first")
          .reads(project.text(DAILY))
          .map(new ProjectFolder.Append(""))
          .writes(middle);
      new Phase()
          .named("last")
          .reads(middle)
          .map(
              (String line, TapContext<Sale> context) ->
                  context.write(new Sale(line.substring(0, 2), line)))
          .writes(sales);
      Tap tap = project.tap().produces(sales).date(date);
      Driver.of(tap).view = local -> disk;
      Driver.of(tap).settings.keepBytes(0);
      int before = disk.looks();
      tap.run();
      calls.add(disk.looks() - before);
    }
    assertThat(calls.subList(3, 30)).containsOnly(calls.get(3));
  }

  @Test
  void anEditedPartOfAPeriodIsMovedAsideAndAnotherFileIsLeft() throws IOException {
    load(DAILY).date("2026-12-01").run();
    load(DAILY).date("2026-12-02").run();
    project.write("out/country=us/part-00000-2026-12-01.avro", "mine");
    Path note = project.write("out/country=us/_note", "mine too");
    load(DAILY).date("2026-12-01").run();
    assertThat(rows()).containsExactly("fr one", "fr two", "us one");
    assertThat(note).hasContent("mine too");
    assertThat(project.files(".out.tap/aside"))
        .singleElement()
        .asString()
        .endsWith("country=us/part-00000-2026-12-01.avro");
  }

  @Test
  void aDamagedManifestLeavesNoOldPartOfItsPeriod() throws IOException {
    load(DAILY).date("2026-12-01").run();
    load(DAILY).date("2026-12-02").run();
    project.write(".out.tap/manifest-2026-12-01.json", "{");
    project.write("in/2026-12-01.txt", "it one\n");
    load(DAILY).date("2026-12-01").run();
    assertThat(rows()).containsExactly("fr two", "it one");
  }

  private void restoreReleased(String name) throws Exception {
    Path released = Path.of(getClass().getResource("/released-0.1.0/periods").toURI());
    try (Stream<Path> files = Files.walk(released)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        // Build tools skip hidden resources, so the folders of manifests are stored without their
        // dot.
        Path copy =
            project.at((file.toString().endsWith(".json") ? "." : "") + released.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
    out = name;
  }

  @Test
  void theDaysOfTheFirstReleaseAreTakenOver() throws Exception {
    restoreReleased("daily");
    Object second = project.stamps("daily/country=fr/part-00000-2026-12-02.avro");
    project.write("in/2026-12-01.txt", "fr uno\n");
    project.write("in/2026-12-03.txt", "it three\n");
    load(DAILY).date("2026-12-03").run();
    load(DAILY).date("2026-12-01").run();
    assertThat(rows()).containsExactly("fr two", "fr uno", "it three");
    assertThat(project.stamps("daily/country=fr/part-00000-2026-12-02.avro")).isEqualTo(second);
    assertThat(project.at(".daily.tap/aside")).doesNotExist();
  }

  @Test
  void rowsThatTheFirstReleaseDoubledAreRefusedAndThenCured() throws Exception {
    restoreReleased("doubled");
    assertThat(rows()).hasSize(6);
    assertThatThrownBy(load(DAILY).date("2026-12-01")::run).hasMessageContaining("--force");
    load(DAILY).date("2026-12-01").force().run();
    assertThat(rows()).containsExactly("fr one", "fr two", "us one");
    assertThat(project.at(".doubled.tap/aside")).doesNotExist();
  }

  @Test
  void aFolderThatTheFirstReleaseTookAwayBeforeItDiedComesBack() throws Exception {
    restoreReleased("daily");
    Path staging = project.at(".daily.tap/manifest-2026-12-02.json");
    String id = Files.readString(staging).replaceFirst("(?s).*?\"id\" : \"(\\w+)\".*", "$1");
    Files.move(staging, project.at(".daily.tap/journal.json"));
    Path part =
        project.at(".daily.tap/staging-" + id + "/new/country=fr/part-00000-2026-12-02.avro");
    Files.createDirectories(part.getParent());
    Files.move(project.at("daily/country=fr/part-00000-2026-12-02.avro"), part);
    Files.move(project.at("daily"), project.at(".daily.tap/staging-" + id + "/shared"));
    load(DAILY).date("2026-12-01").run();
    assertThat(rows()).containsExactly("fr one", "fr two", "us one");
  }

  @Test
  void severalFieldsGiveFoldersWithinFolders() throws IOException {
    List<Visit> visits =
        List.of(
            new Visit("", "fr", 1),
            new Visit(null, "", 2),
            new Visit("mon", "fr", 3),
            new Visit("mon", null, 4));
    for (Pipe<Visit> pipe :
        List.of(
            visitsAt("a").partitionBy("day, country"),
            visitsAt("b").partitionBy("day").partitionBy("country"))) {
      new Phase().reads(Pipe.from(Visit.class, visits)).writes(pipe);
      project.tap().produces(pipe).run();
    }
    assertThat(project.files("a"))
        .isEqualTo(project.files("b"))
        .contains("day=mon/country=fr/part-00000.avro");
    try (Stream<Visit> read = project.tap().read(visitsAt("a"))) {
      assertThat(read).containsExactlyInAnyOrderElementsOf(visits);
    }
  }

  private Pipe<Visit> visitsAt(String name) {
    return Pipe.of(Visit.class).at(project.at(name).toString());
  }

  @Test
  void partsBoundsTheFilesAndKeepsTheOrder() throws IOException {
    List<String> lines = new ArrayList<>();
    for (int i = 10; i < 22; i++) {
      lines.add("fr " + i);
      project.write("many/" + i + ".txt", "fr " + i + "\n");
    }
    Pipe<String> copy = project.text("copy").parts(5);
    Pipe<Sale> sales = output().partitionBy("country").parts(1);
    new Phase().reads(project.text("many")).writes(copy);
    new Phase()
        .reads(project.text("many"))
        .map(
            (String line, TapContext<Sale> context) ->
                context.write(new Sale("fr", line.substring(3))))
        .writes(sales);
    project.tap().produces(copy).produces(sales).run();
    assertThat(project.files("copy")).hasSize(6);
    assertThat(project.lines("copy")).isEqualTo(lines);
    assertThat(project.files("out")).containsExactly("_SUCCESS", "country=fr/part-00000.avro");
    assertThat(rows()).isEqualTo(lines);
  }

  @Test
  void rebuiltPartsKeepTheModeOfTheOld() throws IOException {
    project.upper("in", "copy").run();
    for (String part : List.of("copy/part-00000.txt", "copy/part-00001.txt")) {
      Files.setPosixFilePermissions(project.at(part), PosixFilePermissions.fromString("rw-------"));
    }
    project.write("in/2026-12-03.txt", "it three\n");
    project.upper("in", "copy").run();
    assertThat(Files.getPosixFilePermissions(project.at("copy/part-00002.txt")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy", "copy.txt"})
  void stagingIsNoMoreOpenThanTheOutput(String name) throws IOException {
    project.upper("in", name).run();
    Files.setPosixFilePermissions(project.at(name), PosixFilePermissions.fromString("rwx------"));
    List<String> modes = new CopyOnWriteArrayList<>();
    Tap tap = project.upper("in", name).force();
    Driver.of(tap).view =
        storage ->
            new ForwardingStorage(storage) {
              @Override
              public OutputStream create(String path) throws IOException {
                if (path.endsWith("part-00000.txt")) {
                  modes.add(
                      PosixFilePermissions.toString(
                          Files.getPosixFilePermissions(Path.of(path).getParent().getParent())));
                }
                return super.create(path);
              }
            };
    tap.run();
    assertThat(modes).containsExactly("rwx------");
  }
}
