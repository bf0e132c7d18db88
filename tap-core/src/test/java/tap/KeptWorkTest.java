package tap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Source;
import tap.format.Split;
import tap.format.text.TextFormat;
import tap.type.RecordType;

/** Kept work as a cache of private data: what it is keyed by, who can read it, and when it goes. */
class KeptWorkTest extends PipelineFixture {
  private static Pipe<Item> counts(Pipe<String> words, Pipe<Item> output) {
    new Phase()
        .named("count")
        .reads(words)
        .map(ReuseTest.Parse.class)
        .groupBy("key")
        .combine(ReuseTest.Sum.class)
        .writes(output);
    return output;
  }

  private RunReport count(Tap tap, String input, String output) {
    return tap.produces(counts(new Pipe<>(path(input)), Pipe.of(Item.class).at(path(output))))
        .run();
  }

  private RunReport countDay(String day) {
    return count(tap().date(day), "in/{yyyy-MM-dd}", "out/{yyyy-MM-dd}");
  }

  private List<Path> keptFiles() throws IOException {
    try (Stream<Path> files = Files.walk(dir.resolve("work/kept"))) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  private String keptText() throws IOException {
    StringBuilder text = new StringBuilder();
    for (Path file : keptFiles()) {
      text.append(Files.readString(file, ISO_8859_1));
    }
    return text.toString();
  }

  @Test
  void onlyTheOwnerCanEnterKeptWorkAndIntermediates() throws IOException {
    file("in/a.txt", "secret");
    rows(counts(new Pipe<>(path("in")), Pipe.of(Item.class)));
    for (String folder : List.of("work/kept", "work/intermediates")) {
      assertThat(Files.getPosixFilePermissions(dir.resolve(folder)))
          .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }
  }

  @Test
  void theRowsOfADeletedFileAreGoneAfterTheNextRunEvenIfThatFails() throws IOException {
    file("in/a.txt", "public");
    file("in/b.txt", "secret");
    count(tap(), "in", "out");
    assertThat(keptText()).contains("secret");
    Files.delete(dir.resolve("in/b.txt"));
    count(tap(), "in", "out");
    assertThat(keptText()).contains("public").doesNotContain("secret");
    Files.delete(dir.resolve("in/a.txt"));
    assertThatThrownBy(() -> count(tap(), "in", "out")).isInstanceOf(TapException.class);
    assertThat(keptFiles()).isEmpty();
  }

  @Test
  void anEarlierDaysWorkServesALateFileAndGoesWithItsInput() throws IOException {
    file("in/2026-03-01/a.txt", "secret");
    file("in/2026-03-02/a.txt", "public");
    countDay("2026-03-01");
    countDay("2026-03-02");
    file("in/2026-03-01/late.txt", "secret");
    assertThat(countDay("2026-03-01").filesReused("count")).isEqualTo(1);
    Files.delete(dir.resolve("in/2026-03-01/a.txt"));
    assertThat(countDay("2026-03-02").ran()).isEmpty();
    assertThat(keptText()).contains("public").doesNotContain("secret");
  }

  @Test
  void aLongHistoryKeepsNoMoreThanAShortOne() throws IOException {
    List<Integer> sizes = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      String day = LocalDate.of(2026, 3, 1).plusDays(i).toString();
      file("in/" + day + "/a.txt", "word");
      countDay(day);
      sizes.add(keptFiles().size());
    }
    assertThat(sizes.get(11)).isEqualTo(sizes.get(8)).isGreaterThan(sizes.get(0));
  }

  @Test
  void whatAnEarlierReleaseKeptIsRemovedAndAUsersFileIsNot() {
    String old = file("work/kept/" + "a".repeat(32) + "-" + "b".repeat(32), "secret");
    String note = file("work/kept/note.txt", "mine");
    file("in/a.txt", "word");
    count(tap(), "in", "out");
    assertThat(Path.of(old)).doesNotExist();
    assertThat(Path.of(note)).hasContent("mine");
  }

  record Dated(String day, int value) {}

  @Test
  void linkedFilesInTwoDaysFoldersEachGetTheirOwnDay() throws IOException {
    Pipe<Item> seed = Pipe.of(Item.class).at(path("seed.avro"));
    new Phase().reads(items("a1")).writes(seed);
    tap().produces(seed).run();
    List<String> days = List.of("2026-03-01", "2026-03-02");
    for (String day : days) {
      Path folder = Files.createDirectories(dir.resolve("in/day=" + day));
      Files.createLink(folder.resolve("a.avro"), dir.resolve("seed.avro"));
    }
    for (String day : days) {
      Phase first =
          new Phase()
              .reads(Pipe.of(Dated.class).at(path("in/day={yyyy-MM-dd}")))
              .groupBy("day")
              .combine((Iterable<Dated> all, TapContext<Dated> out) -> all.forEach(out::write));
      assertThat(rows(tap().date(day), output(Dated.class, first)))
          .containsExactly(new Dated(day, 1));
    }
  }

  @Test
  void aSideInputThatIsComputedFromASettingCounts() {
    file("in/a.txt", "a");
    for (String suffix : List.of("x", "y")) {
      MapFunction<String, String> setting = (line, out) -> out.write(out.get("suffix"));
      Pipe<String> side =
          output(
              String.class,
              new Phase().reads(Pipe.from(String.class, List.of(""))).map(setting).fusable());
      Pipe<String> lines = Pipe.of(String.class).at(path("in"));
      MapFunction<String, String> append =
          (line, out) -> out.write(line + out.read(side).iterator().next());
      Phase shortcut = new Phase().reads(lines).dependsOn(side).map(append);
      Pipe<String> output = Pipe.of(String.class).at(path("out")).format(new TextFormat());
      new Phase().reads(lines, side).fusable().whenSmall(side, 10_000, shortcut).writes(output);
      assertThat(rows(tap().set("suffix", suffix), output)).containsExactly("a" + suffix);
    }
  }

  /** A table with a split for each line of a file, whose version is that line. */
  record Table(String file) implements Source<String> {
    @Override
    public String describe() {
      return "table t";
    }

    @Override
    public Optional<String> version() {
      return Optional.empty();
    }

    @Override
    public List<Split<String>> splits(RecordType<String> type, long splitBytes) throws IOException {
      List<String> lines = Files.readAllLines(Path.of(file));
      return IntStream.range(0, lines.size())
          .<Split<String>>mapToObj(i -> new Shard("shard " + i, "table t", 1, lines.get(i)))
          .toList();
    }
  }

  record Shard(String id, String path, long bytes, String words) implements Split<String> {
    @Override
    public Optional<String> contentVersion() {
      return Optional.of(words);
    }

    @Override
    public RecordReader<String> open(ReadContext context) {
      Iterator<String> each = List.of(words.split(" ")).iterator();
      return new RecordReader<>() {
        private String word = "";

        @Override
        public boolean next() {
          word = each.hasNext() ? each.next() : "";
          return !word.isEmpty();
        }

        @Override
        public String record() {
          return word;
        }

        @Override
        public String position() {
          return id;
        }

        @Override
        public void close() {}
      };
    }
  }

  @Test
  void onlyTheChangedSplitsOfAConnectorAreRead() {
    List<Long> read = new ArrayList<>();
    for (String shards : List.of("a b\nb\nc", "a b\nc c\nc")) {
      Pipe<String> words = Pipe.of(String.class).source(new Table(file("table", shards)));
      Pipe<Item> counts = counts(words, Pipe.of(Item.class).at(path("out")));
      read.add(tap().produces(counts).run().filesRead("count"));
    }
    assertThat(read).containsExactly(3L, 1L);
    assertThat(rows(Pipe.of(Item.class).at(path("out")))).isEqualTo(list("a1 b1 c3"));
  }

  /** Arguments: input, output. Prints the number of lines read. */
  public static void main(String[] args) {
    Pipe<Item> counts = counts(new Pipe<>(args[0]), Pipe.of(Item.class).at(args[1]));
    System.out.println(
        new Tap(KeptWorkTest.class).quiet(true).produces(counts).run().counter("lines"));
  }

  @Test
  void aSecondUserGetsAWorkFolderOfTheirOwn() throws IOException {
    file("in/a.txt", "word");
    Path others = Files.createDirectories(dir.resolve("shared/.tap/KeptWorkTest"));
    Files.setPosixFilePermissions(others, PosixFilePermissions.fromString("r-xr-xr-x"));
    List<String> command = new ArrayList<>();
    if (Files.isWritable(others)) {
      // Root ignores modes until it drops its capabilities.
      command.addAll(List.of("setpriv", "--bounding-set=-all", "--inh-caps=-all"));
    }
    command.addAll(ChildJvm.command("256m", KeptWorkTest.class, path("in"), path("shared/out")));
    assertThat(ChildJvm.lines(command)).endsWith("1");
    assertThat(others).isEmptyDirectory();
  }

  /** Runs a script with a small disk at {@code disk}, in which {@code "$@"} is the program. */
  private List<String> onSmallDisk(String script) throws IOException {
    String mount = "mount -t tmpfs -o size=8m none " + Files.createDirectory(dir.resolve("disk"));
    List<String> command =
        new ArrayList<>(List.of("unshare", "--map-root-user", "--mount", "sh", "-c"));
    assumeTrue(
        Files.isExecutable(Path.of("/usr/bin/unshare"))
            && ChildJvm.lines(Stream.concat(command.stream(), Stream.of(mount)).toList()).isEmpty(),
        "this user cannot mount a small disk");
    command.addAll(List.of(mount + " && cd " + dir + " && " + script, "sh"));
    command.addAll(ChildJvm.command("256m", KeptWorkTest.class));
    return ChildJvm.lines(command);
  }

  @Test
  void keptWorkGivesWayOnASmallDisk() throws IOException {
    String words =
        IntStream.range(0, 40_000)
            .mapToObj(i -> "word" + i % 20_000 + "\n")
            .collect(Collectors.joining());
    IntStream.range(0, 20).forEach(i -> file("many/" + i + ".txt", words));
    IntStream.range(0, 2).forEach(i -> file("few/" + i + ".txt", words));
    assertThat(
            onSmallDisk(
                """
                "$@" many disk/a
                "$@" few disk/b
                cat /dev/zero >disk/filler 2>/dev/null; truncate -s -40K disk/filler
                "$@" few disk/c
                """))
        .filteredOn(line -> !line.contains("SLF4J"))
        .containsExactly("800000", "80000", "80000");
  }
}
