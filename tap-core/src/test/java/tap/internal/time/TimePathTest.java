package tap.internal.time;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tap.TimePeriod;

class TimePathTest {
  private static final ZoneId PARIS = ZoneId.of("Europe/Paris");

  private static List<String> paths(String path, String date, ZoneId zone) {
    TimePeriod period = TimePeriod.parse(date, zone);
    return TimePath.of(path).paths(period.start(), period.end());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "logs/{yyyy-MM-dd} | logs/2026-01-05",
        "logs/{yyyy/MM/dd/HH}/*.gz | logs/2026/01/05/07/*.gz",
        "y={yyyy}/m={M}/d={d} | y=2026/m=1/d=5",
        "app-{yyyyMMdd'T'HH}.log | app-20260105T07.log",
        "{web,app}/{yyyy-MM-dd}/*.{tsv,csv} | {web,app}/2026-01-05/*.{tsv,csv}",
        "{old,{yyyy-MM}} | {old,2026-01}"
      })
  void fillsInDatesAndLeavesGlobsAlone(String path, String expected) {
    assertThat(paths(path, "2026-01-05T07", UTC)).containsExactly(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"logs/2026", "{dd,MM}", "{}", "{data}", "a}b{", "{12}"})
  void otherBracesAreNotDates(String path) {
    assertThat(TimePath.of(path)).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "{YYYY-MM-dd}, cannot hold YYYY",
    "{yyyy-mm-dd}, cannot hold mm",
    "{yyyy-MM-DD}, cannot hold DD",
    "{yyyy-MM-dd}/{hh}, cannot hold hh",
    "{yyyy-MM-ddTHH}, in quotes",
    "{MM-dd}, incomplete",
    "{yyyy-MM}/{HH}, incomplete",
    "{yyyyMd}, no fixed width"
  })
  void patternsThatWouldMixPeriodsAreRefused(String path, String message) {
    assertThatThrownBy(() -> paths(path, "2026-12-30", UTC)).hasMessageContaining(message);
  }

  @Test
  void aDayCoversTheHoursThatItsClockShows() {
    assertThat(paths("{yyyy-MM-dd}/{HH}", "2026-12-30", UTC))
        .hasSize(24)
        .startsWith("2026-12-30/00")
        .endsWith("2026-12-30/23");
    assertThat(paths("{yyyy-MM-dd}/{HH}", "2026-03-29", PARIS))
        .hasSize(23)
        .doesNotContain("2026-03-29/02");
    assertThat(paths("{yyyy-MM-dd}/{HH}", "2026-10-25", PARIS)).hasSize(24);
  }

  @Test
  void periodsTileTimeAcrossChangesOfTheClock() {
    for (String zone :
        List.of("Europe/Paris", "America/Santiago", "Australia/Lord_Howe", "Asia/Kolkata")) {
      for (String first : List.of("2026-01-01", "2026-01-01T00")) {
        TimePeriod period = TimePeriod.parse(first, ZoneId.of(zone));
        for (; period.date().getYear() == 2026; period = period.plus(1)) {
          assertThat(period.plus(1).start().toInstant()).isEqualTo(period.end().toInstant());
        }
      }
    }
    TimePeriod repeated = TimePeriod.parse("2026-10-25T02", PARIS);
    assertThat(Duration.between(repeated.start(), repeated.end())).hasHours(2);
  }

  @ParameterizedTest
  @CsvSource({
    "2026-12-31T00:00:00Z, DAYS, UTC, 2026-12-30",
    "2026-12-30T23:59:59Z, DAYS, UTC, 2026-12-29",
    "2026-12-30T23:30:00Z, DAYS, Europe/Paris, 2026-12-30",
    "2027-01-01T00:10:00Z, HOURS, UTC, 2026-12-31T23",
    "2026-03-29T01:10:00Z, HOURS, Europe/Paris, 2026-03-29T01",
    "2026-10-25T01:10:00Z, HOURS, Europe/Paris, 2026-10-25T01"
  })
  void theLastCompletePeriodHasEnded(Instant now, ChronoUnit unit, ZoneId zone, String expected) {
    assertThat(TimePeriod.containing(now, unit, zone).plus(-1)).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "2026/01/02, 2026-01-02",
    "20260102, 2026-01-02",
    "2026.01.02, 2026-01-02",
    "2026/01/02/03, 2026-01-02T03",
    "2026010203, 2026-01-02T03",
    "2026-01-02 03:00, 2026-01-02T03",
    "2026-01-02T00:00:00, 2026-01-02T00"
  })
  void aDateMayBeSpelledAsInAPath(String typed, String meant) {
    assertThat(TimePeriod.parse(typed, UTC)).hasToString(meant);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-02-30",
        "30122026",
        "01022026",
        "2026-12-30T05:00+01:00",
        "30/12/2026",
        "2026-12-30T24",
        "2026-12-30T05:30",
        "yesterday",
        ""
      })
  void otherDatesAreRefused(String date) {
    assertThatThrownBy(() -> TimePeriod.parse(date, UTC))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(date);
  }
}
