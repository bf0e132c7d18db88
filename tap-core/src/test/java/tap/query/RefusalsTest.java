package tap.query;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import tap.Pipe;
import tap.TapException;
import tap.query.op.Count;
import tap.query.op.GT;
import tap.query.op.LT;
import tap.query.op.Limit;
import tap.query.op.Plus;
import tap.query.op.Sum;

/** Nothing here runs, so each mistake is found before data is read. */
class RefusalsTest extends QueryFixture {
  record Person(String name, int age) {}

  private static Subquery ages(String... outputs) {
    return new Subquery(outputs).predicate(AGES, "?p", "?age");
  }

  private static void refused(Subquery query, String... parts) {
    assertThatThrownBy(() -> query.writes(listPipe()))
        .isInstanceOf(TapException.class)
        .hasMessageStartingWith("RefusalsTest.java:")
        .hasMessageContainingAll(parts);
  }

  @Test
  void theConstructorNamesTheVariableAndThePredicatesLine() {
    int line = new Throwable().getStackTrace()[0].getLineNumber() + 1;
    Predicate typo = new Predicate(new LT(), new Fields("?aeg", 30));
    Predicate ages = new Predicate(AGES, new Fields("?p", "?age"));
    assertThatThrownBy(() -> new Subquery(new Fields("?p"), ages, typo))
        .isInstanceOf(TapException.class)
        .hasMessage(
            "RefusalsTest.java:%d: predicate 2, LT(?aeg, 30): nothing binds ?aeg."
                + " The query binds: ?p, ?age",
            line);
  }

  @Test
  void unboundVariables() {
    refused(ages("?person"), "outputs, nothing binds ?person");
    refused(ages("!p"), "nothing binds !p (the prefix is part of the name)");
    refused(ages("?p").predicate(new LT(), "_", 1), "_ has no value");
    refused(ages("?p", "_"), "outputs must be variables");
    refused(new Subquery("?a").predicate(new Plus(), 1).out("?a"), "no generator");
    refused(
        ages("?x").predicate(new Plus(), "?y").out("?x").predicate(new Plus(), "?x").out("?y"),
        "never exist together");
  }

  @Test
  void wrongArity() {
    refused(new Subquery("?p").predicate(AGES, "?p"), "do not have 1 fields");
    refused(
        new Subquery("?p").predicate(ages("?p"), "?p", "_"),
        "it has 1 field, [?p], but is given 2");
    refused(
        new Subquery("?p").predicate(Pipe.of(Person.class).at("missing"), "?p"),
        "[name, age]",
        "named after fields");
    refused(ages("?p").predicate(new LT(), "?age", 1).out("?a", "?b"), "at most 1 output");
    refused(ages("?p").predicate(new Count(), "?age").out("?c"), "Count(?age) -> ?c", "no input");
    refused(ages("?p").predicate(new Sum(), "?age"), "one output for each input");
    refused(ages("?p").predicate(Api.fn((Long a) -> a), "?age", 1), "it takes 1 input");
    refused(ages("?p").predicate(Api.each(new Plus()), 1, 2).out("?a"), "one output for each");
  }

  @Test
  void generatorsThatCannotBeJoined() {
    refused(
        ages("?p").predicate(LIKES, "?q", "?food"),
        "no variable in common",
        "?q, ?food",
        "crossJoin");
    refused(ages("?p").predicate(List.of(row(1, 2, 3)), "?p", "?x", "!!y"), "?x is not");
    refused(ages("?p").predicate(List.of(row(1, 2, 3)), "?p", 2, "!!y"), "cannot have a constant");
  }

  @Test
  void misplacedOptionalVariables() {
    refused(ages("?p").predicate(new Plus(), "?age").out("!!x"), "only a generator can bind !!x");
    refused(
        ages("?p").predicate(LIKES, "?p", "!!x").predicate(LIKES, "?p", "!!x"),
        "!!x is bound twice");
    refused(ages("?p").predicate(LIKES, "?p", "!!x").out(true), "!!x cannot be used in a set");
  }

  @Test
  void misusedSets() {
    refused(ages("?p").predicate(LIKES, "?p", "_").out(true, "?b"), "has one output");
    refused(ages("?p").predicate(LIKES, "?q", "_").out(true), "no variable in common");
    refused(
        ages("?food").predicate(LIKES, "?p", "?food").out(true),
        "?food is bound only inside a set");
  }

  @Test
  void misplacedAggregators() {
    refused(
        ages("?a", "?c").predicate(new Limit(1), "?age").out("?a").predicate(new Count(), "?c"),
        "Limit(?age) -> ?a: a buffer cannot stand beside another aggregator, here Count() -> ?c");
    refused(
        ages("?p").predicate(new Count(), "?c").predicate(new GT(), "?c", "?age"),
        "GT(?c, ?age)",
        "?age is gone after grouping");
    refused(
        ages("?s").predicate(new Count(), "?c").predicate(new Sum(), "?c").out("?s"),
        "?c has no value before grouping");
    refused(ages("?p").predicate(new Count(), "?age"), "?age is already bound");
  }

  @Test
  void wrongOptions() {
    refused(ages("?p").predicate(Option.SORT, "?age"), "Option.sort(?age)", "firstN");
    refused(ages("?p").predicate(Option.distinct(true)).predicate(Option.distinct(false)), "both");
    refused(ages("?p").predicate(Option.REVERSE, "yes"), "takes true or false");
    refused(ages("?p").predicate(Option.TRAP, "folder"), "a tap or a pipe");
  }

  @Test
  void thingsThatAreNotPredicates() {
    refused(ages("?p").predicate(":distinct", false), ":distinct is not a generator");
    Function<Object, Object> plain = value -> value;
    refused(ages("?p").predicate(plain, "?age"), "Api.fn");
    refused(new Subquery("?a").predicate(new StdoutTap(), "?a"), "cannot be read");
  }

  @Test
  void aLambdaThatCapturesSomethingUnserializable() {
    Object lock = new Object();
    refused(
        ages("?p").predicate((Object age) -> age.equals(lock), "?age"),
        "lambda(?age): it holds or captures a java.lang.Object");
  }

  @Test
  void endlessRecursion() {
    Subquery loop = new Subquery("?a");
    refused(loop.predicate(loop, "?a"), "reads itself");
    PredicateMacroTemplate macro = PredicateMacroTemplate.build("?x").out();
    refused(ages("?p").predicate(macro.predicate(macro, "?x"), "?p"), "macros nest 200 deep");
  }

  @Test
  void aTemplateThatDeclaresOneNameTwice() {
    assertThatThrownBy(() -> PredicateMacroTemplate.build("?x").out("?x"))
        .hasMessageContaining("must all be different variables");
  }

  @Test
  void aSinkOfAnotherWidth() {
    assertThatThrownBy(() -> ages("?p", "?age", "?p").writes(Pipe.of(Person.class)))
        .hasMessageContainingAll("RefusalsTest.java:", "has the fields [name, age]");
    assertThatThrownBy(() -> Api.execute(List.of(new StdoutTap()), List.of()))
        .hasMessageContaining("one sink for each generator");
    assertThatThrownBy(() -> Api.union(ages("?p"), AGES)).hasMessageContaining("Api.union");
  }
}
