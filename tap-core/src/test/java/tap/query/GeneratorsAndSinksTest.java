package tap.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tap.MapFunction;
import tap.Phase;
import tap.Pipe;
import tap.query.op.Count;
import tap.query.op.Sum;
import tap.relational.Relation;

class GeneratorsAndSinksTest extends QueryFixture {
  enum Size {
    SMALL,
    LARGE
  }

  record Order(String customerId, Size size, LocalDate day, int cents) {}

  record Spent(int totalCents, String customerId) {}

  private static final LocalDate DAY = LocalDate.of(2026, 3, 4);
  private static final List<Order> ORDERS =
      List.of(
          new Order("ann", Size.SMALL, DAY, 5),
          new Order("ann", Size.LARGE, DAY, 20),
          new Order("bob", Size.SMALL, DAY.plusDays(1), 7));

  @Test
  void pipesAndRelationsBindByPosition() {
    Pipe<Order> orders = Pipe.from(Order.class, ORDERS);
    check(new Subquery("?c", "?n").predicate(orders, "?c", Size.SMALL, DAY, "?n"), "ann 5");
    Relation<Size> sizes = Relation.of(orders).map(Size.class, Order::size);
    check(
        new Subquery("?size", "?n").predicate(sizes, "?size").predicate(new Count(), "?n"),
        "SMALL 2",
        "LARGE 1");
  }

  private static List<Object> asEachKind(List<Order> orders) {
    Pipe<Order> pipe = Pipe.from(Order.class, orders);
    return List.of(orders, pipe, Relation.of(pipe));
  }

  @Test
  void recordsBindByPositionOrWithFewerVariablesByName() {
    for (Object orders : asEachKind(ORDERS)) {
      check(new Subquery("?c", "?n").predicate(orders, "?c", Size.LARGE, "_", "?n"), "ann 20");
      check(
          new Subquery("?customer-id", "!cents").predicate(orders, "!cents", "?customer-id"),
          "ann 5",
          "ann 20",
          "bob 7");
      check(
          new Subquery("?customer_id")
              .predicate(AGES, "?customer_id", "_")
              .predicate(Api.negate(orders), "?customer_id"),
          "cat",
          "dan");
    }
  }

  @Test
  void fewerEntriesThanFieldsMustAllNameOne() {
    for (Object orders : asEachKind(ORDERS)) {
      for (Object other : row("?price", "_", 5, "!cents")) {
        assertThatThrownBy(() -> rows(new Subquery("?cents").predicate(orders, "?cents", other)))
            .hasMessageContaining("4 fields, [customerId, size, day, cents], but is given 2");
      }
    }
  }

  @Test
  void namesThatDisagreeWithPositionsAreRefusedUnlessOnlyOneCanBeMeant() {
    record Link(String from, String to) {}
    List<Link> links = List.of(new Link("a", "b"), new Link("b", "a"), new Link("b", "c"));
    Subquery swapped = new Subquery("?from", "?to").predicate(links, "?to", "?from");
    assertThatThrownBy(() -> rows(swapped))
        .hasMessageContainingAll("list(?to, ?from)", "by position or by name");
    check(swapped.predicate(links, "?from", "?to"), "a b", "b a");
    check(new Subquery("?to").predicate(links, "?to", "?next"), "a", "b");
    Subquery twice =
        new Subquery("?day").predicate(ORDERS, "?day", "?size").predicate(ORDERS, "?size", "?day");
    assertThatThrownBy(() -> rows(twice)).hasMessageContaining("bind by name");
  }

  @Test
  void fieldsAreSelectedByName() {
    Fields wanted = new Fields("cents", "?customer-id");
    check(Api.selectFields(Pipe.from(Order.class, ORDERS), wanted), "5 ann", "20 ann", "7 bob");
    check(Api.selectFields(ORDERS, new Fields("cents")), "5", "20", "7");
    Subquery named = Api.nameVars(AGES, new Fields("?name", "?years"));
    check(Api.selectFields(named, new Fields("?years")), "30", "25", "25", "41");
    assertThat(Api.getOutFields(named)).containsExactly("?name", "?years");
    assertThat(Api.numOutFields(Pipe.of(Order.class))).isEqualTo(4);
    assertThatThrownBy(() -> Api.selectFields(ORDERS, new Fields("price")))
        .hasMessageContaining("no field price. Its fields: customerId, size, day, cents");
  }

  @Test
  void aQueryIsAStepBetweenHandWrittenPhases() {
    Pipe<Order> orders = Pipe.of(Order.class);
    new Phase().reads(Pipe.from(Order.class, ORDERS)).writes(orders);
    Pipe<Spent> spent = Pipe.of(Spent.class);
    new Subquery("?customer-id", "?total")
        .predicate(
            Api.selectFields(orders, new Fields("customerId", "cents")), "?customer-id", "?cents")
        .predicate(new Sum(), "?cents")
        .out("?total")
        .writes(spent);
    Pipe<String> lines = Pipe.of(String.class);
    MapFunction<Spent, String> describe = (s, out) -> out.write(s.customerId() + s.totalCents());
    new Phase().reads(spent, describe).writes(lines);

    assertThat(read(lines)).containsExactlyInAnyOrder("ann25", "bob7");
  }

  @Test
  void aStreamOfNumbersGivesARowForEach() {
    Subquery query = new Subquery("?i").predicate(List.of(3), "?n");
    check(query.predicate((Integer n) -> IntStream.range(0, n), "?n").out("?i"), "0", "1", "2");
  }

  @Test
  void oneOutputMayBeTheWholeRecord() {
    assertThat(
            read(new Subquery("?order").predicate(ORDERS, "?order").writes(Pipe.of(Order.class))))
        .containsExactlyInAnyOrderElementsOf(ORDERS);
  }

  @Test
  void aValueThatDoesNotFitItsFieldIsAnError() {
    for (Object total : row(1L << 40, 1.5, null, "7")) {
      Subquery query = new Subquery("!n", "?c").predicate(List.of(row(total, "ann")), "!n", "?c");
      assertThatThrownBy(() -> read(query.writes(Pipe.of(Spent.class))))
          .hasMessageContaining("!n cannot fill totalCents");
    }
  }

  @Test
  void unionIsDistinctAndCombineIsNot() {
    Subquery first = new Subquery("?n").predicate(List.of(1, 2), "?n");
    List<Object> second = row(2L, null);
    check(Api.union(first, List.of(), second), "1", "2", "null");
    check(Api.combine(List.of(List.of(), first, second)), "1", "2", "2", "null");
    check(new Subquery("?n").predicate(Api.union(first, second), "?n"), "1", "2");
    assertThat(Api.getOutFields(Api.union(first, second))).containsExactly("?n");
  }

  @Test
  void firstNSortsByItsFieldsAsListed() {
    Subquery ages = new Subquery("?p", "?age").predicate(AGES, "?p", "?age");
    Api.FirstNArgs order = new Api.FirstNArgs().sort(List.of("?age", "?p"));
    assertThat(text(rows(Api.firstN(ages, 3, order))))
        .containsExactly("bob 25", "cat 25", "ann 30");
    assertThat(text(rows(Api.firstN(ages, 3, order.reverse(true)))))
        .containsExactly("dan 41", "ann 30", "cat 25");
    check(Api.firstN(AGES, 1), "ann 30");
    check(Api.firstN(AGES, 0));
    check(Api.firstN(ORDERS, 1, new Api.FirstNArgs().sort("cents")), "ann SMALL 2026-03-04 5");
  }
}
