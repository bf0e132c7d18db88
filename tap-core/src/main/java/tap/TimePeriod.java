package tap;

import java.io.Serializable;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The hour, day, week or month that a scheduled run is for, on the wall clock of the run's time
 * zone. Weeks start on Monday. An hour that the clock repeats is one period, twice as long, since
 * both halves have the same path; one that the clock skips is no period at all.
 */
public final class TimePeriod implements Serializable, Comparable<TimePeriod> {
  /**
   * The key under which {@link TapContext#get} gives the run's period: its label, a space and its
   * zone, as in {@code 2026-12-30 Europe/Paris}.
   */
  public static final String SETTING = "tap.period";

  private static final long serialVersionUID = 2;

  /** Mappers may ask for each record. */
  private static volatile Map.@Nullable Entry<String, TimePeriod> lastAsked;

  // Plain values, so that a period which user code captures has the same fingerprint in every JVM.
  private final ChronoUnit unit;
  private final String zone;
  private final long startSecond;
  private final long endSecond;
  private transient @Nullable ZonedDateTime start;

  private TimePeriod(LocalDateTime local, ChronoUnit unit, ZoneId zone) {
    this.unit = unit;
    this.zone = zone.getId();
    this.startSecond = firstSecond(local, zone);
    this.endSecond = firstSecond(local.plus(1, unit), zone);
  }

  /** When the clock first shows a time, or jumps past it. */
  private static long firstSecond(LocalDateTime local, ZoneId zone) {
    ZoneOffsetTransition change = zone.getRules().getTransition(local);
    return change != null && change.isGap()
        ? change.toEpochSecond()
        : local.atZone(zone).toEpochSecond();
  }

  /**
   * The period that holds a moment. The unit is {@code HOURS}, {@code DAYS}, {@code WEEKS} or
   * {@code MONTHS}.
   */
  public static TimePeriod containing(Instant time, ChronoUnit unit, ZoneId zone) {
    LocalDateTime local = beginning(LocalDateTime.ofInstant(time, zone), unit);
    TimePeriod period = new TimePeriod(local, unit, zone);
    // A clock that was set back shows times of a period that has already ended.
    while (period.endSecond <= time.getEpochSecond()) {
      local = local.plus(1, unit);
      period = new TimePeriod(local, unit, zone);
    }
    return period;
  }

  private static LocalDateTime beginning(LocalDateTime time, ChronoUnit unit) {
    return switch (unit) {
      case HOURS, DAYS -> time.truncatedTo(unit);
      case WEEKS -> time.toLocalDate().with(DayOfWeek.MONDAY).atStartOfDay();
      case MONTHS -> time.toLocalDate().withDayOfMonth(1).atStartOfDay();
      default ->
          throw new IllegalArgumentException("a pipeline runs every HOURS, DAYS, WEEKS or MONTHS");
    };
  }

  /**
   * Reads a period as {@link #toString} writes it, or as a path might spell it, with the year
   * first.
   *
   * @throws IllegalArgumentException if the text is no period, or the zone's clock skips it
   */
  public static TimePeriod parse(String text, ZoneId zone) {
    TimePeriod period;
    try {
      period = read(text, zone);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "the calendar has no " + text + ". Give the year, the month and the day, in that order",
          e);
    }
    if (period.startSecond == period.endSecond) {
      throw new IllegalArgumentException("The clocks of " + zone + " skip " + text + ".");
    }
    return period;
  }

  private static TimePeriod read(String text, ZoneId zone) {
    Matcher date = Spellings.DAY_OR_HOUR.matcher(text.strip());
    if (date.matches()) {
      if (date.group(6) != null && !date.group(6).replace(":00", "").isEmpty()) {
        throw new IllegalArgumentException(text + " is not a whole hour");
      }
      LocalDate day = LocalDate.of(number(date, 1), number(date, 3), number(date, 4));
      return date.group(5) == null
          ? new TimePeriod(day.atStartOfDay(), ChronoUnit.DAYS, zone)
          : new TimePeriod(day.atTime(number(date, 5), 0), ChronoUnit.HOURS, zone);
    }
    date = Spellings.WEEK_OR_MONTH.matcher(text.strip());
    if (!date.matches()) {
      throw new IllegalArgumentException(
          "\""
              + text
              + "\" is not a day such as 2026-12-30, an hour such as 2026-12-30T05, a week such as 2026-W53 or a month such as 2026-12");
    } else if (date.group(2) == null) {
      LocalDate first = LocalDate.of(number(date, 1), number(date, 3), 1);
      return new TimePeriod(first.atStartOfDay(), ChronoUnit.MONTHS, zone);
    }
    LocalDate inFirstWeek = LocalDate.of(number(date, 1), 1, 4);
    inFirstWeek
        .range(IsoFields.WEEK_OF_WEEK_BASED_YEAR)
        .checkValidValue(number(date, 2), IsoFields.WEEK_OF_WEEK_BASED_YEAR);
    LocalDate monday = inFirstWeek.with(DayOfWeek.MONDAY).plusWeeks(number(date, 2) - 1);
    return new TimePeriod(monday.atStartOfDay(), ChronoUnit.WEEKS, zone);
  }

  private static int number(Matcher date, int group) {
    return Integer.parseInt(date.group(group));
  }

  /** The period of a task's run, from the value of its setting. */
  static TimePeriod fromSetting(@Nullable String setting) {
    if (setting == null) {
      throw new IllegalStateException(
          "this run has no period. Put a date pattern such as {yyyy-MM-dd} in a pipe's path, or"
              + " call tap.every(ChronoUnit.DAYS)");
    }
    Map.Entry<String, TimePeriod> asked = lastAsked;
    if (asked == null || !asked.getKey().equals(setting)) {
      int space = setting.indexOf(' ');
      asked =
          Map.entry(
              setting, parse(setting.substring(0, space), ZoneId.of(setting.substring(space + 1))));
      lastAsked = asked;
    }
    return asked.getValue();
  }

  /** The day: that of an hour, or the first of a week or month. */
  public LocalDate date() {
    return start().toLocalDate();
  }

  /** The first moment. */
  public ZonedDateTime start() {
    ZonedDateTime known = start;
    if (known == null) {
      known = Instant.ofEpochSecond(startSecond).atZone(ZoneId.of(zone));
      start = known;
    }
    return known;
  }

  /** The first moment of the next period. */
  public ZonedDateTime end() {
    return Instant.ofEpochSecond(endSecond).atZone(zone());
  }

  /** {@code HOURS}, {@code DAYS}, {@code WEEKS} or {@code MONTHS}. */
  public ChronoUnit unit() {
    return unit;
  }

  /** The zone on whose clock the period begins and ends. */
  public ZoneId zone() {
    return start().getZone();
  }

  /** Whether a moment is from the start to before the end. */
  public boolean contains(Instant time) {
    return time.getEpochSecond() >= startSecond && time.getEpochSecond() < endSecond;
  }

  /** The period so many later, or if negative earlier. */
  public TimePeriod plus(int periods) {
    ZoneId clock = zone();
    TimePeriod period = this;
    for (int i = Math.abs(periods); i > 0; i--) {
      long next = periods > 0 ? period.endSecond : period.startSecond - 1;
      period = containing(Instant.ofEpochSecond(next), unit, clock);
    }
    return period;
  }

  /** The start, in a pattern of {@link DateTimeFormatter}. */
  public String format(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(start());
  }

  /** Orders periods by their start. */
  @Override
  public int compareTo(TimePeriod other) {
    int order = Long.compare(startSecond, other.startSecond);
    order = order != 0 ? order : unit.compareTo(other.unit);
    return order != 0 ? order : zone.compareTo(other.zone);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TimePeriod period && compareTo(period) == 0;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(startSecond);
  }

  /**
   * As {@code --date} takes it: {@code 2026-12-30T05}, {@code 2026-12-30}, {@code 2026-W53} or
   * {@code 2026-12}.
   */
  @Override
  public String toString() {
    LocalDate day = date();
    return switch (unit) {
      case HOURS -> day + "T" + twoDigits(start().getHour());
      case WEEKS ->
          day.get(IsoFields.WEEK_BASED_YEAR)
              + "-W"
              + twoDigits(day.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
      case MONTHS -> day.getYear() + "-" + twoDigits(day.getMonthValue());
      default -> day.toString();
    };
  }

  private static String twoDigits(int number) {
    return (number < 10 ? "0" : "") + number;
  }

  /** Compiled only for a run that is given a date. */
  private static final class Spellings {
    static final Pattern DAY_OR_HOUR =
        Pattern.compile(
            "(\\d{4})([-/.]?)(\\d\\d)\\2(\\d\\d)(?:[-/T ]?(\\d\\d)((?::\\d\\d){0,2}))?");
    static final Pattern WEEK_OR_MONTH =
        Pattern.compile("(\\d{4})(?:-?[Ww](\\d\\d)|[-/.](\\d\\d))");
  }
}
