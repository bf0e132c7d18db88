package tap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

class TapAppTest {
  record Amount(String name, long cents) {}

  static final class Parse extends BaseMapper<String, Amount> {
    @Override
    public void map(String line, TapContext<Amount> context) {
      context.count("lines", 1);
      context.write(new Amount(line.split(" ")[0], cents(line)));
    }

    private static long cents(String line) {
      return Long.parseLong(line.split(" ")[1]);
    }
  }

  static final class Total extends BaseReducer<Amount, String> {
    @Override
    public void reduce(Iterable<Amount> group, TapContext<String> context) {
      String name = "";
      long cents = 0;
      for (Amount amount : group) {
        name = amount.name();
        cents += amount.cents();
      }
      context.write(name + " " + cents + context.get("unit"));
    }
  }

  static final class Totals extends TapApp {
    @Parameters(index = "0", paramLabel = "DIR")
    String dir;

    @Option(names = "--by")
    String key = "name";

    @Override
    protected void define(Tap tap) {
      Pipe<Amount> amounts = Pipe.of(Amount.class);
      Pipe<String> totals = Pipe.of(String.class).at(dir + "/totals.txt");
      new Phase()
          .named("parse")
          .reads(new Pipe<>(dir + "/in.txt"))
          .map(Parse.class)
          .writes(amounts);
      new Phase()
          .named("total")
          .reads(amounts)
          .groupBy(key)
          .sortBy(key)
          .reduce(Total.class)
          .writes(totals);
      tap.set("unit", "c").produces(totals);
    }
  }

  @TempDir Path dir;

  @BeforeEach
  void writeInput() throws IOException {
    Files.writeString(dir.resolve("in.txt"), "a 1\nb 2\na 3\n");
  }

  private RunReport run(String... options) {
    return new Totals()
        .run(Stream.concat(Stream.of(dir.toString()), Stream.of(options)).toArray(String[]::new));
  }

  private TapException failure(String... options) {
    return catchThrowableOfType(TapException.class, () -> run(options));
  }

  @Test
  void aRunSaysWhyAndHowMuchAndThenOneLineAndWhenQuietNothing() {
    Printed first = Printed.by(this::run);

    assertThat(first.out()).isEmpty();
    assertThat(first.err())
        .containsPattern("Running parse: \\w+")
        .containsPattern("parse +ran +3 +3 +12 B +\\d+ B +[\\d.]+ m?s +\\w+")
        .containsPattern("parse +lines +3")
        .containsPattern("Totals: done in .* \\(2 ran\\)\n$");
    assertThat(Printed.by(this::run))
        .isEqualTo(new Printed("", "Totals: all is up to date (2 phases)\n"));
    assertThat(Printed.by(() -> run("--quiet", "--force"))).isEqualTo(new Printed("", ""));
  }

  @Test
  void theReportHasPhasesReasonsAndCounters() throws IOException {
    assertThat(run("--quiet").ran()).containsExactly("parse", "total");

    RunReport forced = run("--quiet", "--force=total");
    assertThat(forced.ran()).containsExactly("total");
    assertThat(forced.skipped()).containsExactly("parse");
    assertThat(forced.reason("parse")).isEqualTo("up to date");
    assertThat(forced.counters("parse")).isEqualTo(Map.of("lines", 3L));
    assertThat(forced.periods()).isEmpty();
    assertThatThrownBy(() -> forced.reason("sum")).hasMessageContaining("parse, total");

    Files.writeString(dir.resolve("in.txt"), "a 1\n");
    assertThat(run("--quiet").reason("parse")).contains("in.txt");
  }

  @Test
  void theCommandLineWinsOverDefine() throws IOException {
    run(
        "--quiet",
        "-Dunit= cents",
        "--threads",
        "1",
        "--memory",
        "8m",
        "--work-dir",
        dir + "/work");

    assertThat(Files.readAllLines(dir.resolve("totals.txt")))
        .containsExactlyInAnyOrder("a 4 cents", "b 2 cents");
    assertThat(dir.resolve("work")).isNotEmptyDirectory();
    assertThat(dir.resolve(".tap")).doesNotExist();
  }

  @Test
  void aDryRunGivesSourceLinesAndWritesNothing() {
    assertThat(
            Printed.by(
                    () -> assertThat(run("--dry-run").wouldRun()).containsExactly("parse", "total"))
                .out())
        .startsWith("Totals: dry run, 2 of 2 phases would run\n")
        .containsPattern("parse +TapAppTest.java:\\d+ +would run +\\w+");
    assertThat(dir.toFile().list()).containsExactly("in.txt");
  }

  @Test
  void anExceptionInUserCodeNamesThePlaceAndOnlyTheUsersFrames() throws IOException {
    Files.writeString(dir.resolve("in.txt"), "a 1\nb two\n");

    TapException failure = failure("--quiet");

    List<String> lines = failure.getMessage().lines().toList();
    assertThat(lines.get(0))
        .startsWith("Phase parse failed")
        .contains("in.txt, line 2", "NumberFormatException", "two");
    assertThat(lines.get(1)).startsWith("    at tap.TapAppTest$Parse.cents(TapAppTest.java:");
    assertThat(lines.get(2)).startsWith("    at tap.TapAppTest$Parse.map(TapAppTest.java:");
    assertThat(lines).hasSize(3);
    assertThat(failure).hasRootCauseInstanceOf(NumberFormatException.class);
    assertThat(failure.exitCode()).isEqualTo(1);
    assertThat(failure.report().failed()).containsExactly("parse");
  }

  @Test
  void mistakesInTheDeclarationComeTogetherWithNoStackTrace() {
    TapException failure = failure("--by", "nam");

    assertThat(failure.getMessage().lines()).hasSize(3);
    assertThat(failure)
        .hasMessageContainingAll("2 mistakes", "groupBy(\"nam\")", "sortBy(\"nam\")");
    assertThat(failure.exitCode()).isEqualTo(1);
  }

  @Test
  void wrongUsageIsStatus2AndRunsNothing() {
    for (String option :
        List.of(
            "--nope",
            "--force=sum",
            "--date=2026-12-30",
            "--from=2026-12-30",
            "--report=" + dir + "/in.txt",
            "--report=" + dir)) {
      assertThat(failure(option).exitCode()).as(option).isEqualTo(2);
    }
    assertThat(dir.resolve("totals.txt")).doesNotExist();
    assertThat(dir.resolve("in.txt")).hasContent("a 1\nb 2\na 3\n");
  }

  @Test
  void anExceptionInDefineIsAFailureWithItsLine() {
    TapApp broken =
        new TapApp() {
          @Override
          protected void define(Tap tap) {
            throw new IllegalStateException("no config");
          }
        };

    assertThatThrownBy(broken::run)
        .hasMessageMatching(
            "java.lang.IllegalStateException: no config\n +at .*define\\(TapAppTest.java:\\d+\\)");
  }

  @Test
  void helpListsOwnAndStandardOptions() {
    assertThat(Printed.by(() -> new Totals().run("--help")).out())
        .contains(
            "Usage: Totals [OPTIONS] DIR",
            "--by",
            "--dry-run",
            "--force[=NAME]",
            "--memory=SIZE",
            "-D=KEY=VALUE");
  }

  @Test
  void theGraphIsMermaidWithNamesAsText() {
    Pipe<String> out = Pipe.of(String.class).at("out");
    new Phase()
        .named("a\"] --> <b>")
        .reads(Pipe.of(String.class).at("in"))
        .dependsOn(Pipe.of(String.class).at("side"))
        .writes(out);

    assertThat(new Tap(getClass()).produces(out).graph())
        .isEqualTo(
            """
            flowchart LR
              n0[("in")]
              n1[("side")]
              n2["a#34;#93; --#62; #60;b#62;"]
              n3[("out")]
              n0 --> n2
              n1 -.-> n2
              n2 --> n3
            """);
    assertThat(Printed.by(() -> run("--graph")).out()).contains("n1[\"parse\"]", "n1 --> n2");
    assertThat(dir.toFile().list()).containsExactly("in.txt");
  }

  @Test
  void theJsonReportIsWrittenWhateverHappens() throws IOException {
    Path file = dir.resolve("reports/run.json");
    String report = "--report=" + file;
    ObjectMapper json = new ObjectMapper();

    run("--quiet", report, "--dry-run");
    assertThat(json.readTree(file.toFile()).at("/status").asText()).isEqualTo("stale");

    run("--quiet", report);
    JsonNode done = json.readTree(file.toFile());
    assertThat(done.at("/status").asText()).isEqualTo("done");
    assertThat(done.at("/runs/0/phases/0/counters/lines").asLong()).isEqualTo(3);
    assertThat(done.at("/runs/0/phases/1/recordsOut").asLong()).isEqualTo(2);
    assertThat(done.at("/runs/0/phases/1/heaviestKeys").toString())
        .matches("\\{\".*a.*\":2,\".*b.*\":1}");

    Files.writeString(dir.resolve("in.txt"), "a x\n");
    failure("--quiet", report);
    JsonNode failed = json.readTree(file.toFile());
    assertThat(failed.findValuesAsText("status"))
        .containsExactly("failed", "failed", "failed", "not run");
    assertThat(failed.at("/runs/0/error").asText()).contains("line 1");

    failure("--by=nam", report);
    assertThat(json.readTree(file.toFile()).at("/runs/0/error").asText()).contains("no field nam");
  }

  @Test
  void aReportIsNotLeftWhereTheNextRunWouldReadIt() throws IOException {
    Path in = dir.resolve("in.txt");
    Files.delete(in);
    Files.writeString(Files.createDirectory(in).resolve("a.txt"), "a 1\n");

    assertThatThrownBy(() -> run("--quiet", "--report", in + "/run.json"))
        .hasMessageEndingWith(
            "run.json: it would be part of the input %s. Put it somewhere else", in);
    assertThat(in.resolve("run.json")).doesNotExist();
    assertThat(run("--quiet", "--report", in + "/_run.json").ran()).isEmpty();
  }

  @Test
  void aReportIsNotLeftInAnOutputFolder() {
    Pipe<String> copy = Pipe.of(String.class).at(dir + "/copy");
    new Phase().reads(Pipe.from(String.class, List.of("a"))).writes(copy);
    Tap tap = new Tap(getClass()).quiet(true).produces(copy);

    assertThatThrownBy(() -> tap.run().write(dir.resolve("copy/run.html")))
        .hasMessageContaining("part of the output " + dir + "/copy");
    assertThat(tap.run().ran()).isEmpty();
  }

  @Test
  void keptWorkIsReportedShownAndRemoved() throws IOException {
    Path in = dir.resolve("in.txt");
    Files.delete(in);
    Files.createDirectory(in);
    for (String name : List.of("a", "b", "c")) {
      Files.writeString(in.resolve(name + ".txt"), (name + " 1\n").repeat(1000));
    }
    run("--quiet");
    Files.writeString(in.resolve("d.txt"), "d 1\n");

    assertThat(Printed.by(this::run).err()).contains("read 1 of 4 files, reused 3");
    assertThat(Printed.by(() -> run("--kept")).out())
        .matches("[1-9].* of kept work in .*Totals/kept\n");
    assertThat(Printed.by(() -> run("--clear-kept")).out()).startsWith("Removed ");

    Files.writeString(in.resolve("e.txt"), "e 1\n");
    assertThat(run("--quiet", "--keep", "0").filesReused("parse")).isZero();
    assertThat(Printed.by(() -> run("--kept")).out()).startsWith("0 B ");
    assertThat(Files.readAllLines(dir.resolve("totals.txt")))
        .containsExactlyInAnyOrder("a 1000c", "b 1000c", "c 1000c", "d 1c", "e 1c");
  }

  @Test
  void aTemporaryPipelineIsReadAndLeavesNothing() {
    Pipe<Amount> amounts = Pipe.of(Amount.class);
    new Phase().reads(Pipe.from(String.class, List.of("a 1"))).map(Parse.class).writes(amounts);
    Tap tap = new Tap(getClass()).quiet(true).workDir(dir + "/unused").temporary();

    try (Stream<Amount> rows = tap.read(amounts)) {
      assertThat(rows).containsExactly(new Amount("a", 1));
    }
    assertThat(tap.produces(amounts).run().ran()).isEmpty();
    tap.close();

    assertThat(tap.run().ran()).containsExactly("Parse");
    tap.close();
    assertThat(dir.toFile().list()).containsExactly("in.txt");
  }
}
