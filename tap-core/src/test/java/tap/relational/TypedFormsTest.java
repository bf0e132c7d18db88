package tap.relational;

import static org.assertj.core.api.Assertions.assertThat;
import static tap.relational.Aggregates.approxCountDistinct;
import static tap.relational.Aggregates.averageDecimal;
import static tap.relational.Aggregates.collect;
import static tap.relational.Aggregates.count;
import static tap.relational.Aggregates.countDistinct;
import static tap.relational.Aggregates.countIf;
import static tap.relational.Aggregates.latest;
import static tap.relational.Aggregates.max;
import static tap.relational.Aggregates.median;
import static tap.relational.Aggregates.percentile;
import static tap.relational.Aggregates.sumDecimal;
import static tap.relational.Aggregates.sumLong;
import static tap.relational.Over.lag;
import static tap.relational.Over.rank;
import static tap.relational.Over.rolling;
import static tap.relational.Over.running;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tap.Pipe;
import tap.Tap;
import tap.type.Key;
import tap.type.Pair;

/** Records that aggregates, joins and window functions fill, and the mistakes that are refused. */
class TypedFormsTest extends RelationFixture {
  record Order(String user, int day, long cents, boolean paid) {
    Pair<String, Integer> key() {
      return Pair.of(user, day);
    }
  }

  record User(String user, String country, int day) {}

  record UserDay(String user, int day) {}

  record Summary(String user, long day, long orders, BigDecimal cents, long paid, double median) {}

  record Counted(String user, int day, long count) {}

  private final Relation<Order> orders =
      of(
          Order.class,
          new Order("a", 1, 10, true),
          new Order("a", 1, 15, false),
          new Order("b", 2, 7, true));
  private final Relation<User> users =
      of(User.class, new User("a", "NL", 1), new User("c", "DE", 3));

  @Test
  void keyPartsAndThenResultsFillARecord() {
    assertThat(
            rows(
                orders
                    .groupBy(Order::user, Order::day)
                    .aggregate(
                        Summary.class,
                        count(),
                        sumDecimal(Order::cents),
                        countIf(Order::paid),
                        median(Order::cents))))
        .containsExactlyInAnyOrder(
            new Summary("a", 1, 2, new BigDecimal(25), 1, 12.5),
            new Summary("b", 2, 1, new BigDecimal(7), 1, 7));
  }

  @Test
  void everyFormOfACompositeKeyFillsTheSameFields() {
    for (Grouped<?, Order> groups :
        List.of(
            orders.groupBy(Order::user, Order::day),
            orders.groupBy("user, day"),
            orders.groupBy(UserDay.class),
            orders.groupBy(Order::key),
            orders.groupBy(o -> new UserDay(o.user(), o.day())))) {
      assertThat(rows(groups.aggregate(Counted.class, countDistinct(Order::cents))))
          .containsExactlyInAnyOrder(new Counted("a", 1, 2), new Counted("b", 2, 1));
    }
  }

  @Test
  void keysOfSeveralGettersReachUserCodeTyped() {
    assertThat(
            rows(
                orders
                    .groupBy(Order::user, Order::day, Order::paid)
                    .mapGroups(
                        String.class,
                        (key, group, out) ->
                            out.write(key.first().first() + key.first().second() + key.second()))))
        .containsExactlyInAnyOrder("a1true", "a1false", "b2true");
    assertThat(rows(orders.groupBy(UserDay.class).count()))
        .containsExactlyInAnyOrder(
            Pair.of(new UserDay("a", 1), 2L), Pair.of(new UserDay("b", 2), 1L));

    record Wide(String user, int day, boolean paid, int one, long half, Order last) {}
    assertThat(
            rows(
                orders
                    .groupBy(Order::user, Order::day, Order::paid, o -> 1, o -> o.cents() / 2)
                    .aggregate(Wide.class, latest(Order::cents))))
        .hasSize(3)
        .contains(new Wide("b", 2, true, 1, 3, new Order("b", 2, 7, true)));
    record Wrong(String user, int day, boolean paid, int one, String half) {}
    assertRefused(
            () ->
                orders
                    .groupBy(Order::user, Order::day, Order::paid, o -> 1, o -> o.cents() / 2)
                    .aggregate(Wrong.class))
        .hasMessageContaining("Wrong.half is String");
  }

  @Test
  void aWholeRelationFillsOneRecordEvenIfItIsEmpty() {
    record Totals(long count, Long most, Double median, BigDecimal mean, List<String> users) {}
    Function<Relation<Order>, List<Totals>> totals =
        input ->
            rows(
                input.aggregate(
                    Totals.class,
                    count(),
                    max(Order::cents),
                    median("cents"),
                    averageDecimal(Order::cents, 2),
                    collect(Order::user)));
    assertThat(totals.apply(orders))
        .containsExactly(new Totals(3, 15L, 10.0, new BigDecimal("10.67"), List.of("a", "a", "b")));
    assertThat(totals.apply(of(Order.class)))
        .containsExactly(new Totals(0, null, null, null, List.of()));
  }

  @Test
  void aRecordThatTheAggregatesDoNotFitIsRefused() {
    Grouped<Pair<String, Integer>, Order> groups = orders.groupBy(Order::user, Order::day);
    assertRefused(() -> groups.aggregate(Counted.class))
        .hasMessageContaining("nothing is left to fill Counted.count");
    assertRefused(() -> groups.aggregate(Counted.class, count(), sumLong("cents")))
        .hasMessageContaining("none is left for aggregate 2 (sum)");
    assertRefused(() -> groups.aggregate(Counted.class, median("cents")))
        .hasMessageContaining("Counted.count is", "aggregate 1 (median)");
    assertRefused(() -> orders.groupBy(Order::day, Order::user).aggregate(Counted.class, count()))
        .hasMessageContaining("Counted.user is String, but part 1 of the key");
    assertRefused(() -> groups.aggregate(Long.class, count()))
        .hasMessageContaining("has no fields to fill");
    assertRefused(() -> groups.aggregate(median("user")))
        .hasMessageContaining("median takes numbers");
    assertRefused(() -> percentile(95, "cents")).hasMessageContaining("from 0 to 1");
  }

  @Test
  void aJoinGivesPairsOrFillsARecordByName() {
    record Sale(String country, String user, Long cents) {}
    record Nested(Order order, String country) {}
    assertThat(rows(users.leftJoin(orders.filter(Order::paid), User::user, Order::user)))
        .containsExactlyInAnyOrder(
            Pair.of(new User("a", "NL", 1), new Order("a", 1, 10, true)),
            Pair.of(new User("c", "DE", 3), null));
    assertThat(rows(orders.fullJoin(users, On.fields("user"), Sale.class)))
        .containsExactlyInAnyOrder(
            new Sale("NL", "a", 10L),
            new Sale("NL", "a", 15L),
            new Sale(null, "b", 7L),
            new Sale("DE", "c", null));
    assertThat(
            rows(
                orders
                    .filter(Order::paid)
                    .join(
                        users,
                        On.keys(Order::user, User::user).and(Order::day, User::day),
                        Nested.class)))
        .containsExactly(new Nested(new Order("a", 1, 10, true), "NL"));

    record Tax(String country, int percent) {}
    record Taxed(long cents, String country, int percent) {}
    assertThat(
            rows(
                orders
                    .join(users, On.fields("user"))
                    .join(
                        of(Tax.class, new Tax("NL", 21)),
                        On.fields("second.country", "country"),
                        Taxed.class)))
        .containsExactlyInAnyOrder(new Taxed(10, "NL", 21), new Taxed(15, "NL", 21));
  }

  @Test
  void aRecordThatAJoinCannotFillIsRefused() {
    record Typo(String contry) {}
    record Cents(long cents) {}
    On<Order, User> on = On.fields("user");
    assertRefused(() -> orders.join(users, on, Typo.class))
        .hasMessageContaining("neither side has a field contry");
    assertRefused(() -> orders.join(users, on, UserDay.class))
        .hasMessageContaining("day could be the left Order.day or the right User.day");
    assertRefused(() -> orders.rightJoin(users, on, Cents.class))
        .hasMessageContaining("Declare it as Long");
    assertRefused(() -> orders.asOfJoin(users, on, Order::cents, User::country))
        .hasMessageContaining("the time of Order is");
  }

  @Test
  void keysThatCanNeverBeEqualAreRefusedInsidePairsAndLists() {
    assertRefused(
            () ->
                orders.join(
                    users, o -> Pair.of(o.user(), o.day()), u -> Pair.of(u.day(), u.user())))
        .hasMessageContaining("can never equal");
    assertRefused(() -> orders.join(users, Order::key, u -> new Pair<>(u.user(), u.country())))
        .hasMessageContaining("can never equal");
    assertRefused(() -> orders.join(users, o -> List.of(o.user(), o.day()), u -> List.of(u.user())))
        .hasMessageContaining("can never equal");
    assertRefused(
            () ->
                orders.join(
                    users,
                    o -> Pair.of(1, Pair.of(o.user(), o.paid())),
                    u -> Pair.of(1, Pair.of(u.user(), u.day()))))
        .hasMessageContaining("can never equal");
    assertThat(rows(orders.semiJoin(users, Order::key, u -> Pair.of(u.user(), (long) u.day()))))
        .hasSize(2);
  }

  @Test
  void eachSideOfACogroupHasItsOwnOrder() {
    Relation<String> lines =
        orders
            .groupBy(Order::user, Order::day)
            .sortBy("cents desc")
            .cogroup(users.groupBy(u -> Pair.of(u.user(), u.day())))
            .cogroup(orders.groupBy(Order::user, Order::day).sortBy(Order::paid))
            .mapGroups(
                String.class,
                (group, out) -> {
                  StringBuilder line = new StringBuilder(group.key().first() + group.size(1));
                  group.records(0, Order.class).forEach(o -> line.append(" " + o.cents()));
                  group.records(2, Order.class).forEach(o -> line.append(" " + o.paid()));
                  out.write(line.toString());
                });
    assertThat(rows(lines)).containsExactlyInAnyOrder("a1 15 10 false true", "b0 7 true", "c1");
  }

  @Test
  void aRecordThatWindowFunctionsDoNotFitIsRefused() {
    record Ranked(String user, long rank) {}
    SortedGroups<String, Order> sorted = orders.groupBy(Order::user).sortBy(Order::day);
    assertRefused(() -> sorted.over(Ranked.class, rank(), rank()))
        .hasMessageContaining("1 fields to fill, [rank], but there are 2");
    assertRefused(() -> sorted.over(Ranked.class, lag(1, Order::cents)))
        .hasMessageContaining("Declare it as Long");
    assertRefused(() -> sorted.over(Ranked.class, running(max(Order::user))))
        .hasMessageContaining("Ranked.rank is");
    assertRefused(() -> sorted.over(Ranked.class, rolling(Duration.ofDays(1), count())))
        .hasMessageContaining("sorted by a time");
    assertRefused(() -> rolling(0, count())).hasMessageContaining("1 or more");
    assertRefused(() -> lag(-1, "cents")).hasMessageContaining("0 or more");
  }

  @Test
  void aRollingAggregateMayChangeItsRecords() {
    record Route(List<String> steps) {}
    record Trail(List<String> steps, Route last) {}
    List<Route> paths =
        Stream.of("a", "b", "c", "d").map(s -> new Route(new ArrayList<>(List.of(s)))).toList();
    PairFunction<Route, Route, Route> append =
        (earlier, later) -> {
          earlier.steps().addAll(later.steps());
          return earlier;
        };
    Relation<Trail> trails =
        of(Rewrites.ALL, Route.class, paths)
            .groupBy(Key.none())
            .sortBy("steps")
            .over(Trail.class, rolling(3, Aggregates.reduce(append)));
    assertThat(rows(trails))
        .extracting(t -> t.steps() + String.join("", t.last().steps()))
        .containsExactly("[a]a", "[b]ab", "[c]abc", "[d]bcd");
  }

  @Test
  void percentilesOfGroupsBeyondMemoryAreExact() throws IOException {
    record Spread(boolean odd, double least, double median, double p99, long count) {}
    long[] values = new Random(5).longs(30_000, -1_000_000, 9_000_000).toArray();
    Relation<Spread> spreads =
        numbers(Rewrites.ALL, LongStream.of(values))
            .groupBy(n -> n % 2 != 0)
            .aggregate(
                Spread.class,
                percentile(0, n -> n / 7.0),
                median(n -> n),
                percentile(0.99, n -> -n),
                count());
    List<Spread> found = rows(tap().memory(64 << 10).splitSize(100_000), spreads);
    assertThat(found).hasSize(2);
    for (Spread spread : found) {
      long[] sorted =
          LongStream.of(values).filter(n -> (n % 2 != 0) == spread.odd()).sorted().toArray();
      int n = sorted.length;
      double at = 0.99 * (n - 1);
      double below = -sorted[n - 1 - (int) at];
      double p99 = below + (at - (int) at) * (-sorted[n - 2 - (int) at] - below);
      assertThat(spread)
          .isEqualTo(
              new Spread(
                  spread.odd(),
                  sorted[0] / 7.0,
                  (sorted[(n - 1) / 2] + sorted[n / 2]) / 2.0,
                  p99,
                  n));
    }
  }

  @Test
  void aRunningPercentileIsThatOfEachPrefix() {
    record Point(int at, int value) {}
    record Both(int at, double running, double rolling) {}
    Random random = new Random(1);
    List<Point> points =
        IntStream.range(0, 200).mapToObj(i -> new Point(i, random.nextInt(50))).toList();
    assertThat(
            rows(
                of(Rewrites.ALL, Point.class, points)
                    .groupBy(Key.none())
                    .sortBy(Point::at)
                    .over(
                        Both.class,
                        running(percentile(0.3, Point::value)),
                        rolling(200, percentile(0.3, Point::value)))))
        .hasSize(200)
        .allMatch(both -> both.running() == both.rolling());
  }

  @Test
  void crossAndAsOfJoinsGivePairs() {
    Relation<Order> cheapest = orders.firstN(1, Order::cents);
    Order order = new Order("b", 2, 7, true);
    assertThat(rows(cheapest.crossJoin(of(String.class, "x"))))
        .containsExactly(Pair.of(order, "x"));
    assertThat(
            rows(cheapest.asOfJoin(users, On.keys(Key.none(), Key.none()), Order::day, User::day)))
        .containsExactly(Pair.of(order, new User("a", "NL", 1)));
  }

  @Test
  void anAsOfJoinComparesInstantsAndTakesTheLastOfEqualOnes() {
    record Tick(String key, OffsetDateTime at) {}
    record Rate(String key, OffsetDateTime since, int rate) {}
    record Rated(String key, Integer rate) {}
    OffsetDateTime noon = OffsetDateTime.parse("2026-01-01T12:00Z");
    Relation<Rate> rates =
        of(
            Rate.class,
            new Rate("a", noon.withOffsetSameInstant(ZoneOffset.ofHours(-2)), 1),
            new Rate("a", noon.withOffsetSameInstant(ZoneOffset.ofHours(2)), 2),
            new Rate("b", null, 3));
    Relation<Tick> ticks =
        of(Tick.class, new Tick("a", noon), new Tick("a", null), new Tick("b", noon));
    assertThat(rows(ticks.asOfJoin(rates, On.fields("key"), Tick::at, Rate::since, Rated.class)))
        .containsExactlyInAnyOrder(new Rated("a", 2), new Rated("a", null), new Rated("b", null));
  }

  @Test
  void aRollingRangeOfDatesIncludesBothEndsAndAllTies() {
    record Day(LocalDate day) {}
    record Week(LocalDate day, long count) {}
    List<Day> days =
        IntStream.of(1, 1, 7, 8, 8, 9, 20)
            .mapToObj(n -> new Day(LocalDate.of(2026, 3, n)))
            .toList();
    assertThat(
            rows(
                of(Rewrites.ALL, Day.class, days)
                    .groupBy(Key.none())
                    .sortBy("day")
                    .over(Week.class, rolling(Duration.ofDays(7), count()))))
        .extracting(Week::count)
        .containsExactly(2L, 2L, 3L, 5L, 5L, 4L, 1L);
  }

  @Test
  void decimalSumsAreExactWhateverTheirSizesAndScales() {
    Random random = new Random(3);
    for (int round = 0; round < 300; round++) {
      DecimalSum[] parts = {new DecimalSum(), new DecimalSum()};
      BigDecimal expected = BigDecimal.ZERO;
      for (int i = 0; i < 60; i++) {
        BigInteger digits = new BigInteger(round % 3 == 0 ? 59 : 1 + random.nextInt(70), random);
        BigDecimal term =
            new BigDecimal(
                round % 2 == 0 && random.nextBoolean() ? digits.negate() : digits,
                round % 3 == 0 ? 2 : random.nextInt(9) - 3);
        parts[random.nextInt(2)].add(term);
        expected = expected.add(term);
      }
      parts[0].merge(parts[1]);
      assertThat(parts[0].sum()).isEqualTo(expected);
    }
  }

  @Test
  void anApproximateCountIsOneAnswerWhateverTheSplitsAndTheOrder() throws IOException {
    record Counts(long many, long few) {}
    Function<Relation<Long>, Relation<Counts>> counts =
        input ->
            input.aggregate(
                Counts.class,
                approxCountDistinct(n -> "user" + n),
                approxCountDistinct(n -> BigDecimal.valueOf(n % 5000).setScale((int) (n % 3))));
    Counts whole = rows(counts.apply(numbers(Rewrites.ALL, LongStream.range(0, 150_000)))).get(0);
    assertThat(whole.many()).isBetween(146_000L, 154_000L);
    assertThat(whole.few()).isEqualTo(5000);
    Relation<Long> reversed =
        numbers(Rewrites.ALL, LongStream.range(0, 180_000).map(n -> 149_999 - n % 150_000));
    assertThat(rows(tap().splitSize(200_000), counts.apply(reversed))).containsExactly(whole);
  }

  @Test
  void calendarWindowsFollowTheirZone() {
    record Visits(Instant start, Instant end, long count) {}
    ZoneId berlin = ZoneId.of("Europe/Berlin");
    Relation<Instant> times =
        of(
            Instant.class,
            at("03-28T23:00"),
            at("03-29T21:59"),
            at("03-29T22:00"),
            at("03-31T22:00"));
    assertThat(rows(times.groupBy(Windows.days(berlin, t -> t)).aggregate(Visits.class, count())))
        .hasSize(3)
        .contains(new Visits(at("03-28T23:00"), at("03-29T22:00"), 2));
    assertThat(rows(times.groupBy(Windows.weeks(berlin, t -> t)).aggregate(Visits.class, count())))
        .containsExactlyInAnyOrder(
            new Visits(at("03-22T23:00"), at("03-29T22:00"), 2),
            new Visits(at("03-29T22:00"), at("04-05T22:00"), 2));
    assertThat(rows(times.groupBy(Windows.months(berlin, t -> t)).aggregate(Visits.class, count())))
        .containsExactlyInAnyOrder(
            new Visits(at("02-28T23:00"), at("03-31T22:00"), 3),
            new Visits(at("03-31T22:00"), at("04-30T22:00"), 1));
  }

  @Test
  void aSessionEndsAGapAfterItsLastRecord() {
    record Click(String user, Instant time) {}
    record Session(String user, Window window, long clicks) {}
    Relation<Click> clicks =
        of(
            Click.class,
            new Click("a", at("01-01T10:29")),
            new Click("a", at("01-01T10:59")),
            new Click("b", at("01-01T10:40")),
            new Click("a", at("01-01T10:00")));
    assertThat(
            rows(
                clicks
                    .groupBy(Click::user)
                    .window(Windows.sessions(Duration.ofMinutes(30), Click::time))
                    .aggregate(Session.class, count())))
        .containsExactlyInAnyOrder(
            new Session("a", new Window(at("01-01T10:00"), at("01-01T10:59")), 2),
            new Session("a", new Window(at("01-01T10:59"), at("01-01T11:29")), 1),
            new Session("b", new Window(at("01-01T10:40"), at("01-01T11:10")), 1));
  }

  @Test
  void aLongChainIsPlannedAndKeepsItsNames() {
    Relation<Long> chain = of(Long.class, 0L);
    for (int i = 0; i < 1500; i++) {
      chain = chain.map(Long.class, n -> n + 1);
    }
    Tap tap = tap().dryRun(true).write(chain, Pipe.of(Long.class).at(folder + "/n"));
    assertThat(tap.run().wouldRun()).isNotEmpty().isEqualTo(tap.run().wouldRun());
  }

  private static Instant at(String time) {
    return Instant.parse("2026-" + time + ":00Z");
  }
}
