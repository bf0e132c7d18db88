package tap.query;

import java.util.List;
import org.junit.jupiter.api.Test;
import tap.query.op.Count;
import tap.query.op.Div;
import tap.query.op.Equals;
import tap.query.op.GT;
import tap.query.op.LT;
import tap.query.op.Minus;
import tap.query.op.Multiply;
import tap.query.op.Plus;
import tap.query.op.Sum;

class MacrosTest extends QueryFixture {
  private static final ValueFunction EVEN = Api.fn((Long n) -> n % 2 == 0);
  private static final PredicateMacro ABOVE_TWO = Api.partial(new LT(), 2);

  private static Subquery numbers(String... outputs) {
    return new Subquery(outputs).predicate(List.of(1, 2, 3, 4), "?n");
  }

  @Test
  void booleanLogicNests() {
    check(numbers("?n").predicate(Api.all(EVEN, ABOVE_TWO), "?n"), "4");
    check(numbers("?n").predicate(Api.any(EVEN, ABOVE_TWO), "?n"), "2", "3", "4");
    check(numbers("?n").predicate(Api.negate(new GT()), "?n", 2), "1", "2");
    PredicateMacro same = Api.any(Api.all(EVEN, ABOVE_TWO), Api.negate(Api.any(EVEN, ABOVE_TWO)));
    check(
        numbers("?n", "?b").predicate(same, "?n").out("?b"),
        "1 true",
        "2 false",
        "3 false",
        "4 true");
  }

  @Test
  void generatorsTakePartInBooleanLogicAsSets() {
    check(numbers("?n").predicate(Api.negate(List.of(2, 2, 3)), "?n"), "1", "4");
    check(numbers("?n").predicate(Api.any(List.of(1), EVEN), "?n"), "1", "2", "4");
  }

  @Test
  void compositionGoesFromRightToLeft() {
    PredicateMacro tenLessTwice = Api.comp(Api.partial(new Minus(), 10), new Multiply());
    check(numbers("?m").predicate(tenLessTwice, "?n", 2).out("?m"), "8", "6", "4", "2");
    check(numbers("?n").predicate(Api.comp(EVEN, new Plus()), "?n", 1), "1", "3");
  }

  @Test
  void eachAppliesAFunctionAFilterOrAGeneratorToEveryInput() {
    List<List<Object>> pairs = List.of(row(2, 4), row(2, 3), row(6, 2));
    check(
        new Subquery("?x", "?y")
            .predicate(pairs, "?a", "?b")
            .predicate(Api.each(EVEN), "?a", "?b")
            .predicate(Api.each(List.of(2, 3, 4)), "?a", "?b")
            .predicate(Api.each(new Minus()), "?a", "?b")
            .out("?x", "?y"),
        "-2 -4");
  }

  @Test
  void aMacroMayHoldGeneratorsAggregatorsAndOptions() {
    PredicateMacro fans =
        (in, out) ->
            List.of(
                new Predicate(LIKES, new Fields(Api.genNullableVar(), in.get(0))),
                new Predicate(new Count(), out),
                Option.distinct(false));
    check(
        new Subquery("?food", "?n").predicate(fans, "?food").out("?n"), "tea 3", "jam 1", "figs 1");
  }

  @Test
  void eachUseOfATemplateHasItsOwnVariables() {
    PredicateMacro mean =
        PredicateMacroTemplate.build("?value")
            .out("?mean")
            .predicate(new Count(), "?count")
            .predicate(new Sum(), "?value")
            .out("?sum")
            .predicate(new Div(), "?sum", "?count")
            .out("?mean");
    check(
        new Subquery("?sum", "?count")
            .predicate(List.of(row(1, 10), row(2, 30)), "?a", "?b")
            .predicate(mean, "?a")
            .out("?sum")
            .predicate(mean, "?b")
            .out("?count"),
        "1.5 20.0");
  }

  @Test
  void aTemplatesOutputMayBeAConstantAnInputOrLeftOut() {
    PredicateMacro square =
        PredicateMacroTemplate.build("?x")
            .out("?y")
            .predicate(new Multiply(), "?x", "?x")
            .out("?y");
    check(numbers("?n").predicate(square, "?n").out("?n"), "1");
    check(numbers("?n").predicate(square, "?n").out(9), "3");
    PredicateMacro isTwo =
        PredicateMacroTemplate.build("?x").out("?is").predicate(new Equals(), "?x", 2).out("?is");
    check(numbers("?n").predicate(isTwo, "?n"), "2");
  }
}
