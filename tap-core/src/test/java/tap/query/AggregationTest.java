package tap.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tap.Pipe;
import tap.query.op.Avg;
import tap.query.op.Count;
import tap.query.op.DistinctCount;
import tap.query.op.Div;
import tap.query.op.FixedSample;
import tap.query.op.GT;
import tap.query.op.Limit;
import tap.query.op.LimitRank;
import tap.query.op.Max;
import tap.query.op.Min;
import tap.query.op.Sum;

class AggregationTest extends QueryFixture {
  private static final List<List<Object>> SCORES =
      List.of(row("a", 3, 1), row("a", 1L, 1), row("a", 2, 5), row("b", 7, 0), row("b", 7, 0));

  /** Joins a group's inputs into a text, and gives that as often as it is told. */
  static final class Spell extends CascalogAggregator {
    private final int times;

    Spell(int times) {
      this.times = times;
    }

    @Override
    public void start(FlowProcess process, AggregatorCall call) {
      call.setContext(call.getGroup().getString("?k"));
    }

    @Override
    public void aggregate(FlowProcess process, AggregatorCall call) {
      call.setContext((String) call.getContext() + call.getArguments().getInteger(0));
    }

    @Override
    public void complete(FlowProcess process, AggregatorCall call) {
      for (int i = 0; i < times; i++) {
        call.getOutputCollector().add(new Tuple(call.getContext() + "!".repeat(i)));
      }
    }
  }

  static final class RunningTotal extends CascalogBuffer {
    @Override
    public void operate(FlowProcess process, BufferCall call) {
      long total = 0;
      for (Iterator<TupleEntry> rows = call.getArgumentsIterator(); rows.hasNext(); ) {
        total += rows.next().getLong("?n");
        call.getOutputCollector().add(new Tuple(total));
      }
    }
  }

  /** Gives a scaled sum, the number of rows, and whether two partial results were combined. */
  static final class ScaledSum implements ParallelAgg {
    private long scale;

    @Override
    public void prepare(FlowProcess process) {
      scale = Long.parseLong((String) process.getProperty("scale"));
    }

    @Override
    public List<Object> init(List<Object> input) {
      return List.of(Long.parseLong((String) input.get(0)) * scale, 1, false);
    }

    @Override
    public List<Object> combine(List<Object> a, List<Object> b) {
      int later = (Integer) b.get(1);
      boolean merged = later > 1 || (Boolean) a.get(2);
      return List.of((Long) a.get(0) + (Long) b.get(0), (Integer) a.get(1) + later, merged);
    }
  }

  private static Subquery scores(String... outputs) {
    return new Subquery(outputs).predicate(SCORES, "?k", "?n", "?m");
  }

  @Test
  void groupsByTheOutputsThatAreBoundBeforeAggregation() {
    check(
        scores("?k", "?count", "?sn", "?sm", "?min", "?max", "?avg")
            .predicate(new Count(), "?count")
            .predicate(new Sum(), "?n", "?m")
            .out("?sn", "?sm")
            .predicate(Api.juxt(new Min(), new Max(), new Avg()), "?n")
            .out("?min", "?max", "?avg"),
        "a 3 6 7 1 3 2.0",
        "b 2 14 0 7 7 7.0");
  }

  @Test
  void filtersAndFunctionsFollowTheAggregatesThatTheyNeed() {
    check(
        scores("?k", "?share")
            .predicate(new GT(), "?count", 2)
            .predicate(new Div(), "?count", 2)
            .out("?share")
            .predicate(new Count(), "?count"),
        "a 1.5");
    check(scores("?k").predicate(new Count(), 2), "b");
  }

  @Test
  void noRowsGiveNoRowEvenForAGlobalCount() {
    check(scores("?c").predicate(new Count(), "?c"), "5");
    check(scores("?c").predicate(new GT(), "?n", 9).predicate(new Count(), "?c"));
  }

  @Test
  void distinctCountsGoWithEachOtherAndWithASort() {
    check(
        scores("?k", "?dn", "?dm", "?both", "?text")
            .predicate(Api.each(new DistinctCount()), "?n", "?m")
            .out("?dn", "?dm")
            .predicate(new DistinctCount(), "?n", "?m")
            .out("?both")
            .predicate(new Spell(1), "?n")
            .out("?text")
            .predicate(Option.SORT, "?n"),
        "a 3 2 3 a123",
        "b 1 1 1 b77");
    check(
        scores("?d", "?c")
            .predicate(new DistinctCount(), "?k")
            .out("?d")
            .predicate(new Count(), "?c"),
        "2 5");
  }

  @Test
  void aggregatorsGiveEveryCombinationOfTheirTuples() {
    check(
        new Subquery("?k", "?x", "?y", "?c")
            .predicate(SCORES, "?k", "?n", 0)
            .predicate(Api.each(new Spell(2)), "?n", "?n")
            .out("?x", "?y")
            .predicate(new Count(), "?c"),
        "b b77 b77 2",
        "b b77 b77! 2",
        "b b77! b77 2",
        "b b77! b77! 2");
    check(scores("?k", "?x").predicate(new Spell(0), "?n").out("?x").predicate(new Count(), "_"));
  }

  @Test
  void aBufferSeesItsGroupInTheOrderOfTheSort() {
    Subquery totals = scores("?k", "?t").predicate(new RunningTotal(), "?n").out("?t");
    totals.predicate(Option.SORT, "?m", "?n").predicate(Option.REVERSE, true);
    check(totals, "a 2", "a 5", "a 6", "b 7", "b 14");
  }

  @Test
  void limitsTakeTheFirstRowsOfEachGroup() {
    check(
        scores("?k", "?least")
            .predicate(Option.SORT, "?n")
            .predicate(new Limit(2), "?n")
            .out("?least"),
        "a 1",
        "a 2",
        "b 7",
        "b 7");
    check(
        scores("?top", "?rank")
            .predicate(Option.sort(new Fields("?n")))
            .predicate(Option.reverse(true))
            .predicate(new LimitRank(3), "?n")
            .out("?top", "?rank"),
        "7 1",
        "7 2",
        "3 3");
  }

  @Test
  void samplesAreOfTheRightSizeRepeatableAndNotTheFirstRows() {
    List<Integer> numbers = IntStream.range(0, 1000).boxed().toList();
    Subquery buffered =
        new Subquery("?s").predicate(numbers, "?n").predicate(new FixedSample(20), "?n").out("?s");
    for (Subquery sample : List.of(buffered, Api.fixedSample(numbers, 20))) {
      List<List<Object>> rows = rows(sample);
      assertThat(rows).hasSize(20).doesNotHaveDuplicates().isEqualTo(rows(sample));
      assertThat(rows.stream().mapToInt(row -> (Integer) row.get(0)).average().orElseThrow())
          .isBetween(300.0, 700.0);
    }
  }

  @Test
  void aParallelAggIsPreparedAndCombinedBeforeTheShuffle() throws IOException {
    Path numbers = folder.resolve("numbers");
    Files.write(numbers, IntStream.range(0, 2000).mapToObj(Integer::toString).toList());
    Pipe<List<Object>> sums =
        new Subquery("?sum", "?rows", "?merged")
            .predicate(Api.hfsTextline(numbers.toString()), "?n")
            .predicate(new ScaledSum(), "?n")
            .out("?sum", "?rows", "?merged")
            .writes(listPipe());

    assertThat(read(tap().set("scale", 10).splitSize(2000), sums))
        .containsExactly(row(19_990_000L, 2000, true));
  }

  private Object sum(Object... terms) {
    Subquery query =
        new Subquery("?s").predicate(row(terms), "!n").predicate(new Sum(), "!n").out("?s");
    return read(tap().splitSize(1), query.writes(listPipe())).get(0).get(0);
  }

  @Test
  void sumsAreExactInAnyOrder() {
    assertThat(sum(Long.MAX_VALUE, 1, -2)).isEqualTo(Long.MAX_VALUE - 1);
    assertThat(sum(1e100, 1.0, -1e100, 2)).isEqualTo(3.0);
    assertThat(sum(new BigDecimal("0.10"), 2)).isEqualTo(new BigDecimal("2.10"));
    assertThatThrownBy(() -> sum(Long.MAX_VALUE, 1)).hasMessageContaining("overflow");
    assertThatThrownBy(() -> sum(1, null)).hasMessageContaining("Sum(!n) -> ?s failed on [null]");
  }
}
