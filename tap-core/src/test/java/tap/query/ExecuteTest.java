package tap.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tap.Pipe;
import tap.Printed;
import tap.RunReport;
import tap.query.op.Count;
import tap.query.op.Div;
import tap.query.op.GT;
import tap.query.op.LT;

class ExecuteTest extends QueryFixture {
  private static final String RULE = "-----------------------\n";

  /** Gives the setting "greeting", and counts its calls. */
  static final class Greet extends CascalogFunction {
    @Override
    public void prepare(FlowProcess process, OperationCall call) {
      call.setContext(process.getProperty("greeting"));
    }

    @Override
    public void operate(FlowProcess process, FunctionCall call) {
      process.increment("greet", "calls", 1);
      call.getOutputCollector().add(new Tuple(call.getContext()));
    }

    @Override
    public void cleanup(FlowProcess process, OperationCall call) {
      process.increment("greet", "tasks " + call.getArgumentFields(), 1);
    }
  }

  @AfterEach
  void forgetSettings() {
    Api.setApplicationConf(Map.of());
  }

  private static String printed(Runnable program) {
    return Printed.by(program).out().replace(System.lineSeparator(), "\n");
  }

  private static String block(String rows) {
    return "\n\nRESULTS\n" + RULE + rows + RULE;
  }

  private QueryTap text(String name) {
    return Api.hfsTextline(folder.resolve(name).toString());
  }

  private Object identity(String file) throws IOException {
    BasicFileAttributes now = Files.readAttributes(folder.resolve(file), BasicFileAttributes.class);
    return List.of(now.fileKey(), now.lastModifiedTime());
  }

  @Test
  void aPrintedRowCannotSteerTheTerminal() {
    Subquery query = new Subquery("?text").predicate(List.of("a\033[2J"), "?text");
    assertThat(printed(() -> Api.execute(new StdoutTap(), query)))
        .isEqualTo(block("a\\u001b[2J\n"));
  }

  @Test
  void stdoutTapPrintsEveryTimeAndLeavesNothingBehind() {
    StdoutTap out = new StdoutTap();
    Subquery query = new Subquery("?a", "!b").predicate(List.of(row("né", null)), "?a", "!b");
    for (int run = 0; run < 2; run++) {
      assertThat(printed(() -> Api.execute(out, query))).isEqualTo(block("né\tnull\n"));
    }
    assertThat(Path.of(".tap", "query-a-b")).doesNotExist();
  }

  @Test
  void severalSinksAndTrapsShareOneRun() throws IOException {
    Subquery inverses =
        new Subquery("?q")
            .predicate(List.of(0, 2), "?n")
            .predicate(new Div(), "?n")
            .out("?q")
            .predicate(Option.trap(new StdoutTap()));
    Subquery none = new Subquery("?q").predicate(inverses, "?q").predicate(new GT(), "?q", 1);

    String printed =
        printed(
            () ->
                Api.execute(
                    "several",
                    List.of(new StdoutTap(), text("out"), new StdoutTap()),
                    List.of(none, inverses, inverses)));

    assertThat(printed).isEqualTo(block("") + block("0.5\n") + block("0\n"));
    assertThat(Files.readAllLines(folder.resolve("out/part-00000"))).containsExactly("0.5");
  }

  /** Declared anew each time, with new generated variables. */
  private Subquery longLines(int least) {
    PredicateMacro isLong = Api.comp(Api.partial(new LT(), least), Api.fn(String::length));
    return new Subquery("?count")
        .predicate(text("in"), "?line")
        .predicate(Api.negate(Api.negate(isLong)), "?line")
        .predicate(new Count(), "?count");
  }

  @Test
  void aFileSinkIsSkippedUntilItsInputOrItsQueryChanges() throws IOException {
    Files.createDirectory(folder.resolve("in"));
    Files.writeString(folder.resolve("in/A.java"), "a\nbbb\ncccc\n");
    Path result = folder.resolve("out/part-00000");

    Api.execute(text("out"), longLines(2));
    Object first = identity("out/part-00000");
    Api.execute(text("beside"), longLines(0));
    Api.execute(text("out"), longLines(2));
    assertThat(identity("out/part-00000")).isEqualTo(first);
    assertThat(result).hasContent("2");

    Api.execute(text("out"), longLines(3));
    assertThat(result).hasContent("1");
    Files.writeString(folder.resolve("in/more"), "ddddd\n");
    Api.execute(text("out"), longLines(3));
    assertThat(result).hasContent("2");
  }

  @Test
  void reorderingPredicatesRerunsNothing() {
    Predicate ages = new Predicate(AGES, new Fields("?p", "?age"));
    Predicate likes = new Predicate(LIKES, new Fields("?p", "_"));
    Predicate young = new Predicate(new LT(), new Fields("?age", 30));
    Pipe<?> before = new Subquery(new Fields("?p"), ages, likes, young).writes(text("out"));
    Pipe<?> after = new Subquery(new Fields("?p"), young, likes, ages).writes(text("out"));

    assertThat(tap().produces(before).run().ran()).isNotEmpty();
    assertThat(tap().produces(after).run().ran()).isEmpty();
  }

  @Test
  void operationsSeeTheApplicationConfAndAChangeRerunsThem() {
    Subquery greeting =
        new Subquery("?g").predicate(List.of(1), "?n").predicate(new Greet(), "?n").out("?g");
    Pipe<String> out = Pipe.of(String.class).at(folder.resolve("out.txt").toString());
    for (String word : List.of("hello", "goodbye")) {
      Api.setApplicationConf(Map.of("greeting", word));
      Api.execute(out, greeting);
      assertThat(folder.resolve("out.txt")).hasContent(word);
    }
  }

  @Test
  void filtersRunBeforeTheJoinAndFunctions() {
    Subquery query =
        new Subquery("?food", "!g")
            .predicate(new Greet(), "?age")
            .out("!g")
            .predicate(LIKES, "?p", "?food")
            .predicate(AGES, "?p", "?age")
            .predicate(new GT(), "?age", 25);

    RunReport report = tap().produces(query.writes(listPipe())).run();

    assertThat(report.counter("greet.calls")).isEqualTo(2);
    assertThat(report.counter("greet.tasks [?age]")).isEqualTo(1);
  }

  @Test
  void unusedVariablesAreDroppedBeforeAShuffle() {
    // A value that cannot be stored would fail the run if it reached one.
    check(
        new Subquery("?food", "?n")
            .predicate(AGES, "?p", "?age")
            .predicate((Object age) -> new Object(), "?age")
            .out("?unstorable")
            .predicate((Object value) -> value != null, "?unstorable")
            .predicate(LIKES, "?p", "?food")
            .predicate(new Count(), "?n"),
        "tea 3",
        "jam 1");
  }

  @Test
  void delimitedTextNamesTheModuleThatItNeeds() {
    assertThatThrownBy(() -> Api.hfsDelimited("x")).hasMessageContaining("tap:tap-formats");
  }
}
