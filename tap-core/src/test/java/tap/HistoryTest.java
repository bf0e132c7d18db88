package tap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

  private RunReport bound(String date) {
    Tap tap = new Tap(getClass()).quiet(true).date(date);
    totals(tap.set("day", tap.period()));
    return tap.run();
  }

  @Test
  void aTapThatIsBoundToItsPeriodNamesTheEarlierOneToRunFirst() {
    days("100", "20", "3");
    List.of("2026-12-01", "2026-12-02", "2026-12-03").forEach(this::bound);
    days("500");
    assertThatThrownBy(() -> bound("2026-12-03"))
        .hasMessageContaining("2026-12-01, which is missing or stale");
    bound("2026-12-01");
    assertThatThrownBy(() -> bound("2026-12-03"))
        .hasMessageContaining("2026-12-02, which is missing or stale");
    bound("2026-12-02");
    bound("2026-12-03");
    assertThat(rows("totals")).containsExactly("500", "520", "523");
  }

  @Test
  void aTapThatIsBoundToItsPeriodSaysWhatItCouldNotCompare() {
    days("100", "20");
    for (String date : List.of("2026-12-01", "2026-12-02")) {
      Tap tap = new Tap(getClass()).date(date);
      totals(tap.set("day", tap.period()));

      assertThat(Printed.by(tap::run).err().contains("checked only for their code and files"))
          .isEqualTo(date.endsWith("2"));
    }
  }

  /** Runs a day of a program that builds its input's path, and captures the day. */
  private void bound(int day, Class<? extends BaseMapper<String, String>> mapper) {
    Tap tap = new Tap(getClass()).quiet(true).date("2026-12-0" + day);
    Pipe<String> amounts = Pipe.of(String.class);
    new Phase()
        .named("parse")
        .reads(lines("in/" + tap.period() + ".txt"), mapper)
        .set("day", tap.period())
        .dependsOn(dir + "/rates.txt")
        .writes(amounts);
    Pipe<String> totals = lines("totals/{yyyy-MM-dd}.txt");
    tap.produces(sum("total", totals, amounts, lines("base"), totals.history(-1, -1))).run();
  }

  /** Multiplies the amounts above one. Setting the field stands for an edit of the program. */
  public static final class Scale extends BaseMapper<String, String> {
    static int factor = 1;

    @Override
    public void map(String line, TapContext<String> context) {
      context.write(line.equals("1") ? line : "" + factor * Integer.parseInt(line));
    }
  }

  /** Passes amounts on as they are. */
  public static final class Same extends BaseMapper<String, String> {
    @Override
    public void map(String line, TapContext<String> context) {
      context.write(line);
    }
  }

  @AfterEach
  void resetFactor() {
    Scale.factor = 1;
  }

  @Test
  void aTapThatIsBoundToItsPeriodNoticesEveryFileAndEditedCode() throws IOException {
    days("100", "20", "3");
    write("base/a.txt", "0");
    write("base/_DONE", "");
    write("rates.txt", "a");
    bound(1, Same.class);
    bound(2, Same.class);
    for (String file : List.of("base/a.txt", "rates.txt", "in/2026-12-01.txt")) {
      write(file, "1000");
      assertThatThrownBy(() -> bound(2, Same.class)).hasMessageContaining("2026-12-01, which is");
      bound(1, Same.class);
      bound(2, Same.class);
    }

    // The manifest is made to say that the day was built by another version of the method.
    Path manifest = dir.resolve("totals/.2026-12-02.txt.tap/manifest.json");
    String stored = Files.readString(manifest);
    String edited = stored.replaceAll("(code of [^\"]*Same.map\" ?: ?\")", "$1f");
    assertThat(edited).isNotEqualTo(stored);
    Files.writeString(manifest, edited);
    assertThatThrownBy(() -> bound(3, Same.class)).hasMessageContaining("2026-12-02, which is");
    Files.writeString(manifest, stored);

    Files.delete(dir.resolve("in/2026-12-01.txt"));
    bound(3, Same.class);
    assertThat(rows("totals")).containsExactly("2000", "3020", "4023");
  }

  @ParameterizedTest
  @CsvSource({"--date 2026-11-10, 09", "--from 2026-11-01 --to 2026-11-10, 01"})
  void aDayThatAnEditLeavesAsItWasDoesNotVouchForTheOthers(String line, String shown) {
    Consumer<Tap> scaled =
        tap -> {
          Pipe<String> amounts = Pipe.of(String.class);
          new Phase()
              .named("scale")
              .reads(lines("in/{yyyy-MM-dd}.txt"), Scale.class)
              .writes(amounts);
          Pipe<String> totals = lines("totals/{yyyy-MM-dd}.txt");
          tap.fusion(false).produces(sum("total", totals, amounts, totals.history(-1, -1)));
        };
    for (int day = 1; day <= 10; day++) {
      write("in/2026-11-%02d.txt".formatted(day), day == 5 ? "100" : "1");
    }
    run(scaled, "--from 2026-11-01 --to 2026-11-10");
    Scale.factor = 2;
    Printed.by(() -> run(scaled, "--show scale --date 2026-11-" + shown));

    run(scaled, line);

    assertThat(dir.resolve("totals/2026-11-10.txt")).hasContent("209");
  }

  /** Chooses a mapper by the date, so that the latest days do not run {@link Scale} at all. */
  private static final class Cutover extends TapApp {
    final String folder;

    Cutover(Path folder) {
      this.folder = folder.toString();
    }

    @Override
    protected void define(Tap tap) {
      Pipe<String> amounts = Pipe.of(String.class);
      Class<? extends BaseMapper<String, String>> mapper =
          tap.period().date().getDayOfMonth() == 3 ? Scale.class : Same.class;
      new Phase()
          .named("parse")
          .reads(Pipe.from(String.class, List.of("2")), mapper)
          .writes(amounts);
      Pipe<String> totals = Pipe.of(String.class).at(folder + "/totals/{yyyy-MM-dd}.txt");
      tap.produces(sum("total", totals, amounts, totals.history(-1, -1)));
    }
  }

  @Test
  void aChangeToAMapperOfOneOldDayIsSeen() {
    new Cutover(dir).run("--from=2026-11-01", "--to=2026-11-10", "--quiet");
    Scale.factor = 2;
    new Cutover(dir).run("--date=2026-11-10", "--quiet");
    assertThat(dir.resolve("totals/2026-11-10.txt")).hasContent("22");
  }

  @Test
  void aFileThatChangesDuringABackfillMakesTheDaysBeforeStale() {
    List<String> declared = new ArrayList<>();
    Consumer<Tap> rated =
        tap -> {
          declared.add("");
          if (declared.size() == 5) {
            write("rate.txt", "10");
          }
          String file = dir + "/rate.txt";
          MapFunction<String, String> rate =
              (line, context) -> context.write(Files.readString(Path.of(file)));
          Pipe<String> amounts = Pipe.of(String.class);
          new Phase().reads(lines("in/{yyyy-MM-dd}.txt"), rate).dependsOn(file).writes(amounts);
          Pipe<String> totals = lines("totals/{yyyy-MM-dd}.txt");
          tap.produces(sum("total", totals, amounts, totals.history(-1, -1)));
        };
    write("rate.txt", "1");
    for (int day = 1; day <= 10; day++) {
      write("in/2026-11-%02d.txt".formatted(day), "any");
    }
    run(rated, "--from 2026-11-01 --to 2026-11-09");
    assertThat(dir.resolve("totals/2026-11-01.txt")).hasContent("1");

    run(rated, "--date 2026-11-10");

    assertThat(dir.resolve("totals/2026-11-10.txt")).hasContent("100");
    declared.clear();
    run(rated, "--date 2026-11-10");
    assertThat(declared).hasSize(3);
    run(rated, "--date 2026-11-10 --verify");
    assertThat(declared).hasSizeGreaterThan(12);
  }

  /** Adds a bonus on the third day alone, so a check of any other day cannot see it change. */
  private static class Bonus extends TapApp {
    final String folder;
    final String amount;

    Bonus(Path folder, String amount) {
      this.folder = folder.toString();
      this.amount = amount;
    }

    String amount() throws IOException {
      return amount;
    }

    @Override
    protected void define(Tap tap) throws IOException {
      String bonus = tap.period().date().getDayOfMonth() == 3 ? amount() : "0";
      Pipe<String> totals = Pipe.of(String.class).at(folder + "/totals/{yyyy-MM-dd}.txt");
      tap.produces(
          sum("total", totals, Pipe.from(String.class, List.of(bonus)), totals.history(-1, -1)));
    }
  }

  private static final class BonusFromFile extends Bonus {
    BonusFromFile(Path folder) {
      super(folder, "bonus.txt");
    }

    @Override
    String amount() throws IOException {
      return Files.readString(Path.of(folder, amount));
    }
  }

  @Test
  void aChangeToTheDeclarationOfOneOldDayIsSeen() {
    Path last = dir.resolve("totals/2026-11-10.txt");
    new Bonus(dir, "1").run("--from=2026-11-01", "--to=2026-11-10", "--quiet");
    new Bonus(dir, "2").run("--date=2026-11-10", "--quiet");
    assertThat(last).hasContent("2");

    for (String amount : List.of("3", "4")) {
      write("bonus.txt", amount);
      new BonusFromFile(dir).run("--date=2026-11-10", "--quiet");
      assertThat(last).hasContent(amount);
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

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTotalDoesNotStartAgainWhenItsOldDaysAreDeleted(boolean history) throws IOException {
    days("100", "20", "3");
    run(running(history), ALL);
    Files.delete(dir.resolve("totals/2026-12-01.txt"));
    new LocalStorage().delete(dir + "/totals/.2026-12-01.txt.tap");
    String rest = "--from 2026-12-02 --to 2026-12-03";

    assertThat(failure(running(history), rest))
        .hasMessageContainingAll("2026-12-01, which has been deleted", "--force");
    assertThat(run(running(history), "--date 2026-12-03").ran()).isEmpty();
    assertThat(rows("totals")).containsExactly("120", "123");

    run(running(history), rest + " --force");
    assertThat(run(running(history), rest).ran()).isEmpty();
    assertThat(rows("totals")).containsExactly("20", "23");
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

  @Test
  void aDayThatWasBuiltByTheHourIsNotWipedOnceItsInputIsDeleted() throws IOException {
    Function<ChronoUnit, Consumer<Tap>> every =
        unit ->
            tap -> {
              Pipe<Sale> sales = Pipe.of(Sale.class).at(dir + "/sales").partitionBy("shop");
              Pipe<Sale> recent = Pipe.of(Sale.class).at(dir + "/recent/{yyyy-MM-dd}.avro");
              new Phase()
                  .reads(
                      lines("in/{yyyy-MM-dd}/{HH}.txt").allowEmpty(),
                      (String line, TapContext<Sale> out) -> out.write(new Sale(line, 1)))
                  .writes(sales);
              new Phase().reads(sales.history(-1, 0)).writes(recent);
              tap.every(unit).produces(unit == ChronoUnit.DAYS ? recent : sales);
            };
    write("in/2026-12-01/05.txt", "a");
    write("in/2026-12-02/05.txt", "b");
    run(every.apply(ChronoUnit.HOURS), "--date 2026-12-01T05");
    Files.delete(dir.resolve("in/2026-12-01/05.txt"));

    assertThat(failure(every.apply(ChronoUnit.DAYS), "--date 2026-12-02"))
        .hasMessageContaining("2026-12-01, which is missing and cannot be rebuilt without");
    assertThat(dir.resolve("sales/shop=a")).isNotEmptyDirectory();
  }

  @Test
  void aLongHistoryIsCheckedWithoutDeclaringEachDayAndStillMissesNothing() throws IOException {
    List<String> declared = new ArrayList<>();
    String[] extra = {"0"};
    Consumer<Tap> counted =
        tap -> {
          declared.add("");
          Pipe<String> totals = lines("totals/{yyyy-MM-dd}.txt");
          Pipe<String> bonus = Pipe.from(String.class, List.of(extra[0]));
          tap.produces(
              sum("total", totals, lines("in/{yyyy-MM-dd}.txt"), totals.history(-1, -1), bonus));
        };
    for (int day = 1; day <= 20; day++) {
      write("in/2026-11-%02d.txt".formatted(day), "1");
    }
    run(counted, "--from 2026-11-01 --to 2026-11-19");
    Path last = dir.resolve("totals/2026-11-20.txt");

    declared.clear();
    assertThat(run(counted, "--date 2026-11-20").ran()).hasSize(1);
    assertThat(declared).hasSize(3);
    assertThat(last).hasContent("20");

    write("in/2026-11-15.txt", "2");
    assertThat(run(counted, "--date 2026-11-20").ran()).hasSize(6);
    assertThat(last).hasContent("21");

    write("in/2026-11-02.txt", "3");
    run(counted, "--date 2026-11-02");
    run(counted, "--date 2026-11-20");
    assertThat(last).hasContent("23");

    Files.delete(dir.resolve("totals/2026-11-07.txt"));
    assertThat(run(counted, "--date 2026-11-20").periods()).containsKey("2026-11-07");

    write("in/2026-10-31.txt", "100");
    run(counted, "--date 2026-10-31");
    run(counted, "--date 2026-11-20");
    assertThat(last).hasContent("123");

    extra[0] = "1";
    run(counted, "--date 2026-11-20");
    assertThat(last).hasContent("144");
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
  void aSecondPipeWithNoTypeTakesThatOfTheOutput() {
    days("1", "20");
    run(
        tap -> {
          Pipe<Sale> copy = new Pipe<>(dir + "/copy");
          new Phase().reads(new Pipe<>(dir + "/sales")).writes(copy);
          tap.produces(sales(), copy);
        },
        "--from 2026-12-01 --to 2026-12-02");
    try (Tap tap = new Tap(getClass()).temporary();
        Stream<Sale> copied = tap.read(Pipe.of(Sale.class).at(dir + "/copy"))) {
      assertThat(copied).containsExactly(new Sale("north", 1), new Sale("north", 20));
    }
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
