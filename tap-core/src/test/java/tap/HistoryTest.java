package tap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.internal.storage.LocalStorage;
import tap.relational.Relation;

/** Pipelines that read other periods of their own outputs. */
class HistoryTest extends DatedFixture {
  private static final String ALL = "--from 2026-12-01 --to 2026-12-03";

  record Sale(String shop, int cents) {}

  private void totals(Tap tap) {
    Pipe<String> totals = lines("totals/{yyyy-MM-dd}.txt");
    tap.produces(sum("total", totals, lines("in/{yyyy-MM-dd}.txt"), totals.history(-1, -1)));
  }

  private void spanned(Tap tap) {
    Pipe<String> before = lines("totals/{yyyy}-{MM}-{dd}.txt").span(-1, -1).allowEmpty();
    tap.produces(
        sum("total", lines("totals/{yyyy-MM-dd}.txt"), lines("in/{yyyy-MM-dd}.txt"), before));
  }

  private Consumer<Tap> running(boolean history) {
    return history ? this::totals : this::spanned;
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPeriodBehindOneThatFailsIsHeldBack(boolean history) {
    days("100", "bad", "3", "4");

    TapException failure = failure(running(history), "--from 2026-12-01 --to 2026-12-04");

    assertThat(failure)
        .hasMessageContaining(
            "2026-12-03 and 1 more: Phase total is held back: it builds on 2026-12-02, which failed");
    assertThat(rows("totals")).containsExactly("100");
    assertThat(failure(running(history), "--date 2026-12-03").report().periods())
        .containsOnlyKeys("2026-12-02", "2026-12-03");

    days("100", "20");
    run(running(history), "--date 2026-12-04");
    assertThat(rows("totals")).containsExactly("100", "120", "123", "127");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCorrectionReachesTheDaysThatBuildOnIt(boolean history) {
    days("100", "20", "3");
    run(running(history), ALL);
    days("500");
    run(running(history), "--date 2026-12-01");

    RunReport dry = run(running(history), "--date 2026-12-03 --dry-run");
    assertThat(dry.wouldRun()).hasSize(2);
    assertThat(dry.reason("total")).isEqualTo("it reads 2026-12-02, which would run");
    assertThat(run(running(history), "--date 2026-12-03").periods())
        .containsOnlyKeys("2026-12-02", "2026-12-03");
    assertThat(rows("totals")).containsExactly("500", "520", "523");

    days("7");
    run(running(history), "--date 2026-12-03");
    assertThat(rows("totals")).containsExactly("7", "27", "30");
    assertThat(run(running(history), "--date 2026-12-03 --force").ran()).hasSize(1);
  }

  @Test
  void aGapIsNeverExcused() {
    days("100");
    write("in/2026-12-03.txt", "3");
    run(this::spanned, "--date 2026-12-01");

    assertThat(failure(this::spanned, "--date 2026-12-03"))
        .hasMessageContainingAll("in/2026-12-02.txt", "it builds on 2026-12-02");
    assertThat(rows("totals")).containsExactly("100");
  }

  @Test
  void aTapOfItsOwnAlsoUpdatesEarlierPeriodsAndSoDoesARead() {
    days("100", "20", "3");
    Tap tap = new Tap(getClass()).quiet(true);
    totals(tap);
    tap.date("2026-12-01").run();
    tap.date("2026-12-03").run();
    assertThat(rows("totals")).containsExactly("100", "120", "123");

    days("500");
    try (Stream<?> past = tap.read(tap.outputs().get(0).history(-5, 0))) {
      assertThat(past.map(String::valueOf)).containsExactly("500", "520", "523");
    }
  }

  @Test
  void daysWhoseInputsOrForerunnersWereDeletedStand() throws IOException {
    days("1", "2", "3", "4", "5");
    run(this::totals, "--from 2026-12-01 --to 2026-12-04");
    Files.delete(dir.resolve("in/2026-12-01.txt"));
    assertThat(run(this::totals, "--last 2").ran()).hasSize(1);

    Files.delete(dir.resolve("totals/2026-12-01.txt"));
    assertThat(run(this::totals, "--last 2").ran()).isEmpty();
    new LocalStorage().delete(dir + "/totals/.2026-12-01.txt.tap");
    assertThat(run(this::totals, "--last 2").ran()).isEmpty();
    assertThat(rows("totals")).containsExactly("3", "6", "10", "15");

    Files.delete(dir.resolve("in/2026-12-03.txt"));
    Files.delete(dir.resolve("totals/2026-12-03.txt"));
    assertThat(failure(this::totals, "--last 2"))
        .hasMessageContaining("2026-12-03, which is missing and cannot be rebuilt without");
  }

  @Test
  void anInputThatMayBeEmptyDoesNotWipeHistoryWhenItIsDeleted() throws IOException {
    Consumer<Tap> lenient =
        tap -> {
          Pipe<String> totals = lines("totals/{yyyy-MM-dd}.txt");
          tap.produces(
              sum(
                  "total",
                  totals,
                  lines("in/{yyyy-MM-dd}.txt").allowEmpty(),
                  totals.history(-1, -1)));
        };
    days("1", "2", "3");
    run(lenient, ALL);
    Files.delete(dir.resolve("in/2026-12-01.txt"));

    run(lenient, "--last 1");

    assertThat(rows("totals")).containsExactly("1", "3", "6", "6", "6");
  }

  private Pipe<Sale> sales() {
    Pipe<Sale> sales = Pipe.of(Sale.class).at(dir + "/sales").partitionBy("shop");
    Relation.of(lines("in/{yyyy-MM-dd}.txt"))
        .map(Sale.class, line -> new Sale("north", Integer.parseInt(line)))
        .named("sell")
        .writes(sales);
    return sales;
  }

  private static Pipe<String> cents(Pipe<Sale> sales) {
    return Relation.of(sales)
        .map(String.class, sale -> sale.shop().substring(5) + sale.cents())
        .pipe();
  }

  @Test
  void aRollingSumReadsItsPeriodsOfAPartitionedTable() {
    Consumer<Tap> rolling =
        tap ->
            tap.produces(
                sum("pair", lines("pairs/{yyyy-MM-dd}.txt"), cents(sales().history(-1, 0))));
    days("1", "20", "300", "4000");
    assertThat(run(rolling, ALL + " --dry-run").failed()).isEmpty();
    run(rolling, ALL);
    assertThat(rows("pairs")).containsExactly("1", "21", "320");

    days("2", "30", "500");
    assertThat(run(rolling, "--date 2026-12-04").periods())
        .containsOnlyKeys("2026-12-03", "2026-12-04");
    assertThat(rows("pairs")).containsExactly("1", "21", "320", "4500");
    run(rolling, ALL);
    assertThat(rows("pairs")).containsExactly("2", "32", "530", "4500");
    assertThat(run(rolling, ALL).ran()).isEmpty();
  }

  @Test
  void aPlainPipeReadsEveryPeriodOnceAllArePublished() {
    Consumer<Tap> whole =
        tap -> {
          Pipe<String> everything = cents(Pipe.of(Sale.class).at(dir + "/sales"));
          tap.produces(sales(), sum("all", lines("all.txt"), everything));
          tap.produces(sum("daily", lines("daily/{yyyy-MM-dd}.txt"), lines("in/{yyyy-MM-dd}.txt")));
          tap.produces(sum("so far", lines("so-far/{yyyy-MM-dd}.txt"), lines("daily")));
        };
    days("1", "20", "300");

    RunReport first = run(whole, ALL);

    assertThat(first.ran()).containsOnlyOnce("all");
    assertThat(rows("all.txt")).containsExactly("321");
    assertThat(rows("so-far")).containsExactly("321", "321", "321");
    assertThat(run(whole, ALL).ran()).isEmpty();
    days("2");
    run(whole, "--date 2026-12-01");
    assertThat(rows("all.txt")).containsExactly("322");
    assertThat(run(whole, "--date 2026-12-03").ran())
        .contains("so far")
        .doesNotContain("all", "daily");
  }

  @Test
  void misuseIsRefusedAtTheDeclaration() {
    assertThatThrownBy(
            () ->
                run(
                    tap -> {
                      Pipe<String> in = lines("in/{yyyy-MM-dd}.txt");
                      Pipe<String> flat = lines("flat.txt");
                      Pipe<String> own = lines("own/{yyyy-MM-dd}.txt");
                      Pipe<String> ahead = lines("ahead/{yyyy-MM-dd}.txt");
                      tap.produces(
                          sum("a", flat, in, flat.history(-1, -1)),
                          sum("b", own, in, own.history(-1, 0)),
                          sum("c", ahead, in, ahead.history(0, 1)));
                    },
                    ""))
        .hasMessageContainingAll(
            "3 mistakes",
            "does not keep its periods apart",
            "history(-1, -1)",
            "history(0, 1) must go");
  }
}
