package tap.examples.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static tap.relational.Aggregates.both;
import static tap.relational.Aggregates.latest;
import static tap.relational.Aggregates.sumDouble;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tap.Pipe;
import tap.Tap;
import tap.relational.Aggregates;
import tap.relational.On;
import tap.relational.Over;
import tap.relational.Relation;
import tap.relational.Windows;
import tap.type.Pair;
import tap.type.Row;

/** What relations promise on every engine. */
abstract class RelationalConformance extends Conformance {
  record Item(Integer key, int value) {}

  record Label(Long key, String text) {}

  private static final int SIZE = 600;

  private final Relation<Label> labels =
      Relation.of(
          Pipe.from(
              Label.class,
              List.of(new Label(1L, "one"), new Label(9L, "nine"), new Label(null, "none"))));
  private Relation<Item> items;

  /** The values 0 to 599 out of order, each with its remainder by 3 as key, or null for 0. */
  @BeforeEach
  void writeItems() {
    String rows =
        IntStream.range(0, SIZE)
            .map(n -> n * 7 % SIZE)
            .mapToObj(n -> (n % 3 == 0 ? "" : n % 3) + "\t" + n + "\n")
            .collect(Collectors.joining());
    items = Relation.of(Pipe.of(Item.class).at(file("items.tsv", "key\tvalue\n" + rows)));
  }

  private <T> List<T> rows(Relation<T> relation) {
    return rows(scattered(1000), relation.pipe());
  }

  @Test
  void windowFunctionsAnAsOfJoinAndPercentilesFillRecords() {
    record Step(Integer key, int value, long rank, long lastTwo) {}
    record Spread(Integer key, long ranks, double median, long values, BigDecimal sum, long most) {}
    Relation<Step> steps =
        items
            .groupBy(Item::key)
            .sortBy("value desc nulls first")
            .over(Step.class, Over.rank(), Over.rolling(2, Aggregates.sumLong(Item::value)));
    Relation<Spread> spreads =
        steps
            .asOfJoin(
                items,
                On.fields("key"),
                Step::value,
                Item::value,
                Step.class,
                (step, same) -> same == null ? new Step(9, 0, 0, 0) : step)
            .groupBy(Step::key)
            .aggregate(
                Spread.class,
                Aggregates.sumLong(Step::rank),
                Aggregates.median(Step::value),
                Aggregates.approxCountDistinct(Step::value),
                Aggregates.sumDecimal(Step::value),
                Aggregates.max(Step::lastTwo));
    assertThat(rows(spreads))
        .containsExactlyInAnyOrder(
            new Spread(1, 20_100, 299.5, 200, new BigDecimal(59_900), 598 + 595),
            new Spread(2, 20_100, 300.5, 200, new BigDecimal(60_100), 599 + 596),
            new Spread(9, 0, 0, 1, BigDecimal.ZERO, 0));
  }

  @Test
  void aHashJoinFeedsSeveralAggregates() {
    Relation<Pair<String, Pair<Double, Label>>> totals =
        items
            .filter(item -> item.value() < 30)
            .leftJoin(
                labels,
                On.fields("key"),
                Label.class,
                (item, label) -> new Label((long) item.value(), label == null ? "?" : label.text()))
            .groupBy(Label::text)
            .aggregate(both(sumDouble((Label label) -> 0.1), latest(Label::key)));
    assertThat(rows(totals))
        .containsExactlyInAnyOrder(
            Pair.of("one", Pair.of(1.0, new Label(28L, "one"))),
            Pair.of("?", Pair.of(2.0, new Label(29L, "?"))));
  }

  @Test
  void aFullJoinKeepsUnmatchedRowsOfBothSides() {
    Relation<String> pairs =
        items
            .filter(item -> item.value() < 5)
            .fullJoin(
                labels,
                Item::key,
                Label::key,
                String.class,
                (item, label) ->
                    (item == null ? "-" : item.value())
                        + " "
                        + (label == null ? "-" : label.text()));
    assertThat(rows(pairs))
        .containsExactlyInAnyOrder("0 -", "1 one", "2 -", "3 -", "4 one", "- nine", "- none");
  }

  @Test
  void aSmallSideIsFilteredByALargeOne() {
    assertThat(rows(labels.semiJoin(items, On.fields("key"))))
        .containsExactly(new Label(1L, "one"));
  }

  @Test
  void aCogroupSeesEverySide() {
    Relation<String> sizes =
        items
            .groupBy("key")
            .cogroup(labels.groupBy("key"))
            .matchingNulls()
            .mapGroups(
                String.class,
                (group, out) -> out.write(group.key() + " " + group.size(0) + " " + group.size(1)));
    assertThat(rows(sizes)).containsExactlyInAnyOrder("null 200 1", "1 200 1", "2 200 0", "9 0 1");
  }

  @Test
  void multisetsCountDuplicatesAcrossTasks() {
    Relation<Row> keys = items.project("key");
    Relation<Row> allButFour = items.filter(item -> item.value() > 3).project("key");
    assertThat(rows(keys.differenceAll(allButFour)))
        .extracting(row -> row.get(0))
        .containsExactlyInAnyOrder(null, null, 1, 2);
  }

  @Test
  void numbersFollowATotalSort() {
    assertThat(rows(items.sortBy("value desc").numbered(Long.class, (n, item) -> n + item.value())))
        .isEqualTo(Collections.nCopies(SIZE, SIZE - 1L));
  }

  @Test
  void aSampleIsThatOfTheLocalEngine() {
    Relation<Item> some = items.sample(0.5, 3).take(200);
    Tap local = scattered(1000).engine("local").workDir(path("local"));
    assertThat(rows(some)).hasSize(200).isEqualTo(rows(local, some.pipe()));
  }

  @Test
  void firstNOfEachWindow() {
    Windows<Item> windows =
        Windows.tumbling(Duration.ofMinutes(5), item -> Instant.ofEpochSecond(item.value()));
    assertThat(rows(items.antiJoin(labels, On.fields("key")).groupBy(windows).firstN(2, "value")))
        .extracting(Item::value)
        .containsExactlyInAnyOrder(0, 2, 300, 302);
  }

  @Test
  void aCountOfNothingIsZero() {
    assertThat(rows(items.filter(item -> item.value() < 0).count())).containsExactly(0L);
  }
}
