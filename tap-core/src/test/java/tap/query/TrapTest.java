package tap.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import tap.Pipe;
import tap.RunReport;
import tap.TapException;
import tap.query.op.Count;
import tap.query.op.DistinctCount;
import tap.query.op.Div;
import tap.query.op.GT;
import tap.query.op.Plus;
import tap.query.op.Sum;

class TrapTest extends QueryFixture {
  private static final List<List<Object>> DIVISORS =
      List.of(row("a", 2, "x"), row("b", 0, "y"), row("c", 4, "z"));

  record Bad(String k, Long next) {}

  /** Gives its input, and then throws if that is 0. */
  static final class GivesThenThrows extends CascalogFunction {
    @Override
    public void operate(FlowProcess process, FunctionCall call) {
      call.getOutputCollector().add(call.getArguments());
      if (call.getArguments().getInteger(0) == 0) {
        throw new AssertionError("zero");
      }
    }
  }

  private static Subquery quotients() {
    return new Subquery("?q")
        .predicate(DIVISORS, "?k", "?n", "_")
        .predicate(new Plus(), "?n", 0)
        .out("?next")
        .predicate(new Div(), 8, "?next")
        .out("?q");
  }

  @Test
  void withoutATrapTheRunFailsAndNamesThePredicateAndItsInputs() {
    assertThatThrownBy(() -> rows(quotients()))
        .isInstanceOf(TapException.class)
        .hasMessageContaining("Div(8, ?next) -> ?q failed on [8, 0]")
        .hasRootCauseInstanceOf(ArithmeticException.class);
  }

  @Test
  void theRowIsStoredAsBoundAtThatPointAndCounted() throws IOException {
    QueryTap trap = Api.hfsTextline(folder.resolve("bad").toString());
    Pipe<List<Object>> result = quotients().predicate(Option.trap(trap)).writes(listPipe());

    RunReport report = tap().produces(result).run();

    assertThat(text(read(result))).containsExactlyInAnyOrder("4.0", "2.0");
    assertThat(Files.readAllLines(folder.resolve("bad/part-00000"))).containsExactly("b\t0\ty\t0");
    assertThat(report.counter("trapped rows")).isEqualTo(1);
  }

  @Test
  void aTypedTrapIsFilledByName() {
    Pipe<Bad> trap = Pipe.of(Bad.class);
    check(quotients().predicate(Option.trap(trap)), "4.0", "2.0");
    assertThat(read(trap)).containsExactly(new Bad("b", 0L));
  }

  @Test
  void aTrappedRowGivesNoResults() {
    Pipe<List<Object>> trap = listPipe();
    Subquery query = new Subquery("?m").predicate(List.of(1, 0), "?n").predicate(Option.trap(trap));
    check(query.predicate(new GivesThenThrows(), "?n").out("?m"), "1");
    assertThat(read(trap)).containsExactly(row(0));
  }

  @Test
  void aTrapDoesNotCoverTheSubqueriesThatItsQueryReads() {
    Subquery outer =
        new Subquery("?q")
            .predicate(quotients().predicate(Option.DISTINCT, false), "?q")
            .predicate(new GT(), "?q", 0)
            .predicate(Option.trap(listPipe()));
    assertThatThrownBy(() -> rows(outer)).hasMessageContaining("division by zero");
  }

  @Test
  void aTrapDoesNotCoverTheQueriesThatReadItsQuery() {
    Subquery inner =
        new Subquery("?m")
            .predicate(List.of(1), "?n")
            .predicate(new GivesThenThrows(), "?n")
            .out("?m")
            .predicate(Option.DISTINCT, false)
            .predicate(Option.trap(listPipe()));
    Subquery outer =
        new Subquery("?q").predicate(inner, "?m").predicate(new Div(), "?m", 0).out("?q");
    assertThatThrownBy(() -> rows(outer)).hasMessageContaining("division by zero");
  }

  @Test
  void aTrappedRowIsInNoDistinctCountEither() {
    Pipe<List<Object>> trap = listPipe();
    check(
        new Subquery("?k", "?sum", "?different")
            .predicate(List.of(row("a", 1), row("a", "two"), row("a", 1), row("b", 5)), "?k", "?n")
            .predicate(new Sum(), "?n")
            .out("?sum")
            .predicate(new DistinctCount(), "?n")
            .out("?different")
            .predicate(Option.trap(trap)),
        "a 2 1",
        "b 5 1");
    assertThat(read(trap)).containsExactly(row("a", "two"));
  }

  @Test
  void aRowThatOneAggregatorRefusesIsInNoAggregate() {
    Pipe<List<Object>> trap = listPipe();
    List<List<Object>> rows =
        List.of(row(1, "a"), row(null, "a"), row(2, "a"), row("two", "b"), row(5, "c"));
    check(
        new Subquery("?k", "?count", "?sum")
            .predicate(rows, "!n", "?k")
            .predicate(new Count(), "?count")
            .predicate(new Sum(), "!n")
            .out("?sum")
            .predicate(Option.trap(trap)),
        "a 2 3",
        "c 1 5");
    assertThat(read(trap)).containsExactlyInAnyOrder(row(null, "a"), row("two", "b"));
  }

  /** Multiplies, and counts the rows that it is given after the shuffle. */
  static final class Product implements ParallelAgg {
    private static final long serialVersionUID = 1;
    private transient FlowProcess process;

    @Override
    public void prepare(FlowProcess flowProcess) {
      process = flowProcess;
    }

    @Override
    public List<Object> init(List<Object> input) {
      process.increment("shuffled", String.valueOf(input.get(0)), 1);
      return input;
    }

    @Override
    public List<Object> combine(List<Object> earlier, List<Object> later) {
      return List.of((Integer) earlier.get(0) * (Integer) later.get(0));
    }
  }

  @Test
  void onlyTheGroupsInWhichAnAggregatorThrowsAreShuffled() {
    Pipe<List<Object>> trap = listPipe();
    List<List<Object>> rows =
        List.of(row("a", 2), row(null, 5), row("a", 3), row(null, "x"), row(null, 7));
    Pipe<List<Object>> products =
        new Subquery("!k", "?product")
            .predicate(rows, "!k", "?n")
            .predicate(new Product(), "?n")
            .out("?product")
            .predicate(Option.trap(trap))
            .writes(Pipe.of(listPipe().type()).at(folder.resolve("products").toString()));

    assertThat(tap().produces(products).run().counters())
        .containsOnlyKeys("shuffled.5", "shuffled.x", "shuffled.7", "trapped rows");
    assertThat(text(read(products))).containsExactlyInAnyOrder("a 6", "null 35");
    assertThat(read(trap)).containsExactly(row(null, "x"));
  }

  @Test
  void aTotalThatOverflowsSetsItsWholeGroupAside() {
    Pipe<List<Object>> trap = listPipe();
    Subquery query = new Subquery("?sum").predicate(List.of(Long.MAX_VALUE, 1L), "?n");
    check(query.predicate(new Sum(), "?n").out("?sum").predicate(Option.trap(trap)));
    assertThat(read(trap)).containsExactly(row(Long.MAX_VALUE), row(1L));
  }

  @Test
  void aBufferThatThrowsSetsItsWholeGroupAside() {
    Pipe<List<Object>> trap = listPipe();
    List<List<Object>> rows = List.of(row("a", 1), row("a", "x"), row("a", 2), row("b", 4));
    check(
        new Subquery("?k", "?total")
            .predicate(rows, "?k", "?n")
            .predicate(new AggregationTest.RunningTotal(), "?n")
            .out("?total")
            .predicate(Option.trap(trap)),
        "b 4");
    assertThat(read(trap)).containsExactly(row("a", 1), row("a", "x"), row("a", 2));
  }

  @Test
  void queriesMayShareATrap() {
    Pipe<List<Object>> trap = listPipe();
    Subquery inner = quotients().predicate(Option.trap(trap));
    check(
        new Subquery("?r")
            .predicate(inner, "?q")
            .predicate((Double q) -> 8 / (q.intValue() - 2), "?q")
            .out("?r")
            .predicate(Option.trap(trap)),
        "4");
    assertThat(text(read(trap))).containsExactlyInAnyOrder("b 0 y 0", "2.0");
  }

  @Test
  void aTrapThatNothingCanReachIsEmpty() {
    Pipe<List<Object>> trap = listPipe();
    check(new Subquery("?n").predicate(List.of(1), "?n").predicate(Option.trap(trap)), "1");
    assertThat(read(trap)).isEmpty();
  }
}
