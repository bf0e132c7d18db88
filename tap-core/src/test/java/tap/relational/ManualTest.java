package tap.relational;

import static org.assertj.core.api.Assertions.assertThat;
import static tap.relational.Aggregates.average;
import static tap.relational.Aggregates.both;
import static tap.relational.Aggregates.count;
import static tap.relational.Aggregates.countIf;
import static tap.relational.Aggregates.latest;
import static tap.relational.Aggregates.median;
import static tap.relational.Aggregates.sumLong;
import static tap.relational.Aggregates.top;
import static tap.relational.Over.lag;
import static tap.relational.Over.rank;
import static tap.relational.Over.rolling;
import static tap.relational.Over.running;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import tap.Aggregate;
import tap.type.KeyFunction;
import tap.type.Kind;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.Row;

/** Runs the samples of docs/relations.md. */
class ManualTest extends RelationFixture {
  record Order(String user, long ts, long cents) {}

  record User(String user, String country) {}

  record Spend(String name, long cents) {}

  record Amount(long cents) {}

  record Text(String id, String body) {}

  private final Order first = new Order("ann", 10, 500);
  private final Order second = new Order("bob", 70, 200);
  private final Order third = new Order("ann", 80, 100);
  private final Relation<Order> orders = of(Order.class, first, second, third);
  private final Relation<User> users = of(User.class, new User("ann", "NO"), new User("cy", "PE"));

  @Test
  void filledRecords() {
    record Summary(String user, long orders, long cents, long large, double median) {}

    Relation<Summary> summaries =
        orders
            .groupBy(Order::user)
            .aggregate(
                Summary.class,
                count(),
                sumLong(Order::cents),
                countIf(o -> o.cents() > 300),
                median(Order::cents));

    assertThat(rows(summaries))
        .containsExactlyInAnyOrder(
            new Summary("ann", 2, 600, 1, 300), new Summary("bob", 1, 200, 0, 200));
  }

  @Test
  void windowFunctions() {
    record Ranked(String user, long ts, long rank, Long before, long spent, long lastSeven) {}

    Relation<Ranked> ranked =
        orders
            .groupBy(Order::user)
            .sortBy(Order::ts)
            .over(
                Ranked.class,
                rank(),
                lag(1, Order::cents),
                running(sumLong(Order::cents)),
                rolling(7, count()));

    assertThat(rows(ranked))
        .containsExactlyInAnyOrder(
            new Ranked("ann", 10, 1, null, 500, 1),
            new Ranked("ann", 80, 2, 500L, 600, 2),
            new Ranked("bob", 70, 1, null, 200, 1));
  }

  @Test
  void filledJoins() {
    record Sale(String user, String country, long cents) {}

    Relation<Sale> sales = orders.join(users, On.fields("user"), Sale.class);
    Relation<Pair<Order, User>> pairs = orders.leftJoin(users, Order::user, User::user);
    Relation<Order> followed =
        orders.semiJoin(orders, On.fields("user"), (a, b) -> b.ts() > a.ts());

    assertThat(rows(sales))
        .containsExactlyInAnyOrder(new Sale("ann", "NO", 500), new Sale("ann", "NO", 100));
    assertThat(rows(pairs)).hasSize(3).contains(Pair.of(second, null));
    assertThat(rows(followed)).containsExactly(first);
  }

  @Test
  void eachRecord() {
    Relation<Order> large = orders.filter(o -> o.cents() >= 200);
    Relation<String> names = orders.map(String.class, Order::user);
    Relation<String> letters = names.flatMap(String.class, name -> List.of(name.split("")));
    Relation<Row> columns = orders.project("user, cents");
    Relation<Amount> amounts = orders.project(Amount.class);
    Relation<Order> some = orders.sample(0.5, 42);
    Relation<Order> two = orders.take(2);
    Relation<Pair<Long, String>> positions = names.numbered();

    assertThat(rows(large)).containsExactly(first, second);
    assertThat(String.join("", rows(letters))).isEqualTo("annbobann");
    assertThat(rows(columns)).startsWith(Row.of("ann", 500L)).hasSize(3);
    assertThat(rows(amounts)).extracting(Amount::cents).containsExactly(500L, 200L, 100L);
    assertThat(rows(some)).isSubsetOf(first, second, third).isEqualTo(rows(some));
    assertThat(rows(two)).containsExactly(first, second);
    assertThat(rows(positions))
        .containsExactly(Pair.of(0L, "ann"), Pair.of(1L, "bob"), Pair.of(2L, "ann"));
  }

  @Test
  void process() {
    Relation<Order> checked =
        orders
            .process(
                Order.class,
                (order, out) -> {
                  if (order.cents() >= Long.parseLong(out.get("least"))) {
                    out.write(order);
                  } else {
                    out.count("too small", 1);
                  }
                })
            .named("check orders")
            .with(phase -> phase.set("least", 300));

    assertThat(rows(checked)).containsExactly(first);
  }

  @Test
  void order() {
    Relation<Order> sorted = orders.sortBy("user, ts desc");
    Relation<Order> cheapest = orders.firstN(2, Order::cents);
    Relation<Order> dearestOfEach = orders.groupBy(Order::user).firstN(1, "cents desc");

    assertThat(rows(sorted)).containsExactly(third, first, second);
    assertThat(rows(cheapest)).containsExactly(third, second);
    assertThat(rows(dearestOfEach)).containsExactlyInAnyOrder(first, second);
  }

  @Test
  void groups() {
    Grouped<String, Order> byUser = orders.groupBy(Order::user);
    Relation<Pair<String, Long>> counts = byUser.count();
    Relation<Spend> spends = byUser.aggregate(sumLong(Order::cents), Spend.class, Spend::new);
    Relation<Order> newest = byUser.aggregate(latest(Order::ts), Order.class, (user, o) -> o);
    Relation<Pair<String, Pair<Double, List<Order>>>> meanAndBest =
        byUser.aggregate(both(average("cents"), top(1, Order::cents)));

    assertThat(rows(counts)).containsExactlyInAnyOrder(Pair.of("ann", 2L), Pair.of("bob", 1L));
    assertThat(rows(spends))
        .containsExactlyInAnyOrder(new Spend("ann", 600), new Spend("bob", 200));
    assertThat(rows(newest)).containsExactlyInAnyOrder(second, third);
    assertThat(rows(meanAndBest))
        .containsExactlyInAnyOrder(
            Pair.of("ann", Pair.of(300.0, List.of(first))),
            Pair.of("bob", Pair.of(200.0, List.of(second))));
  }

  record AnyOver(long cents) implements Aggregate<Order, Boolean, Boolean> {
    @Override
    public Boolean create() {
      return false;
    }

    @Override
    public Boolean add(Boolean found, Order order) {
      return found || order.cents() > cents;
    }

    @Override
    public Boolean merge(Boolean earlier, Boolean later) {
      return earlier || later;
    }

    @Override
    public Boolean finish(Boolean found) {
      return found;
    }
  }

  @Test
  void ownAggregate() {
    Relation<Pair<Object, Boolean>> big = orders.groupBy("user").aggregate(new AnyOver(300));
    assertThat(rows(big)).containsExactlyInAnyOrder(Pair.of("ann", true), Pair.of("bob", false));
    assertThat(big.type().fields().get(1).type().kind()).isEqualTo(Kind.BOOLEAN);
    Aggregate<Order, ?, Long> small =
        Aggregates.filtering(o -> o.cents() < 300, Aggregates.count());
    assertThat(rows(orders.aggregate(both(new AnyOver(900), small))))
        .containsExactly(Pair.of(false, 2L));
  }

  @Test
  void sortedGroups() {
    Relation<Spend> runningTotals =
        orders
            .groupBy(Order::user)
            .sortBy(Order::ts)
            .mapGroups(
                Spend.class,
                (user, inOrder, out) -> {
                  long total = 0;
                  for (Order order : inOrder) {
                    total += order.cents();
                    out.write(new Spend(user, total));
                  }
                });

    assertThat(rows(runningTotals))
        .containsExactly(new Spend("ann", 500), new Spend("ann", 600), new Spend("bob", 200));
  }

  @Test
  void wholeRelation() {
    Relation<Long> count = orders.count();
    Relation<Long> total = orders.aggregate(sumLong(Order::cents));
    Relation<Order> dearest = orders.reduce((a, b) -> a.cents() >= b.cents() ? a : b);
    Relation<String> initials = orders.reduce(String.class, ">", (s, o) -> s + o.user().charAt(0));
    Relation<List<Order>> list = orders.intoList();

    assertThat(rows(count.unionAll(total))).containsExactly(3L, 800L);
    assertThat(rows(dearest)).containsExactly(first);
    assertThat(rows(initials)).containsExactly(">aba");
    assertThat(rows(list)).containsExactly(List.of(first, second, third));
  }

  @Test
  void windows() {
    Duration minute = Duration.ofMinutes(1);
    KeyFunction<Order, Instant> time = o -> Instant.ofEpochSecond(o.ts());
    Relation<Pair<Window, Long>> perMinute = orders.groupBy(Windows.tumbling(minute, time)).count();
    Relation<Pair<Pair<String, Window>, Long>> recentSpend =
        orders
            .groupBy(Order::user)
            .window(Windows.sliding(minute.multipliedBy(2), minute, time))
            .aggregate(sumLong(Order::cents));

    Instant one = Instant.ofEpochSecond(60);
    assertThat(rows(perMinute))
        .containsExactlyInAnyOrder(
            Pair.of(new Window(Instant.EPOCH, one), 1L),
            Pair.of(new Window(one, one.plus(minute)), 2L));
    assertThat(rows(recentSpend))
        .extracting(
            p -> p.first().first() + p.first().second().start().getEpochSecond() + "=" + p.second())
        .containsExactlyInAnyOrder("ann-60=500", "ann0=600", "ann60=100", "bob0=200", "bob60=200");
  }

  @Test
  void joins() {
    Relation<String> countries =
        orders.join(users, Order::user, User::user, String.class, (o, u) -> u.country());
    Relation<String> orUnknown =
        orders.leftJoin(
            users, On.fields("user"), String.class, (o, u) -> u == null ? "?" : u.country());
    Relation<User> customers = users.semiJoin(orders, On.fields("user"));
    Relation<User> idle = users.antiJoin(orders, User::user, Order::user);
    Relation<Double> shares =
        orders.crossJoin(
            orders.aggregate(sumLong("cents")), Double.class, (o, all) -> 100.0 * o.cents() / all);

    assertThat(rows(countries)).containsExactly("NO", "NO");
    assertThat(rows(orUnknown)).containsExactlyInAnyOrder("NO", "?", "NO");
    assertThat(rows(customers)).containsExactly(new User("ann", "NO"));
    assertThat(rows(idle)).containsExactly(new User("cy", "PE"));
    assertThat(rows(shares)).containsExactlyInAnyOrder(62.5, 25.0, 12.5);
  }

  @Test
  void cogroup() {
    Relation<String> summaries =
        users
            .groupBy(User::user)
            .cogroup(orders.groupBy(Order::user))
            .mapGroups(
                String.class,
                (group, out) -> {
                  for (User user : group.records(0, User.class)) {
                    out.write(group.key() + " of " + user.country() + ": " + group.size(1));
                  }
                });

    assertThat(rows(summaries)).containsExactlyInAnyOrder("ann of NO: 2", "cy of PE: 0");
  }

  @Test
  void sets() {
    Relation<Integer> a = of(Integer.class, 1, 1, 1, 2, 2, 3);
    Relation<Integer> b = of(Integer.class, 1, 2, 2, 4);
    assertThat(rows(a.distinct())).containsExactlyInAnyOrder(1, 2, 3);
    assertThat(rows(a.union(b))).containsExactlyInAnyOrder(1, 2, 3, 4);
    assertThat(rows(a.unionAll(b))).containsExactly(1, 1, 1, 2, 2, 3, 1, 2, 2, 4);
    assertThat(rows(a.intersection(b))).containsExactlyInAnyOrder(1, 2);
    assertThat(rows(a.intersectionAll(b))).containsExactlyInAnyOrder(1, 2, 2);
    assertThat(rows(a.difference(b))).containsExactly(3);
    assertThat(rows(a.differenceAll(b))).containsExactlyInAnyOrder(1, 1, 3);
  }

  @Test
  void words() {
    Relation<Text> texts =
        of(
            Text.class,
            new Text("1", "The cat, the [CAT] 😀"),
            new Text("2", "\tcat's"),
            new Text("3", "cat's."),
            new Text("only stop words", "the"),
            new Text("empty", null));
    Relation<String> lines = texts.map(RecordType.of(String.class).nullable(), Text::body);
    Relation<String> stopWords = of(String.class, "the", "the", null);

    Relation<WordCount.Count> counts =
        WordCount.using(Tokenizer.words()).without(stopWords).count(lines);
    Relation<TfIdf.Score> scores =
        TfIdf.using(Tokenizer.words()).without(stopWords).score(texts, Text::id, Text::body);

    assertThat(rows(counts))
        .extracting(count -> count.word() + " " + count.count())
        .containsExactlyInAnyOrder("cat 2", "cat's 2", "😀 1");
    assertThat(rows(scores))
        .containsExactlyInAnyOrder(
            new TfIdf.Score("1", "cat", 2 * StrictMath.log(1.5)),
            new TfIdf.Score("1", "😀", StrictMath.log(1.5)),
            new TfIdf.Score("2", "cat's", 0),
            new TfIdf.Score("3", "cat's", 0));
    assertThat(rows(WordCount.using(Tokenizer.whitespace()).count(lines)))
        .contains(new WordCount.Count("The", 1), new WordCount.Count("the", 2))
        .hasSize(7);
  }
}
