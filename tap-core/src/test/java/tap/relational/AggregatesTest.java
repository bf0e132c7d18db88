package tap.relational;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.relational.Aggregates.average;
import static tap.relational.Aggregates.both;
import static tap.relational.Aggregates.sumDouble;
import static tap.relational.Aggregates.sumLong;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import tap.Aggregate;
import tap.Phase;
import tap.Pipe;
import tap.TapException;
import tap.type.Key;
import tap.type.Pair;
import tap.type.Row;

class AggregatesTest extends RelationFixture {
  record Reading(String sensor, Integer value) {}

  @Test
  void anUnnamedPhaseIsCalledAfterItsBuiltInAggregate() {
    Pipe<Long> count = Pipe.of(Long.class).at(folder.resolve("count").toString());
    new Phase()
        .reads(Pipe.from(String.class, List.of("a")))
        .groupAll()
        .aggregate(Aggregates.count())
        .writes(count);

    assertThat(tap().produces(count).run().ran()).containsExactly("count");
  }

  static final class Tab {
    long cents;
  }

  @Test
  void anAggregateThatChangesItsRecordsDoesNotDisturbThoseBesideIt() {
    Relation<Tab> tabs =
        of(Long.class, 1L, 2L, 4L)
            .map(
                Tab.class,
                cents -> {
                  Tab tab = new Tab();
                  tab.cents = cents;
                  return tab;
                });
    Aggregate<Tab, ?, Tab> inPlace =
        Aggregates.reduce(
            (earlier, later) -> {
              later.cents += earlier.cents;
              return later;
            });
    Aggregate<Tab, ?, Long> sum = Aggregates.sumLong("cents");

    Pair<Tab, List<Tab>> pair =
        rows(tabs.aggregate(Aggregates.both(inPlace, Aggregates.<Tab>collect()))).get(0);
    Row row =
        rows(tabs.aggregate(Aggregates.all(Aggregates.filtering(tab -> true, inPlace), sum)))
            .get(0);

    assertThat(pair.first().cents).isEqualTo(7);
    assertThat(pair.second()).extracting(tab -> tab.cents).containsExactly(1L, 2L, 4L);
    assertThat(row.get(1)).isEqualTo(7L);
  }

  @Test
  void overNoRowsAWholeRelationStillGivesItsRow() {
    Relation<Reading> none = of(Reading.class);
    Aggregate<Reading, ?, Row> all =
        Aggregates.all(
            Aggregates.count(),
            sumLong("value"),
            average("value"),
            Aggregates.max("value"),
            Aggregates.latest("value"),
            Aggregates.collect());
    assertThat(rows(none.aggregate(all)))
        .containsExactly(Row.of(0L, 0L, null, null, null, List.of()));
    assertThat(rows(none.aggregate(Aggregates.countDistinct("value")))).containsExactly(0L);
    assertThat(rows(none.reduce(Reading.class, new Reading("seed", 1), (a, b) -> b)))
        .containsExactly(new Reading("seed", 1));
    assertThat(rows(none.reduce((a, b) -> b))).isEmpty();
    assertThat(rows(none.groupBy("sensor").count())).isEmpty();
  }

  @Test
  void onlyATotalThatDoesNotFitOverflows() {
    long max = Long.MAX_VALUE;
    assertThat(rows(of(Long.class, max, max, -max, -1L).aggregate(sumLong((Long n) -> n))))
        .containsExactly(max - 1);
    for (long extreme : new long[] {max, -max}) {
      assertThatThrownBy(
              () -> rows(of(Long.class, extreme, extreme).aggregate(sumLong((Long n) -> n))))
          .isInstanceOf(TapException.class)
          .hasMessageContaining("overflow");
    }
    assertThat(rows(of(Long.class, max, max).aggregate(Aggregates.sumDecimal((Long n) -> n))))
        .containsExactly(new BigDecimal("18446744073709551614"));
    assertThat(rows(of(Long.class, max, 2 - max).aggregate(average((Long n) -> n))))
        .containsExactly(1.0);
  }

  @Test
  void sumsOfDoublesAreExactHoweverTheyAreSplit() {
    Random random = new Random(5);
    for (int trial = 0; trial < 300; trial++) {
      List<Double> terms = new ArrayList<>();
      BigDecimal exact = BigDecimal.ZERO;
      int exponents = new int[] {2, 60, 1020}[trial % 3];
      while (terms.size() < 40) {
        double term = Math.scalb(random.nextGaussian(), random.nextInt(2 * exponents) - exponents);
        terms.add(random.nextInt(4) == 0 && !terms.isEmpty() ? -terms.get(terms.size() - 1) : term);
        exact = exact.add(new BigDecimal(terms.get(terms.size() - 1)));
      }
      Collections.shuffle(terms, random);
      double mean = exact.divide(BigDecimal.valueOf(40)).doubleValue();
      assertThat(fold(both(sumDouble((Double x) -> x), average((Double x) -> x)), terms, random))
          .isEqualTo(Pair.of(exact.doubleValue(), mean));
    }
  }

  @Test
  void infinitiesFollowIeeeAndAPassingOverflowIsHarmless() {
    Aggregate<Double, ?, Double> sum = sumDouble(x -> x);
    double max = Double.MAX_VALUE;
    double infinity = Double.POSITIVE_INFINITY;
    Random random = new Random(1);
    assertThat(fold(sum, List.of(max, max, -max), random)).isEqualTo(max);
    assertThat(fold(sum, List.of(max, max), random)).isEqualTo(infinity);
    assertThat(fold(sum, List.of(1.0, -infinity), random)).isEqualTo(-infinity);
    assertThat(fold(sum, List.of(infinity, 1.0, -infinity), random)).isNaN();
  }

  @Test
  void listsAndSetsAreTheSameHoweverTheyAreSplit() {
    Random random = new Random(9);
    for (int trial = 0; trial < 200; trial++) {
      List<Integer> values = random.ints(random.nextInt(150), 0, 100).boxed().toList();
      int n = random.nextInt(12);
      assertThat(fold(Aggregates.top(n, (Integer v) -> v / 10), values, random))
          .isEqualTo(
              values.stream().sorted(Comparator.comparing(v -> -(v / 10))).limit(n).toList());
      assertThat(fold(Aggregates.collectSet((Integer v) -> v), values, random))
          .containsExactlyElementsOf(new TreeSet<>(values));
      assertThat(fold(Aggregates.<Integer>collect(), values, random)).isEqualTo(values);
    }
  }

  @Test
  void groupsKeepInputOrderAcrossTasksAndSpills() throws IOException {
    Relation<Long> numbers = numbers(Rewrites.ALL, LongStream.range(0, 3000));
    Relation<Pair<Long, Pair<List<Long>, Long>>> groups =
        numbers
            .groupBy((Long n) -> n % 2)
            .aggregate(both(Aggregates.<Long>collect(), Aggregates.latest((Long n) -> n / 100)));
    assertThat(rows(tap().splitSize(2000).memory(8192), groups))
        .containsExactlyInAnyOrder(
            Pair.of(0L, Pair.of(LongStream.range(0, 1500).mapToObj(n -> 2 * n).toList(), 2998L)),
            Pair.of(
                1L, Pair.of(LongStream.range(0, 1500).mapToObj(n -> 2 * n + 1).toList(), 2999L)));
  }

  @Test
  void firstNStartsAgainForEachKey() {
    Relation<Reading> readings =
        of(Integer.class, 1, 2, 3, 4, 5, 6)
            .map(Reading.class, n -> new Reading(n < 4 ? "a" : "b", n));
    assertThat(rows(readings.groupBy("sensor").firstN(2)))
        .extracting(reading -> reading.sensor() + reading.value())
        .containsExactly("a1", "a2", "b4", "b5");
  }

  @Test
  void distinctValuesCompareByValue() {
    Relation<Double> zeros = of(Double.class, 0.0, -0.0, Double.NaN, Double.NaN, null, null);
    assertThat(rows(zeros.distinct())).containsExactlyInAnyOrder(null, 0.0, Double.NaN);
    Relation<BigDecimal> ones = of(BigDecimal.class, new BigDecimal("1.00"), BigDecimal.ONE);
    assertThat(rows(ones.intoSet())).containsExactly(Set.of(new BigDecimal("1.00")));
  }

  @Test
  void aGroupCannotBeReadTwice() {
    Relation<String> twice =
        of(String.class, "a")
            .groupBy(Key.whole())
            .mapGroups(
                String.class,
                (key, group, out) -> {
                  group.forEach(out::write);
                  group.forEach(out::write);
                });
    assertThatThrownBy(() -> rows(twice)).hasMessageContaining("iterated only once");
  }

  @Test
  void builtInsWorkInAHandWrittenPhase() {
    Pipe<Reading> totals = Pipe.of(Reading.class);
    new Phase()
        .reads(of(Reading.class, new Reading("a", 2), new Reading("a", 5)).pipe())
        .groupBy("sensor")
        .aggregate(Aggregates.max(Reading::value), Reading::new)
        .writes(totals);
    assertThat(rows(Relation.of(totals))).containsExactly(new Reading("a", 5));
  }

  @Test
  void anAggregateThatCannotWorkIsRefused() {
    Relation<Reading> readings = of(Reading.class);
    assertRefused(() -> readings.groupBy("sensr"))
        .hasMessageContaining(
            "groupBy(sensr): Reading has no field sensr. Its fields: sensor, value");
    assertRefused(() -> readings.aggregate(sumLong("sensor")))
        .hasMessageContaining("sumLong takes whole numbers, but the value is String");
    assertRefused(() -> readings.aggregate(sumLong(r -> r.value() / 2.0)))
        .hasMessageContaining("Use sumDouble");
    assertRefused(() -> readings.firstN(-1, "value")).hasMessageContaining("0 or more");
  }

  /** Aggregates random runs of the values apart, and merges them in order. */
  private static <T, A, R> R fold(Aggregate<T, A, R> aggregate, List<T> values, Random random) {
    A merged = aggregate.create();
    A part = aggregate.create();
    for (T value : values) {
      part = aggregate.add(part, value);
      if (random.nextInt(15) == 0) {
        merged = aggregate.merge(merged, part);
        part = aggregate.create();
      }
    }
    return aggregate.finish(aggregate.merge(merged, part));
  }
}
