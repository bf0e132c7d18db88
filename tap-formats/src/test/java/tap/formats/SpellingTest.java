package tap.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tap.type.RecordType;

/** Numbers and dates as people spell them. */
class SpellingTest {
  private static final DelimitedFormat TSV = new TsvFormat().withoutHeader();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-03-04",
        "2026/3/4",
        "20260304",
        "04.03.2026",
        "4 Mar 2026",
        "4-MAR-2026",
        "March 4, 2026",
        "Wednesday, March 4, 2026",
        "Wed, 04 Mar 2026",
        "Mar. 4, 2026",
        "4 March 2026",
        "04MAR2026",
        "2026-Mar-04",
        "4. 3. 2026",
        "2026年3月4日",
        " 2026-03-04 00:00:00"
      })
  void datesWithOneMeaningAreRead(String text) throws IOException {
    assertThat(one(TSV, text, LocalDate.class)).isEqualTo(LocalDate.of(2026, 3, 4));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-03-04T10:00Z",
        "20260304T110000+0100",
        "2026-03-04 19:00 JST",
        "2026-03-04 11:00 Europe/Paris",
        "2026-03-04 11:00:00 GMT+1",
        "2026-03-04 11:00:00 +0100 CET",
        "2026-03-04 10:00:00+00",
        "2026-03-04T15:30:00+0530",
        "2026-03-04 05:00:00.000 -05:00",
        "4 Mar 2026, 10:00 AM UTC",
        "Mar 4, 2026, 10:00:00.0\u202fAM UTC",
        "Wed, 04 Mar 2026 10:00:00 GMT",
        "04/Mar/2026:11:00:00 +0100",
        "2026-03-04 9:00:00,000-01",
        "2026-03-04T11:00+01:00[Europe/Paris]"
      })
  void instantsAreReadAtAnyOffset(String text) throws IOException {
    assertThat(one(TSV, text, Instant.class)).isEqualTo(Instant.parse("2026-03-04T10:00:00Z"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        " -1200 ",
        "(1200)",
        "1200-",
        "(1,200.00)",
        "-1'200",
        " -1200 ",
        "-01200",
        "-1200.0",
        "-1.2E+3",
        "\u22121200",
        "\u00a0-1200"
      })
  void wholeNumbersAreReadWhenExact(String text) throws IOException {
    assertThat(one(TSV, text, Long.class)).isEqualTo(-1200);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          java.time.LocalDate     | 03/04/2026           | not guessed. Say which, as in datePattern(
          java.time.LocalDate     | 2026-02-30           | not a day in the calendar
          java.time.LocalDate     | Mon, 04 Mar 2026     | not a day in the calendar
          java.time.DayOfWeek     | Monday+              | is none of [MONDAY
          java.time.LocalDate     | 46085                | serial number
          java.time.LocalDate     | 2026-03-04 10:00     | has a time of day
          java.time.LocalDateTime | 2026-03-04T10:00Z    | has a time zone
          java.time.Instant       | 2026-03-04 10:00:00  | zone(...)
          java.lang.Long          | 9223372036854775808  | overflows a long
          java.lang.Long          | -9223372036854775809 | overflows a long
          java.lang.Long          | 1e999999999          | overflows
          java.lang.Long          | 1e-999999999         | has a fraction
          java.lang.Long          | 4.000                | numberMarks(
          java.lang.Long          | 1,234                | numberMarks(
          java.lang.Long          | (-12)                | is not a number
          java.lang.Long          | (4.000)              | numberMarks(
          java.lang.Double        | 1.234,5              | numberMarks(
          java.lang.Double        | $103.00              | currency("$")
          java.lang.Double        | 7.5 EUR              | currency("EUR")
          java.time.Instant       | 1772618400           | epochUnit(
          java.time.Instant       | 2026-07-01 12:00 BST | zone(...)
          java.lang.Byte          | 128                  | overflows a byte
          java.lang.Double        | 1,5                  | numberMarks(
          java.lang.Double        | 1.5d                 | is not a number
          java.lang.Double        | 1e999                | range of a double
          java.lang.Float         | 1e-99                | range of a float
          java.lang.Boolean       | maybe                | is not true or false
          java.time.DayOfWeek     | someday              | is none of [MONDAY
          """)
  void whatIsNotExactIsRefusedWithItsCause(Class<?> type, String text, String cause) {
    assertThatThrownBy(() -> one(TSV, text, type))
        .hasMessageContainingAll("in, line 1", text, cause);
  }

  @Test
  void optionsSettleWhatIsAmbiguous() throws IOException {
    assertThat(one(TSV.datePattern("dd/MM/yyyy"), "03/04/2026", LocalDate.class))
        .isEqualTo(LocalDate.of(2026, 4, 3));
    assertThat(one(TSV.datePattern("M/d/uuuu"), "03/04/2026 2:05 PM", LocalDateTime.class))
        .isEqualTo(LocalDateTime.of(2026, 3, 4, 14, 5));
    DelimitedFormat paris = TSV.zone(ZoneId.of("Europe/Paris"));
    assertThat(one(paris, "2026-07-01 12:00", Instant.class))
        .isEqualTo(Instant.parse("2026-07-01T10:00:00Z"));
    assertThatThrownBy(() -> one(paris, "2026-10-25 02:30", Instant.class))
        .hasMessageContaining("clocks change");
    assertThat(one(TSV.numberMarks(',', '.'), "4.000", Long.class)).isEqualTo(4000);
    assertThat(one(TSV.numberMarks(',', ' '), "1\u00a0234,50", BigDecimal.class))
        .isEqualTo(new BigDecimal("1234.50"));
    assertThatThrownBy(() -> one(TSV.numberMarks(',', '.'), "1.5", Double.class))
        .hasMessageContaining("numberMarks(");
  }

  @Test
  void aStrayByteAnywhereInANumberIsSeen() throws IOException {
    for (int length = 1; length <= 18; length++) {
      String digits = "908172635445362718".substring(0, length);
      assertThat(one(TSV, "-" + digits, Long.class)).isEqualTo(-Long.parseLong(digits));
      for (int at = 0; at < length; at++) {
        for (String stray : new String[] {"/", ":", "a", "é"}) {
          String text = digits.substring(0, at) + stray + digits.substring(at + 1);
          assertThatThrownBy(() -> one(TSV, text, Long.class))
              .hasMessageContaining("is not a number");
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2026-07-01 12:00 BST, Europe/London, 11:00",
    "2026-07-01 12:00 British Summer Time, Europe/London, 11:00",
    "2026-07-01 12:00 UTC, Europe/London, 12:00",
    "2026-07-01 12:00 IST, Europe/Dublin, 11:00",
    "2026-07-01 12:00 IST, Asia/Kolkata, 06:30",
    "2026-07-01 12:00 CST, Asia/Shanghai, 04:00",
    "2026-07-01 12:00 MST, America/Phoenix, 19:00",
    "2026-07-01 12:00 EST, America/Panama, 17:00",
    "2026-07-01 12:00 CEST, Europe/London, 10:00",
    "2026-11-01 01:30 EDT, America/New_York, 05:30",
    "2026-11-01 01:30 EST, America/New_York, 06:30"
  })
  void aZonesNameMeansWhatItDoesInTheFilesZone(String text, ZoneId zone, String utc)
      throws IOException {
    String pattern = text.endsWith("Time") ? "uuuu-MM-dd HH:mm zzzz" : "uuuu-MM-dd HH:mm z";
    assertThat(one(TSV.datePattern(pattern).zone(zone), text, Instant.class))
        .isEqualTo(Instant.parse(text.substring(0, 10) + "T" + utc + ":00Z"));
  }

  @Test
  void aZonesNameWithSeveralMeaningsIsRefused() {
    DelimitedFormat named = TSV.datePattern("uuuu-MM-dd HH:mm z");
    assertThatThrownBy(() -> one(named, "2026-01-01 12:00 CST", Instant.class))
        .hasMessageContainingAll("+08:00", "-06:00", "zone(...)");
    assertThatThrownBy(
            () ->
                one(
                    named.zone(ZoneId.of("America/New_York")),
                    "2026-07-01 12:00 EST",
                    Instant.class))
        .hasMessageContaining("is not on EST");
  }

  @Test
  void aCurrencyStandsOnEitherSideOfANumber() throws IOException {
    for (String text :
        List.of(
            "-$1,103.50", "$-1103.50", "($1,103.50)", "$ (1103.50)", "1103.50-$", "-1103.50 $")) {
      assertThat(one(TSV.currency("$"), text, BigDecimal.class))
          .isEqualTo(new BigDecimal("-1103.50"));
    }
    assertThatThrownBy(() -> one(TSV.currency("$"), "1$0", Long.class))
        .hasMessageContaining("is not a number");
    assertThat(
            InMemory.read(
                new JsonLinesFormat().currency("€").numberMarks(',', '.'),
                "\"1.234 €\"\n1.234",
                Double.class))
        .containsExactly(1234.0, 1.234);
  }

  @Test
  void numbersAreTimesWhenTheirUnitIsNamed() throws IOException {
    Instant time = Instant.parse("2026-03-04T10:00:00.250Z");
    assertThat(one(TSV.epochUnit(ChronoUnit.SECONDS), "1772618400.25", Instant.class))
        .isEqualTo(time);
    assertThat(
            InMemory.read(
                new JsonLinesFormat().epochUnit(ChronoUnit.MILLIS), "1772618400250", Instant.class))
        .containsExactly(time);
    assertThatThrownBy(() -> one(TSV.epochUnit(ChronoUnit.SECONDS), "1772618400250", Instant.class))
        .hasMessageContaining("Check the unit");
    assertThat(one(TSV.serialDates(), "46085", LocalDate.class)).isEqualTo("2026-03-04");
    assertThat(one(TSV.serialDates(1904), "44623", LocalDate.class)).isEqualTo("2026-03-04");
    assertThat(one(TSV.serialDates(), "46085.604167", LocalDateTime.class))
        .isEqualTo("2026-03-04T14:30");
    assertThatThrownBy(() -> one(TSV.serialDates(), "60", LocalDate.class))
        .hasMessageContaining("March 1900");
  }

  @Test
  void monthsAreReadAsAgenciesSpellThem() throws IOException {
    for (String text : List.of("2026-03", "2026M03", "3/2026", "March 2026")) {
      assertThat(one(TSV, text, YearMonth.class)).isEqualTo(YearMonth.of(2026, 3));
    }
    assertThat(one(TSV.datePattern("MMM-uu"), "Mar-26", YearMonth.class))
        .isEqualTo(YearMonth.of(2026, 3));
    assertThatThrownBy(() -> one(TSV, "2026-13", YearMonth.class))
        .hasMessageContaining("datePattern(");
  }

  @Test
  void severalTextsMayStandForNull() throws IOException {
    RecordType<Long> number = RecordType.of(Long.class).nullable();
    assertThat(InMemory.read(TSV.nullText("NA", ".."), "NA\n..\n1", number))
        .containsExactly(null, null, 1L);
    assertThat(InMemory.read(new JsonLinesFormat().nullText("n/a"), "\"n/a\"\n\"\"\n1", number))
        .containsExactly(null, null, 1L);
  }

  @Test
  void wordsAreReadInAnyCase() throws IOException {
    assertThat(one(TSV, "TRUE", Boolean.class)).isTrue();
    assertThat(one(TSV, "Monday", DayOfWeek.class)).isEqualTo(DayOfWeek.MONDAY);
    assertThat(one(TSV, "-inf", Double.class)).isEqualTo(Double.NEGATIVE_INFINITY);
  }

  private static <T> T one(DelimitedFormat format, String text, Class<T> type) throws IOException {
    return InMemory.read(format, text, type).get(0);
  }
}
