package tap.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.testing.TapAssertions.assertRows;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Pipe;
import tap.Tap;
import tap.query.Api;
import tap.query.DelimitedTap;
import tap.query.Fields;
import tap.query.Option;
import tap.query.Predicate;
import tap.query.PredicateMacro;
import tap.query.PredicateMacroTemplate;
import tap.query.StdoutTap;
import tap.query.Subquery;
import tap.query.op.Count;
import tap.query.op.Div;
import tap.query.op.Equals;
import tap.query.op.GT;
import tap.query.op.LT;
import tap.query.op.Limit;
import tap.query.op.Sum;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;
import tap.type.RecordType;

/** The samples in docs/queries.md, and delimited text, which needs tap-formats. */
@ExtendWith(WorkspaceExtension.class)
class QueryManualTest {
  private Workspace workspace;

  @BeforeEach
  void use(Workspace fresh) {
    workspace = fresh;
  }

  private List<String> rows(Subquery query) {
    Pipe<List<Object>> rows = query.writes(Pipe.of(RecordType.listOf(RecordType.any())));
    return workspace.rows(rows).stream().map(Object::toString).toList();
  }

  @Test
  void twoSpellings() {
    Subquery young =
        new Subquery(
            new Fields("?person", "?age"),
            new Predicate(Playground.AGE, new Fields("?person", "?age")),
            new Predicate(new LT(), new Fields("?age", 26)));
    Api.execute(new StdoutTap(), young);

    Subquery popular =
        new Subquery("?person", "?fans")
            .predicate(Playground.FOLLOWS, "_", "?person")
            .predicate(new Count(), "?fans")
            .predicate(new GT(), "?fans", 2);

    assertRows(rows(young)).are("[david, 25]", "[emily, 25]");
    assertRows(rows(popular)).are("[bob, 3]", "[gary, 3]");
  }

  @Test
  void outerJoinAndNegation() {
    Subquery silent =
        new Subquery("?person", "!!gender")
            .predicate(Playground.AGE, "?person", "_")
            .predicate(Playground.GENDER, "?person", "!!gender")
            .predicate(Api.negate(Playground.FOLLOWS), "?person", "_");

    assertRows(rows(silent)).are("[gary, m]", "[kumar, null]");
  }

  @Test
  void buffer() {
    Subquery oldest =
        new Subquery("?gender", "?name")
            .predicate(Playground.AGE, "?person", "?age")
            .predicate(Playground.GENDER, "?person", "?gender")
            .predicate(Option.sort(new Fields("?age")))
            .predicate(Option.reverse(true))
            .predicate(new Limit(1), "?person")
            .out("?name");

    assertRows(rows(oldest)).are("[f, luanne]", "[m, bob]");
  }

  @Test
  void lambdas() {
    Subquery longWords =
        new Subquery("?word")
            .predicate(Playground.SENTENCE, "?sentence")
            .predicate((String text) -> Stream.of(text.split(" ")), "?sentence")
            .out("?word")
            .predicate((String word) -> word.length() > 4, "?word");

    assertRows(rows(longWords)).are("[river]", "[rises]", "[clouds]");
  }

  @Test
  void template() {
    PredicateMacro mean =
        PredicateMacroTemplate.build("?value")
            .out("?mean")
            .predicate(new Count(), "?count")
            .predicate(new Sum(), "?value")
            .out("?sum")
            .predicate(new Div(), "?sum", "?count")
            .out("?mean");

    Subquery query =
        new Subquery("?m").predicate(List.of(1, 2), "?n").predicate(mean, "?n").out("?m");
    assertRows(rows(query)).are("[1.5]");
  }

  record Order(String user, long ts, long cents) {}

  record Spent(String user, long total) {}

  @Test
  void inAPipeline() {
    workspace.write("orders.csv", "user,ts,cents", "ann,1,5", "bob,2,7", "ann,3,1");
    Tap tap = workspace.tap();

    Pipe<Order> orders = Pipe.of(Order.class).at("orders.csv");
    Pipe<Spent> spent = Pipe.of(Spent.class).at("spent.tsv");
    new Subquery("?user", "?total")
        .predicate(orders, "?user", "?cents")
        .predicate(new Sum(), "?cents")
        .out("?total")
        .writes(spent);
    tap.produces(spent).run();

    assertRows(workspace.rows(spent)).are(new Spent("ann", 6), new Spent("bob", 7));
  }

  @Test
  void aPipeWithNoTypeGetsAColumnForEachOutput() {
    for (int age : List.of(61, 44)) {
      Subquery query =
          new Subquery("?first-name", "?age")
              .predicate(Playground.AGE, "?first-name", "?age")
              .predicate(new Equals(), "?age", age);
      workspace.run(query.writes(new Pipe<>("out.tsv")), query.writes(new Pipe<>("out.jsonl")));
    }

    assertThat(workspace.path("out.tsv")).hasContent("first-name\tage\nbob\t44");
    assertThat(workspace.path("out.jsonl")).hasContent("{\"first-name\":\"bob\",\"age\":44}");
  }

  private DelimitedTap table(String name) {
    return Api.hfsDelimited(workspace.path(name).toString());
  }

  @Test
  void delimitedTextWithAHeaderADelimiterAndClasses() {
    workspace.write("in", "name;age", "\"a;b\"; 30", "c;");
    DelimitedTap in = table("in").delimiter(';').withHeader();

    Api.execute(
        table("out").withHeader(),
        new Subquery("?name", "!next")
            .predicate(in.classes(String.class, Integer.class), "?name", "!age")
            .predicate((Integer age) -> age == null ? null : age + 1, "!age")
            .out("!next")
            .predicate(Option.DISTINCT, false));

    assertThat(workspace.path("out/part-00000")).hasContent("name\tnext\na;b\t31\nc\t");
    assertRows(rows(Api.selectFields(in, new Fields("name")))).are("[a;b]", "[c]");
  }

  @Test
  void aBadCellOrARaggedRowFailsWithItsFileAndLine() {
    workspace.write("in", "a\t1", "b\tmany", "c");
    Subquery typed =
        new Subquery("?n").predicate(table("in").classes(String.class, Long.class), "_", "?n");
    assertThatThrownBy(() -> rows(typed)).hasMessageContainingAll("line 2", "column 2", "many");
    assertThatThrownBy(() -> rows(new Subquery("?n").predicate(table("in"), "_", "?n")))
        .hasMessageContainingAll("line 3", "has 2 fields");
  }
}
