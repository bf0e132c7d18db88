package tap.relational;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tap.MapFunction;
import tap.Pipe;
import tap.Tap;
import tap.type.Key;
import tap.type.Pair;
import tap.type.RecordType;

class JoinTest extends RelationFixture {
  enum Colour {
    RED,
    BLUE
  }

  record Paint(Colour colour, int litres) {}

  record Place(String city, Integer floor) {}

  static final class Account {
    int id;
    long balance;
  }

  @Test
  void aFullJoinsUnmatchedRowsDoNotMatchAThirdRelation() {
    Relation<Integer> both =
        of(Integer.class, 1)
            .fullJoin(
                of(Integer.class, 2), a -> a, b -> b, Integer.class, (a, b) -> a == null ? b : a);
    assertThat(rows(both)).containsExactlyInAnyOrder(1, 2);
    assertThat(rows(both.join(of(Integer.class, 3), a -> a, c -> c, Integer.class, (a, c) -> a)))
        .isEmpty();
  }

  @Test
  void theSmallerSideIsIndexedSoTheOtherKeepsItsOrder() throws IOException {
    Relation<Long> large = numbers(Rewrites.ALL, LongStream.range(0, 3000).map(n -> n * 7 % 3));
    Relation<Long> small = numbers(Rewrites.ALL, LongStream.of(2, 0, 1));
    List<Long> unshuffled = rows(large);
    assertThat(rows(large.join(small, a -> a, b -> b, Long.class, (a, b) -> a)))
        .isEqualTo(unshuffled);
    assertThat(rows(small.join(large, a -> a, b -> b, Long.class, (a, b) -> a)))
        .isEqualTo(unshuffled);
  }

  /** The large side's order shows that it was not shuffled; so does the small side's. */
  @Test
  void aSmallSideThatIsKeptNeedsNoShuffleEither() throws IOException {
    Rewrites rewrites = new Rewrites(Rewrites.ALL.rules, 2000, 2000);
    Relation<Long> large = numbers(rewrites, LongStream.range(0, 3000).map(n -> n * 7 % 3));
    Relation<Long> small = numbers(rewrites, LongStream.of(9, 2, 0, 5, 9));
    On<Long, Long> on = On.keys(a -> a, b -> b);
    PairFunction<Long, Long, Long> either = (a, b) -> a == null ? b : a;
    List<Long> all = new ArrayList<>(rows(large));
    all.addAll(List.of(9L, 5L, 9L));
    List<Long> kept = all.stream().filter(n -> n != 1).toList();
    assertThat(rows(large.fullJoin(small, on, Long.class, either))).isEqualTo(all);
    assertThat(rows(tap().splitSize(1000), small.fullJoin(large, on, Long.class, either)))
        .isEqualTo(all);
    assertThat(rows(large.rightJoin(small, on, Long.class, either))).isEqualTo(kept);
    assertThat(rows(small.leftJoin(large, on, Long.class, either))).isEqualTo(kept);
    assertThat(rows(small.semiJoin(large, on))).containsExactly(2L, 0L);
    assertThat(rows(small.antiJoin(large, on))).containsExactly(9L, 5L, 9L);
  }

  @ParameterizedTest
  @MethodSource("joinStrategies")
  void theStepsBeforeAnOuterJoinRunOnce(Rewrites strategy) throws IOException {
    MapFunction<Long, Long> counted =
        (n, out) -> {
          out.count("seen", 1);
          out.write(n);
        };
    Relation<Long> left = numbers(strategy, LongStream.of(1, 2, 3)).process(Long.class, counted);
    Relation<Long> right = numbers(strategy, LongStream.of(3, 4)).process(Long.class, counted);
    Pipe<Long> out = Pipe.of(Long.class).at(folder.resolve("out").toString());
    left.fullJoin(right, a -> a, b -> b, Long.class, (a, b) -> a == null ? b : a).writes(out);
    assertThat(tap().produces(out).run().counter("seen")).isEqualTo(5);
  }

  @ParameterizedTest
  @MethodSource("joinStrategies")
  void eachInputRecordIsCountedOnce(Rewrites strategy) throws IOException {
    Relation<Long> computed = numbers(strategy, LongStream.of(1, 2, 3));
    Relation<Long> stored = of(strategy, Long.class, List.of(3L, 4L));
    On<Long, Long> on = On.keys(a -> a, b -> b);
    List<Relation<Long>> joins =
        List.of(
            computed.join(stored, on, Long.class, (a, b) -> a),
            computed.fullJoin(stored, on, Long.class, (a, b) -> 0L),
            computed.antiJoin(stored, on));
    for (Relation<Long> join : joins) {
      Path report = folder.resolve("report.json");
      tap().produces(join.pipe()).run().write(report);
      assertThat(report).content().containsPattern("\"recordsIn\" ?: ?5,");
    }
  }

  @Test
  void keptWorkDoesNotHideAChangeInWhichKeysAreMatched() throws IOException {
    Path large = Files.createDirectory(folder.resolve("large"));
    Files.writeString(large.resolve("1.txt"), "a\n".repeat(100));
    Relation<String> lines = Relation.of(Pipe.of(String.class).at(large.toString()));
    Relation<String> small = of(String.class, "a", "b");
    Relation<String> alone = small.antiJoin(lines, s -> s, s -> s);
    Relation<String> pairs =
        small.fullJoin(lines, s -> s, s -> s, String.class, (s, l) -> s + " " + l).distinct();
    Tap tap = tap();
    assertThat(rows(tap, alone)).containsExactly("b");
    assertThat(rows(tap, pairs)).containsExactlyInAnyOrder("a a", "b null");

    Files.writeString(large.resolve("2.txt"), "b\nc\n".repeat(100));
    assertThat(rows(tap, alone)).isEmpty();
    assertThat(rows(tap, pairs)).containsExactlyInAnyOrder("a a", "b b", "null c");

    Files.delete(large.resolve("1.txt"));
    assertThat(rows(tap, alone)).containsExactly("a");
    assertThat(rows(tap, pairs)).containsExactlyInAnyOrder("a null", "b b", "null c");
  }

  @Test
  void sidesOverTheThresholdAreSortedAndMerged() throws IOException {
    Rewrites tenBytes = new Rewrites(Rewrites.ALL.rules, 10, 10);
    Relation<Long> both = numbers(tenBytes, LongStream.range(0, 100).map(n -> 99 - n));
    assertThat(rows(both.join(both, a -> a, b -> b, Long.class, (a, b) -> a)))
        .hasSize(100)
        .isSorted();
  }

  @ParameterizedTest
  @MethodSource("joinStrategies")
  void oneKeyMayHaveMoreRowsThanMemoryOnEitherSide(Rewrites strategy) throws IOException {
    Relation<Long> heavy = numbers(strategy, LongStream.range(0, 40_000));
    Relation<Long> light = numbers(strategy, LongStream.of(1, 10));
    for (Relation<Long> products :
        List.of(
            heavy.join(light, a -> "key", b -> "key", Long.class, (a, b) -> a * b),
            light.join(heavy, a -> "key", b -> "key", Long.class, (a, b) -> a * b))) {
      Relation<Pair<Long, Long>> totals =
          products.aggregate(
              Aggregates.both(Aggregates.count(), Aggregates.sumLong((Long n) -> n)));
      assertThat(rows(tap().memory(32_768), totals))
          .containsExactly(Pair.of(80_000L, 11L * 39_999 * 20_000));
    }
  }

  @Test
  void aLargeIndexIsSearchedInBatchesWithTheSameResult() throws IOException {
    Relation<Long> evens = numbers(INDEX_RIGHT, LongStream.range(0, 40_000).map(n -> 2 * n));
    Relation<Long> probes = numbers(INDEX_RIGHT, LongStream.range(0, 1001));
    On<Long, Long> exceptTen = On.keys(a -> a == 10 ? null : a, b -> b == 10 ? null : b);
    assertThat(rows(probes.leftJoin(evens, exceptTen, Long.class, (a, b) -> b == null ? -a : b)))
        .isEqualTo(
            LongStream.range(0, 1001).mapToObj(n -> n % 2 == 0 && n != 10 ? n : -n).toList());
  }

  @ParameterizedTest
  @MethodSource("joinStrategies")
  void theFunctionMayChangeItsArguments(Rewrites strategy) {
    Relation<Account> accounts = of(strategy, Account.class, List.of(account(10), account(200)));
    Relation<Long> sums =
        accounts.join(
            accounts,
            On.fields("id"),
            Long.class,
            (a, b) -> {
              a.balance += b.balance;
              b.balance = -1;
              return a.balance;
            });
    assertThat(rows(sums)).containsExactlyInAnyOrder(20L, 210L, 210L, 400L);
  }

  @ParameterizedTest
  @MethodSource("joinStrategies")
  void genericRecordsJoinClassesByFieldName(Rewrites strategy) {
    Schema colour = SchemaBuilder.enumeration("Shade").symbols("RED", "BLUE");
    Schema schema =
        SchemaBuilder.record("Price")
            .fields()
            .name("colour")
            .type(colour)
            .noDefault()
            .requiredLong("litres")
            .requiredString("label")
            .endRecord();
    GenericRecord price = new GenericData.Record(schema);
    price.put("colour", new GenericData.EnumSymbol(colour, "BLUE"));
    price.put("litres", 5L);
    price.put("label", "big blue");
    Relation<GenericRecord> prices = Relation.of(Pipe.from(RecordType.of(schema), List.of(price)));
    List<Paint> paints = List.of(new Paint(Colour.RED, 5), new Paint(Colour.BLUE, 5));
    Relation<String> labels =
        of(strategy, Paint.class, paints)
            .join(
                prices,
                On.fields("colour, litres"),
                String.class,
                (paint, found) -> paint.colour() + " " + found.get("label"));
    assertThat(rows(labels)).containsExactly("BLUE big blue");
  }

  @ParameterizedTest
  @MethodSource("joinStrategies")
  void aNullInsideARecordKeyMatchesOnlyWhenAsked(Rewrites strategy) {
    List<Place> all = List.of(new Place("Oslo", 1), new Place("Oslo", null));
    Relation<Place> places = of(strategy, Place.class, all);
    On<Place, Place> whole = On.keys(p -> p, p -> p);
    assertThat(rows(places.semiJoin(places, whole))).containsExactly(new Place("Oslo", 1));
    assertThat(rows(places.semiJoin(places, whole.matchingNulls())))
        .containsExactlyInAnyOrderElementsOf(all);
  }

  @Test
  void cogroupsThreeRelationsAndKeepsTheirNullsApart() {
    Cogroup<String> sides =
        of(String.class, "ant", "bee", "ape", null)
            .groupBy((String s) -> s == null ? null : s.substring(0, 1))
            .cogroup(of(Place.class, new Place("b", 1), new Place(null, 2)).groupBy(Place::city))
            .cogroup(of(String.class, "c").groupBy(Key.whole()));
    Cogroup.Handler<String, String> describe =
        (group, out) -> {
          List<Object> seen = new ArrayList<>();
          group.records(1, Place.class).forEach(place -> seen.add(place.floor()));
          group.records(0, String.class).forEach(seen::add);
          group.records(0, String.class).forEach(seen::add);
          out.write(group.key() + " " + seen + " " + group.size(2));
        };
    List<String> keyed = List.of("a [ant, ape, ant, ape] 0", "b [1, bee, bee] 0", "c [] 1");
    assertThat(rows(sides.mapGroups(String.class, describe)))
        .containsAll(keyed)
        .contains("null [null, null] 0", "null [2] 0")
        .hasSize(5);
    assertThat(rows(sides.matchingNulls().mapGroups(String.class, describe)))
        .containsAll(keyed)
        .contains("null [2, null, null] 0")
        .hasSize(4);
  }

  @Test
  void keysThatCanNeverBeEqualAreRefused() {
    Relation<Place> places = of(Place.class);
    Relation<Paint> paints = of(Paint.class);
    assertRefused(() -> places.join(paints, Place::city, Paint::litres, String.class, (a, b) -> ""))
        .hasMessageContainingAll("join", "Place", "String", "Paint", "can never equal");
    assertRefused(() -> places.antiJoin(paints, Place::floor, paint -> paint.litres() * 1.0))
        .hasMessageContaining("can never equal");
    assertRefused(() -> places.semiJoin(paints, On.fields("floor, city", "litres")))
        .hasMessageContaining("same number of parts");
    assertRefused(
            () ->
                places
                    .groupBy("city")
                    .cogroup(paints.groupBy("colour"))
                    .mapGroups(String.class, (group, out) -> {}))
        .hasMessageContaining("can never equal");
    assertRefused(() -> places.semiJoin(paints, On.fields("floor")))
        .hasMessageContaining("Paint has no field floor. Its fields: colour, litres");
  }

  private static Account account(long balance) {
    Account account = new Account();
    account.balance = balance;
    return account;
  }
}
