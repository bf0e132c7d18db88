package tap.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tap.TapException;
import tap.query.op.Count;
import tap.query.op.Div;
import tap.query.op.Equals;
import tap.query.op.GT;
import tap.query.op.LT;
import tap.query.op.Plus;

class VariablesAndJoinsTest extends QueryFixture {
  private static final List<List<Object>> HOLES = List.of(row("a", 1), row("b", null));

  @Test
  void aQuestionMarkDropsNullAndAnExclamationMarkKeepsIt() {
    check(new Subquery("?k").predicate(HOLES, "?k", "?v"), "a");
    check(new Subquery("?k", "!v").predicate(HOLES, "?k", "!v"), "a 1", "b null");
    check(new Subquery("?k").predicate(HOLES, "?k", null), "b");
  }

  @Test
  void nullJoinsWithNull() {
    check(
        new Subquery("?a", "?b").predicate(HOLES, "?a", "!v").predicate(HOLES, "?b", "!v"),
        "a a",
        "b b");
  }

  @Test
  void wholeNumbersAreEqualWhateverTheirClassButNotToDoubles() {
    check(new Subquery("?p").predicate(AGES, "?p", 25), "bob", "cat");
    check(new Subquery("?p").predicate(AGES, "?p", "?n").predicate(List.of(30, 25.0), "?n"), "ann");
    check(
        new Subquery("?n", "?c").predicate(List.of(1, 1L, 1.0), "?n").predicate(new Count(), "?c"),
        "1 2",
        "1.0 1");
  }

  @Test
  void aRepeatedVariableIsATestOfEquality() {
    List<List<Object>> pairs = List.of(row(1, 1L), row(1, 2), row(2, 4));
    check(new Subquery("?a").predicate(pairs, "?a", "?a"), "1");
    check(
        new Subquery("?b").predicate(pairs, "?a", "?b").predicate(new Plus(), "?a", "?a").out("?b"),
        "2",
        "4");
  }

  @Test
  void duplicatesMultiplyUnlessTheQueryIsDistinct() {
    Subquery pairs = new Subquery("?p").predicate(LIKES, "?p", "tea").predicate(LIKES, "?p", "_");
    check(pairs, "ann", "bob");
    check(pairs.predicate(Option.DISTINCT, false), "ann", "ann", "bob", "bob", "bob", "bob");
  }

  @Test
  void joinsOnAComputedVariable() {
    check(
        new Subquery("?older", "?younger")
            .predicate(AGES, "?older", "?sum")
            .predicate(new Plus(), "?age", 5)
            .out("?sum")
            .predicate(AGES, "?younger", "?age"),
        "ann bob",
        "ann cat");
  }

  @Test
  void anOptionalSubqueryGivesNullForItsMissingRows() {
    Subquery known = new Subquery("?p", "?age").predicate(List.of(row("ann", 30)), "?p", "?age");
    Subquery people =
        new Subquery("?name", "!!age")
            .predicate(List.of("ann", "bob"), "?name")
            .predicate(known, "?name", "!!age");
    check(people, "ann 30", "bob null");
    check(people.predicate(new Equals(), "!!age", null), "bob null");
  }

  @Test
  void aFullJoinTakesItsKeyFromEitherSide() {
    check(
        new Subquery("?p", "!!age", "!!food", "?length")
            .predicate(AGES, "?p", "!!age")
            .predicate(LIKES, "?p", "!!food")
            .predicate((String p) -> !p.equals("ann"), "?p")
            .predicate(String::length, "?p")
            .out("?length"),
        "bob 25 tea 3",
        "cat 25 null 3",
        "dan 41 null 3",
        "eve null figs 3");
  }

  @Test
  void aSetNeverMultipliesRows() {
    Subquery all = new Subquery("?p", "?drinks").predicate(AGES, "?p", "_");
    all.predicate(LIKES, "?p", "tea").out("?drinks").predicate(Option.DISTINCT, false);
    check(all, "ann true", "bob true", "cat false", "dan false");
    check(
        new Subquery("?p").predicate(AGES, "?p", "_").predicate(LIKES, "?p", "_").out(false),
        "cat",
        "dan");
  }

  @Test
  void filtersOnASetsOwnVariablesNarrowIt() {
    check(
        new Subquery("?p")
            .predicate(LIKES, "?p", "_")
            .predicate(AGES, "?p", "?age")
            .out(false)
            .predicate(new GT(), "?age", 25),
        "bob",
        "eve");
  }

  @Test
  void aFunctionOfConstantsJoinsGeneratorsThatShareNothing() {
    Subquery pairs =
        new Subquery("?a", "?b").predicate(List.of(1, 2), "?a").predicate(List.of("x", "y"), "?b");
    check(pairs.predicate(new Plus(), 1).out("_"), "1 x", "1 y", "2 x", "2 y");
    check(
        new Subquery("?a", "!!b")
            .predicate(List.of(1), "?a")
            .predicate(List.of(), "!!b")
            .predicate(Api.crossJoin()),
        "1 null");
  }

  @Test
  void aFilterWithAnOutputRemovesNothing() {
    check(
        new Subquery("?p", "?young")
            .predicate(AGES, "?p", "?n")
            .predicate(new LT(), "?n", 30)
            .out("?young"),
        "ann false",
        "bob true",
        "cat true",
        "dan false");
    check(
        new Subquery("?p").predicate(AGES, "?p", "?n").predicate(new LT(), "?n", 30).out(false),
        "ann",
        "dan");
  }

  @Test
  void aFilterGuardsOtherOperationsWhereverItIsWritten() {
    check(
        new Subquery("?q")
            .predicate(new Div(), 6, "!n")
            .out("?q")
            .predicate(new GT(), "!n", 0)
            .predicate((Object n) -> n != null, "!n")
            .predicate(row(3, 0, null), "!n"),
        "2.0");
  }

  @Test
  void subqueriesNestDeeply() {
    Subquery query = new Subquery("?n").predicate(List.of(0), "?n");
    for (int depth = 0; depth < 2000; depth++) {
      query =
          new Subquery("?m")
              .predicate(query, "?n")
              .predicate(new Plus(), "?n", 1)
              .out("?m")
              .predicate(Option.DISTINCT, false);
    }
    check(query, "2000");
  }

  @Test
  void lambdasTakeConvertedNumbersAndMayGiveSeveralOutputsOrRows() {
    Subquery query =
        new Subquery(
            new Fields("?letter", "?half", "?rest"),
            new Predicate(AGES, new Fields("?p", "?age")),
            new Predicate(
                (Long age, String p) -> age < 30 && !p.equals("bob"), new Fields("?age", "?p")),
            new Predicate(
                (Long age) -> List.of(age / 2, age % 2),
                new Fields("?age"),
                new Fields("?half", "?rest")),
            new Predicate(
                (String p) -> Stream.of(p.split("")), new Fields("?p"), new Fields("?letter")));
    check(query, "c 12 1", "a 12 1", "t 12 1");
  }

  @Test
  void aRowOrATupleOfTheWrongWidthFailsTheRun() {
    Subquery ragged = new Subquery("?a").predicate(List.of(row(1, 2), row(3)), "?a", "_");
    assertThatThrownBy(() -> rows(ragged))
        .isInstanceOf(TapException.class)
        .hasMessageContaining("has 2 fields, which does not fit the row [3]");
    Subquery wide =
        new Subquery("?b")
            .predicate(List.of(1), "?a")
            .predicate((Object a) -> new Tuple(a, a), "?a")
            .out("?b")
            .predicate(Option.TRAP, listPipe());
    assertThatThrownBy(() -> rows(wide))
        .hasMessageContaining("gave [1, 1], but the predicate has 1 output");
  }

  @Test
  void valuesKeepTheirClasses() {
    assertThat(rows(new Subquery("?n").predicate(List.of(1, 2L, 2.5f), "?n")))
        .containsExactlyInAnyOrder(row(1), row(2L), row(2.5f));
  }
}
