package tap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ScheduledRunsTest {
  private static final Clock NOW =
      Clock.fixed(Instant.parse("2026-12-31T02:30:00Z"), ZoneOffset.UTC);

  record Sale(String shop, String day) {}

  static final class Stamp extends BaseMapper<String, String> {
    @Override
    public void map(String line, TapContext<String> context) {
      context.write(context.period() + " " + line);
    }
  }

  @TempDir Path dir;

  private void write(String path, String text) throws IOException {
    Files.createDirectories(dir.resolve(path).getParent());
    Files.writeString(dir.resolve(path), text);
  }

  private Pipe<String> lines(String path) {
    return Pipe.of(String.class).at(dir + "/" + path);
  }

  private static Pipe<String> copy(String name, Pipe<String> from, Pipe<String> to) {
    new Phase().named(name).reads(from).writes(to);
    return to;
  }

  private static TapApp app(Consumer<Tap> definition) {
    return new TapApp() {
      @Override
      protected void define(Tap tap) {
        definition.accept(tap.clock(NOW));
      }
    };
  }

  private static RunReport run(Consumer<Tap> definition, String... args) {
    return app(definition).run(tap -> tap.quiet(true), args);
  }

  private void daily(Tap tap) {
    Pipe<String> kept = copy("first", lines("logs/{yyyy-MM-dd}.txt"), Pipe.of(String.class));
    tap.produces(copy("second", kept, lines("out/{yyyy/MM/dd}.txt")));
  }

  private void hourly(Tap tap) {
    tap.produces(
        copy(
            "copy",
            lines("logs/{yyyy-MM-dd}/{HH}.txt").allowEmpty(),
            lines("out/{yyyyMMddHH}.txt")));
  }

  @Test
  void theDefaultIsTheLastCompletePeriodInUtcUnlessTold() throws IOException {
    write("logs/2026-12-29.txt", "older");
    write("logs/2026-12-30.txt", "newer");

    assertThat(run(this::daily).periods()).containsOnlyKeys("2026-12-30");
    assertThat(run(this::daily, "--zone", "America/New_York").periods())
        .containsOnlyKeys("2026-12-29");
    assertThat(run(this::hourly).periods()).containsOnlyKeys("2026-12-31T01");
    assertThat(dir.resolve("out/2026/12/29.txt")).hasContent("older");
    assertThat(dir.resolve("out/2026/12/30.txt")).hasContent("newer");
  }

  @Test
  void aBackfillGoesOnPastAFailureAndLaterRunsOnlyWhatIsStale() throws IOException {
    write("logs/2026-12-27.txt", "a");
    write("logs/2026-12-29.txt", "c");
    String[] range = {"--from", "2026-12-27", "--to", "2026-12-29"};

    TapException failure = catchThrowableOfType(TapException.class, () -> run(this::daily, range));
    assertThat(failure.exitCode()).isEqualTo(1);
    assertThat(failure)
        .hasMessageStartingWith("2026-12-28: ")
        .hasMessageContaining("logs/2026-12-28.txt");
    assertThat(dir.resolve("out/2026/12/29.txt")).hasContent("c");
    assertThat(dir.resolve("out/2026/12/28.txt")).doesNotExist();

    assertThat(Printed.by(() -> assertThatThrownBy(() -> app(this::daily).run(range))).err())
        .containsSubsequence("2026-12-28 Phase first failed: The input", "2 up to date, 1 failed");

    write("logs/2026-12-28.txt", "b");
    assertThat(run(this::daily, range).periods().values())
        .map(RunReport::ran)
        .containsExactly(List.of(), List.of("first", "second"), List.of());
    assertThat(Printed.by(() -> app(this::daily).run(range)).err())
        .endsWith("2026-12-27 to 2026-12-29: all is up to date (3 periods)\n")
        .hasLineCount(1);
  }

  @Test
  void datesKeepTheirOwnIntermediatesAlsoWhenTheyRunAtOnce() throws IOException {
    List<String> days = List.of("27", "28", "29", "30");
    for (String day : days) {
      write("logs/2026-12-" + day + ".txt", day);
    }
    days.stream()
        .map(
            day ->
                CompletableFuture.runAsync(
                    () -> run(this::daily, "--date", "2026-12-" + day),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(run(this::daily, "--from", "2026-12-27", "--force=second").ran())
        .containsOnly("second")
        .hasSize(4);
    for (String day : days) {
      assertThat(dir.resolve("out/2026/12/" + day + ".txt")).hasContent(day);
    }
  }

  @Test
  void aBackfillAlsoGoesOnPastAnExceptionInDefineAndGivesItOnce() throws IOException {
    write("logs/2026-12-30.txt", "c");
    Consumer<Tap> pipeline =
        tap -> {
          if (tap.period().date().getDayOfMonth() < 30) {
            throw new IllegalStateException("no rates");
          }
          daily(tap);
        };

    assertThatThrownBy(() -> run(pipeline, "--from", "2026-12-28"))
        .hasMessageStartingWith("2026-12-28 and 1 more: java.lang.IllegalStateException: no rates");
    assertThat(dir.resolve("out/2026/12/30.txt")).hasContent("c");
  }

  @Test
  void aDayIsAllItsHoursButAnHourIsNoDay() {
    assertThat(run(this::hourly, "--date", "2026-12-30", "--dry-run").periods())
        .hasSize(24)
        .containsKeys("2026-12-30T00", "2026-12-30T23");
    assertThat(run(this::hourly, "--from", "2026-12-30T23", "--dry-run").periods())
        .containsOnlyKeys("2026-12-30T23", "2026-12-31T00", "2026-12-31T01");
    for (String wrong :
        List.of(
            "--date 2026-12-30T05",
            "--from 2026-12-30 --to 2026-12-29",
            "--from 2027-01-05",
            "--from 1026-12-30")) {
      assertThat(
              catchThrowableOfType(TapException.class, () -> run(this::daily, wrong.split(" ")))
                  .exitCode())
          .as(wrong)
          .isEqualTo(2);
    }
  }

  @Test
  void onlyThePhaseThatAsksForItsPeriodRerunsForAnother() throws IOException {
    write("users.txt", "ann");
    Consumer<Tap> pipeline =
        tap -> {
          Pipe<String> stamped = Pipe.of(String.class);
          new Phase()
              .named("stamp")
              .reads(copy("plain", lines("users.txt"), lines("plain.txt")))
              .map(Stamp.class)
              .writes(stamped);
          tap.produces(copy("publish", stamped, lines("out/{yyyy-MM-dd}.txt")));
        };

    run(pipeline, "--date", "2026-12-01");
    assertThat(run(pipeline, "--date", "2026-12-02").ran()).containsExactly("stamp", "publish");
    assertThat(run(pipeline, "--date", "2026-12-01").ran()).isEmpty();
    assertThat(dir.resolve("out/2026-12-01.txt")).hasContent("2026-12-01 ann");
    assertThat(dir.resolve("out/2026-12-02.txt")).hasContent("2026-12-02 ann");
    assertThat(run(pipeline, "--date", "2026-12-01", "--zone", "Asia/Tokyo").ran())
        .contains("stamp");
  }

  @Test
  void defineCanAskForThePeriodAndBuildItsOwnPaths() throws IOException {
    write("logs/29.txt", "a");
    write("logs/30.txt", "b");
    Consumer<Tap> pipeline =
        tap -> {
          TimePeriod day = tap.period();
          Pipe<String> out = lines("out/" + day + ".txt");
          MapFunction<String, String> until =
              (line, context) -> context.write(line + " " + day.end().toInstant());
          new Phase().reads(lines("logs/" + day.format("dd") + ".txt")).map(until).writes(out);
          tap.produces(out);
        };

    run(pipeline, "--from", "2026-12-29");

    assertThat(dir.resolve("out/2026-12-29.txt")).hasContent("a 2026-12-30T00:00:00Z");
    assertThat(dir.resolve("out/2026-12-30.txt")).hasContent("b 2026-12-31T00:00:00Z");
    assertThat(run(pipeline, "--from", "2026-12-29").ran()).isEmpty();
    assertThatThrownBy(() -> run(tap -> hourly(tap.set("day", tap.period()))))
        .hasMessageContaining("before period()");
  }

  @Test
  void aSpanNeedsEveryPeriod() throws IOException {
    Consumer<Tap> pipeline =
        tap ->
            tap.produces(
                copy(
                    "copy",
                    lines("logs/{yyyy-MM-dd}.txt").span(-2, 0),
                    lines("out/{yyyy-MM-dd}.txt")));
    write("logs/2026-12-27.txt", "too old");
    write("logs/2026-12-28.txt", "a");
    write("logs/2026-12-30.txt", "c");

    assertThatThrownBy(() -> run(pipeline)).hasMessageContaining("2026-12-29.txt");
    assertThat(dir.resolve("out/2026-12-30.txt")).doesNotExist();

    write("logs/2026-12-29.txt", "b");
    run(pipeline);
    assertThat(dir.resolve("out/2026-12-30.txt")).hasContent("a\nb\nc");
  }

  @Test
  void aDayOfHourlyInputNeedsAllItsHoursAndTheirMarkers() throws IOException {
    Consumer<Tap> pipeline =
        tap ->
            tap.produces(
                copy(
                    "copy",
                    lines("logs/{yyyy-MM-dd/HH}").waitFor("_DONE"),
                    lines("out/{yyyy-MM-dd}.txt")));
    for (int hour = 0; hour < 23; hour++) {
      write("logs/2026-12-30/%02d/a.txt".formatted(hour), "x");
      write("logs/2026-12-30/%02d/_DONE".formatted(hour), "");
    }
    assertThatThrownBy(() -> run(pipeline)).hasMessageContaining("2026-12-30/23");

    write("logs/2026-12-30/23/a.txt", "x");
    assertThatThrownBy(() -> run(pipeline)).hasMessageContainingAll("2026-12-30/23", "_DONE");
    assertThat(dir.resolve("out/2026-12-30.txt")).doesNotExist();

    write("logs/2026-12-30/23/_DONE", "");
    run(pipeline);
    assertThat(dir.resolve("out/2026-12-30.txt")).hasContent("x\n".repeat(24));
  }

  private void marked(Tap tap) {
    Pipe<String> kept =
        copy("first", lines("logs/{yyyy-MM-dd}").waitFor("_DONE"), Pipe.of(String.class));
    tap.produces(copy("second", kept, lines("out/{yyyy-MM-dd}.txt")));
  }

  @Test
  void aPeriodWithoutItsMarkerIsWaitingAndNotDone() throws IOException {
    write("logs/2026-12-30/a.txt", "half");

    TapException unfinished =
        catchThrowableOfType(
            TapException.class, () -> run(this::marked, "--report", dir + "/run.json"));

    assertThat(unfinished)
        .hasMessage(
            "Waiting for input: %s/logs/2026-12-30 is not complete yet: it has no _DONE", dir);
    assertThat(unfinished.exitCode()).isEqualTo(1);
    assertThat(unfinished.report().waiting()).containsExactly("first");
    assertThat(unfinished.report().failed()).isEmpty();
    assertThat(unfinished.report().reason("second")).isEqualTo("first is waiting");
    assertThat(dir.resolve("run.json"))
        .content()
        .contains("\"status\" : \"waiting\"")
        .doesNotContain("\"failed\"");
    assertThat(dir.resolve("out/2026-12-30.txt")).doesNotExist();
  }

  @Test
  void onlyTheNewestPeriodOfACatchUpMayWait() throws IOException {
    write("logs/2026-12-29/a.txt", "a");
    assertThatThrownBy(() -> run(this::marked, "--from", "2026-12-29"))
        .hasMessageStartingWith("2026-12-29: Waiting for input");

    write("logs/2026-12-29/_DONE", "");
    assertThat(Printed.by(() -> run(this::marked, "--from", "2026-12-29")).err()).isEmpty();
    assertThat(dir.resolve("out/2026-12-29.txt")).hasContent("a");
    assertThat(Printed.by(() -> app(this::marked).run("--from", "2026-12-29")).err())
        .startsWith("2026-12-30 Waiting for input")
        .endsWith("0 periods ran, 1 up to date, 1 waiting (2026-12-30)\n");
    assertThat(run(this::marked, "--from", "2026-12-30").waiting()).containsExactly("first");
    assertThatThrownBy(() -> run(this::marked, "--from", "2026-12-29", "--to", "2026-12-30"))
        .hasMessageStartingWith("2026-12-30: Waiting for input");
  }

  @Test
  @Timeout(120)
  void watchingWaitsForTheMarkerAndCallsThatNoFailure() throws IOException {
    write("logs/2026-12-30/a.txt", "a");
    Thread watcher =
        new Thread(() -> app(this::marked).run("--watch", "--report", dir + "/run.json"));

    Printed printed =
        Printed.by(
            () ->
                assertThatCode(
                        () -> {
                          watcher.start();
                          try {
                            await("run.json");
                            write("logs/2026-12-30/_DONE", "");
                            await("out/2026-12-30.txt");
                          } finally {
                            watcher.interrupt();
                            watcher.join();
                          }
                        })
                    .doesNotThrowAnyException());

    assertThat(printed.err())
        .containsOnlyOnce("Waiting for input")
        .doesNotContain("failed", "last good", "Recovered");
    assertThat(dir.resolve("out/2026-12-30.txt")).hasContent("a");
  }

  private void await(String file) throws InterruptedException {
    while (!Files.exists(dir.resolve(file))) {
      Thread.sleep(20);
    }
  }

  @Test
  void anHourThatTheClockSkipsIsWrongUsage() {
    assertThatThrownBy(() -> run(this::hourly, "--date", "2026-03-29T02", "--zone", "Europe/Paris"))
        .hasMessage("The clocks of Europe/Paris skip 2026-03-29T02.");
  }

  @Test
  void aDayCanBuildOnTheOutputOfTheDayBefore() throws IOException {
    write("logs/2026-12-29.txt", "a");
    write("logs/2026-12-30.txt", "b");
    Consumer<Tap> pipeline =
        tap -> {
          Pipe<String> all = lines("all/{yyyy-MM-dd}.txt");
          new Phase()
              .reads(
                  lines("all/{yyyy-MM-dd}.txt").span(-1, -1).allowEmpty(),
                  lines("logs/{yyyy-MM-dd}.txt"))
              .writes(all);
          tap.produces(all);
        };

    run(pipeline, "--from", "2026-12-29");
    write("logs/2026-12-29.txt", "changed");
    run(pipeline, "--from", "2026-12-29");

    assertThat(dir.resolve("all/2026-12-30.txt")).hasContent("changed\nb");
  }

  @Test
  void oneDatesRunNeverReplacesAnothersPartitions() throws IOException {
    write("logs/2026-12-29.txt", "north\n../up");
    write("logs/2026-12-30.txt", "north\na/b=c");
    Consumer<Tap> pipeline =
        tap -> {
          Pipe<Sale> sales = Pipe.of(Sale.class).at(dir + "/sales").partitionBy("shop");
          MapFunction<String, Sale> parse =
              (shop, context) -> context.write(new Sale(shop, context.period().toString()));
          new Phase().named("sell").reads(lines("logs/{yyyy-MM-dd}.txt")).map(parse).writes(sales);
          tap.produces(sales);
        };
    run(pipeline, "--from", "2026-12-29");
    write("logs/2026-12-30.txt", "a/b=c");

    assertThat(run(pipeline, "--from", "2026-12-29").ran()).containsExactly("sell");

    try (Stream<Sale> sales =
        new Tap(getClass()).workDir(dir + "/.work").read(Pipe.of(Sale.class).at(dir + "/sales"))) {
      assertThat(sales)
          .containsExactlyInAnyOrder(
              new Sale("north", "2026-12-29"),
              new Sale("../up", "2026-12-29"),
              new Sale("a/b=c", "2026-12-30"));
    }
    assertThat(dir.toFile().list((folder, name) -> !name.startsWith(".")))
        .containsExactlyInAnyOrder("logs", "sales");
  }

  @Test
  void pathsThatWouldMixPeriodsAreMistakes() {
    assertThatThrownBy(
            () ->
                run(
                    tap ->
                        tap.every(ChronoUnit.HOURS)
                            .produces(
                                copy("a", lines("logs/{YYYY-MM-dd}"), lines("a/{yyyy-MM-dd}")),
                                copy(
                                    "b",
                                    lines("users").span(-1, 0).waitFor("DONE"),
                                    lines("b").waitFor("_DONE")))))
        .hasMessageContainingAll(
            "5 mistakes",
            "cannot hold YYYY",
            "would replace the one before",
            "no date pattern",
            "read as data",
            "only an input");
  }
}
