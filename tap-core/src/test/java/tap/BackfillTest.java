package tap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Which periods run, which paths they read, and what a backfill prints. */
class BackfillTest extends DatedFixture {
  private void daily(Tap tap) {
    tap.produces(sum("day", lines("out/{yyyy-MM-dd}.txt"), lines("in/{yyyy-MM-dd}.txt")));
  }

  @Test
  void aBackfillPrintsOneTable() {
    days("1", "2", "bad");
    run(this::daily, "--date 2026-12-01");

    String printed =
        Printed.by(
                () ->
                    assertThatThrownBy(
                        () -> app(this::daily).run("--from", "2026-12-01", "--to", "2026-12-03")))
            .err();

    assertThat(
            printed.lines().map(line -> line.replaceAll(" +", " ").replace(dir + "/", "")).toList())
        .satisfiesExactly(
            line -> assertThat(line).startsWith("2026-12-03 Phase day failed"),
            line ->
                assertThat(line).isEqualTo(" Period Result Phases Records in Records out Time Why"),
            line -> assertThat(line).isEqualTo(" 2026-12-01 up to date"),
            line ->
                assertThat(line)
                    .startsWith(" 2026-12-02 ran 1 of 1 1 1 ")
                    .endsWith("out/2026-12-02.txt has not been built"),
            line -> assertThat(line).startsWith(" 2026-12-03 failed 0 of 1 - - ").contains("bad"),
            line -> assertThat(line).endsWith("1 period ran, 1 up to date, 1 failed (2026-12-03)"));
  }

  @Test
  void anUndatedOutputIsBuiltOnceForTheLastPeriodThatHasItsInput() {
    Consumer<Tap> latest =
        tap ->
            tap.produces(
                sum("latest", lines("latest.txt"), lines("in/{yyyy-MM-dd}").waitFor("_DONE")));
    for (int day = 1; day <= 4; day++) {
      write("in/2026-12-0" + day + "/a.txt", "" + day);
      write("in/2026-12-0" + day + "/_DONE", "");
    }

    String printed =
        Printed.by(() -> app(latest).run("--from", "2026-12-01", "--to", "2026-12-03")).err();

    assertThat(printed)
        .contains(
            "latest.txt has no date in its path and no partitions, so it is built only for 2026-12-03.",
            "1 period ran");
    assertThat(run(latest, "--from 2026-12-01 --to 2026-12-03").ran()).isEmpty();
    assertThat(run(latest, "--last 5").waiting()).containsExactly("latest");
    assertThat(rows("latest.txt")).containsExactly("4");
  }

  @Test
  void aLongBackfillPassesOverUnchangedDaysAndMissesNoChange() throws IOException {
    MapFunction<String, String> adjust =
        (line, context) -> context.write(line.equals("setting") ? context.get("amount") : line);
    Consumer<Tap> running =
        tap -> {
          Pipe<String> amounts = Pipe.of(String.class);
          new Phase().reads(lines("in/{yyyy-MM-dd}.txt"), adjust).writes(amounts);
          Pipe<String> totals = lines("totals/{yyyy-MM-dd}.txt");
          tap.produces(sum("total", totals, amounts, totals.history(-1, -1), lines("base.txt")));
        };
    write("base.txt", "0");
    for (int day = 1; day <= 9; day++) {
      write("in/2026-11-0" + day + ".txt", day == 7 ? "setting" : "1");
    }
    String range = "--from 2026-11-01 --to 2026-11-09 -Damount=";
    Path last = dir.resolve("totals/2026-11-09.txt");
    run(running, range + 1);

    RunReport again = run(running, range + 1);
    assertThat(again.skipped()).hasSize(18);
    assertThat(again.toString()).contains("2026-11-05: all is up to date (2 phases)");

    write("in/2026-11-05.txt", "2");
    assertThat(run(running, range + 1).ran()).hasSize(6);
    assertThat(last).hasContent("10");

    Files.delete(dir.resolve("totals/2026-11-06.txt"));
    run(running, range + 1);
    assertThat(dir.resolve("totals/2026-11-06.txt")).hasContent("7");

    run(running, range + 2);
    assertThat(last).hasContent("11");

    write("base.txt", "100");
    run(running, range + 2);
    assertThat(last).hasContent("911");
    assertThat(run(running, range + "2 --force=total").ran()).hasSize(9);
  }

  @Test
  void lastRunsTheLatestCompletePeriods() {
    days("1", "2", "3", "4", "5");
    assertThat(run(this::daily, "--last 2").periods()).containsOnlyKeys("2026-12-04", "2026-12-05");
    assertThat(
            failure(tap -> tap.produces(sum("all", lines("all.txt"), lines("in"))), "--last 2")
                .exitCode())
        .isEqualTo(2);
  }

  private void hours(LocalDateTime first, int count) {
    for (int i = 0; i < count; i++) {
      LocalDateTime hour = first.plusHours(i);
      write("logs/%s/%02d.txt".formatted(hour.toLocalDate(), hour.getHour()), "" + hour.getHour());
    }
  }

  @Test
  void anInputHasItsOwnZoneAndAGraceForLateRecords() {
    Consumer<Tap> berlin =
        tap -> {
          Pipe<String> out = lines("out/{yyyy-MM-dd}.txt");
          new Phase()
              .named("copy")
              .reads(
                  lines("logs/{yyyy-MM-dd/HH}.txt")
                      .pathZone(ZoneOffset.UTC)
                      .lateBy(Duration.ofHours(2)))
              .writes(out);
          tap.zone(ZoneId.of("Europe/Berlin")).produces(out);
        };
    hours(LocalDateTime.parse("2026-12-04T20:00"), 28);

    TapException early = failure(berlin, "");
    assertThat(early.report().waiting()).containsExactly("copy");
    assertThat(early).hasMessageContaining("2026-12-06/00.txt has not come yet");

    hours(LocalDateTime.parse("2026-12-06T00:00"), 2);
    run(berlin, "");
    assertThat(rows("out")).hasSize(26).startsWith("23", "0").endsWith("22", "23", "0");
  }

  @Test
  void hoursWithinTheirGraceMayWaitInACatchUp() {
    Consumer<Tap> hourly =
        tap ->
            tap.produces(
                sum(
                    "hour",
                    lines("out/{yyyyMMddHH}.txt"),
                    lines("logs/{yyyy-MM-dd/HH}.txt").lateBy(Duration.ofHours(3))));
    hours(LocalDateTime.parse("2026-12-05T20:00"), 4);
    assertThat(failure(hourly, "--last 6")).hasMessageContaining("Waiting for input");

    hours(LocalDateTime.parse("2026-12-06T00:00"), 1);
    assertThat(run(hourly, "--last 6").waiting()).hasSize(4);
    assertThat(rows("out")).containsExactly("86", "66");
  }

  @Test
  void anHourThatTheClockEntersInTheMiddleIsRead() {
    hours(LocalDateTime.parse("2026-09-27T00:00"), 24);
    run(
        tap ->
            tap.produces(
                sum("day", lines("out/{yyyy-MM-dd}.txt"), lines("logs/{yyyy-MM-dd/HH}.txt"))),
        "--date 2026-09-27 --zone Pacific/Chatham");
    assertThat(rows("out")).containsExactly("" + 23 * 24 / 2);
  }

  @Test
  void periodsCanBeWeeksAndMonths() {
    for (LocalDate day = LocalDate.parse("2026-11-01");
        day.isBefore(LocalDate.parse("2026-12-06"));
        day = day.plusDays(1)) {
      write("in/" + day + ".txt", "1");
    }
    Consumer<Tap> weekly =
        tap -> {
          Pipe<String> weeks = lines("weeks/{yyyy-MM-dd}.txt");
          tap.every(ChronoUnit.WEEKS)
              .produces(sum("week", weeks, lines("in/{yyyy-MM-dd}.txt"), weeks.history(-1, -1)));
        };
    assertThat(run(weekly, "--date 2026-11-11").periods()).containsOnlyKeys("2026-W46");
    assertThat(run(weekly, "").periods()).containsOnlyKeys("2026-W47", "2026-W48");
    assertThat(dir.resolve("weeks/2026-11-23.txt")).hasContent("21");

    run(
        tap ->
            tap.produces(sum("week", lines("iso/{YYYY-'W'ww}.txt"), lines("in/{yyyy-MM-dd}.txt"))),
        "--date 2026-W45");
    assertThat(dir.resolve("iso/2026-W45.txt")).hasContent("7");

    assertThat(
            run(
                    tap ->
                        tap.produces(
                            sum(
                                "month",
                                lines("months/{yyyy-MM}.txt"),
                                lines("in/{yyyy-MM-dd}.txt"))),
                    "")
                .periods())
        .containsOnlyKeys("2026-11");
    assertThat(dir.resolve("months/2026-11.txt")).hasContent("30");
  }
}
