package tap.internal.format;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * A date or time that is written as a number: a count of units since the start of a year.
 *
 * @param year 1970 for Unix time; 1900 or 1904 for a spreadsheet's serial dates
 */
public record NumericTime(ChronoUnit unit, int year) implements Serializable {
  private static final BigDecimal BILLION = BigDecimal.TEN.pow(9);

  /** Spreadsheets count a 29 February 1900, which never was, so only later serials agree. */
  private static final int FIRST_SERIAL_OF_1900 = 61;

  /** Unix time. */
  public static NumericTime epoch(ChronoUnit unit) {
    if (unit.compareTo(ChronoUnit.DAYS) > 0) {
      throw new IllegalArgumentException("An epoch unit is from NANOS to DAYS, not " + unit);
    }
    return new NumericTime(unit, 1970);
  }

  /** The days of a spreadsheet's date system. */
  public static NumericTime serial(int year) {
    if (year != 1900 && year != 1904) {
      throw new IllegalArgumentException(
          "A spreadsheet's date system is 1900 or 1904, not " + year);
    }
    return new NumericTime(ChronoUnit.DAYS, year);
  }

  /** Whether a number is an instant, and not the reading of a calendar and clock. */
  boolean isInstant() {
    return year == 1970 && unit != ChronoUnit.DAYS;
  }

  /**
   * The time that a {@linkplain NumberParser#isPlain plain} number stands for; in UTC for an
   * instant.
   */
  LocalDateTime dateTime(String text) throws BadValue {
    try {
      BigDecimal count = new BigDecimal(text);
      if (year == 1900 && count.compareTo(BigDecimal.valueOf(FIRST_SERIAL_OF_1900)) < 0) {
        throw new BadValue(
            text, "is before March 1900, where spreadsheets disagree on serial dates");
      }
      LocalDate zero = year == 1900 ? LocalDate.of(1899, 12, 30) : LocalDate.of(year, 1, 1);
      LocalDateTime time = zero.atStartOfDay().plus(duration(count));
      if (time.getYear() >= 1 && time.getYear() <= 9999) {
        return time;
      }
    } catch (ArithmeticException | DateTimeException | NumberFormatException outOfRange) {
      // Refused below.
    }
    throw new BadValue(
        text,
        "is no time in the years 1 to 9999, as a count of "
            + unit.name()
            + " since "
            + year
            + ". Check the unit");
  }

  /** The time of day that a fraction of a day stands for; null if the number is none. */
  @Nullable LocalTime time(String text) {
    return unit == ChronoUnit.DAYS && text.matches("0(\\.\\d{1,30})?")
        ? LocalTime.MIDNIGHT.plus(duration(new BigDecimal(text)))
        : null;
  }

  private Duration duration(BigDecimal count) {
    if (Math.abs((long) count.scale()) > 30) {
      throw new ArithmeticException("out of range");
    }
    BigDecimal nanos = count.multiply(BigDecimal.valueOf(unit.getDuration().toNanos()));
    if (unit == ChronoUnit.DAYS) {
      // A fraction of a day is rounded, to the second unless its digits tell milliseconds.
      nanos = nanos.setScale(count.scale() > 8 ? -6 : -9, RoundingMode.HALF_UP);
    }
    BigDecimal[] parts = nanos.setScale(0, RoundingMode.HALF_UP).divideAndRemainder(BILLION);
    return Duration.ofSeconds(parts[0].longValueExact(), parts[1].longValueExact());
  }
}
