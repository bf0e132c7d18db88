package tap.internal.format;

import static java.time.temporal.ChronoField.ERA;
import static java.time.temporal.ChronoField.HOUR_OF_AMPM;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times in ISO 8601, in the user's pattern, or in a spelling with one meaning. */
final class DateParser {
  private static final Pattern DATE_AND_TIME =
      Pattern.compile("(.*?\\d)(?:[Tt]|,? +|(?<=/\\d{4}):)(\\d{1,2}:\\d\\d.*)");
  private static final Pattern TIME_AND_ZONE =
      Pattern.compile(
          "([\\d:.,]+(?:\\h?[AaPp][Mm])?) ?((?:UTC|GMT)?[+-][\\d:]+|[A-Za-z][\\w/]*)?(?:(?<=\\d) \\(?[A-Z]{3,5}\\)?)?(?:\\[(.+)\\])?");
  private static final Pattern DAY_AND_MONTH =
      Pattern.compile("(\\d\\d?)[/-](\\d\\d?)[/-](\\d{4})");
  private static final Pattern ZONE_NAME =
      Pattern.compile("(?i)(?:[a-z]+ ){1,4}time|(?:UTC|GMT)?[+-][\\d:]+|[a-z]+(?:/[\\w+-]+)*");

  /** A pattern up to its letter for a zone's name. */
  private static final Pattern BEFORE_ZONE_NAME = Pattern.compile("((?:[^'z]|'[^']*')*)z");

  private static final int LONGEST = 200;

  private static final List<DateTimeFormatter> DATES =
      List.of(
          DateTimeFormatter.ISO_LOCAL_DATE,
          strict("uuuu-M-d"),
          strict("uuuu/M/d"),
          strict("uuuu.M.d"),
          strict("uuuuMMdd"),
          strict("d.[ ]M.[ ]uuuu"),
          strict("uuuu\u5e74M\u6708d\u65e5"),
          strict("[EEEE, ][EEE, ]d [MMMM][MMM] uuuu"),
          strict("[EEEE, ][EEE, ][MMMM][MMM][.] d[,] uuuu"),
          strict("d-MMM-uuuu"),
          strict("d/MMM/uuuu"),
          strict("ddMMMuuuu"),
          strict("uuuu-MMM-d"));
  private static final List<DateTimeFormatter> MONTHS =
      List.of(
          strict("uuuu-M"),
          strict("uuuu/M"),
          strict("uuuu'M'MM"),
          strict("M/uuuu"),
          strict("[MMMM][MMM] uuuu"));

  /** ISO 8601 without its separators: 20260304T101500Z. */
  private static final Pattern BASIC =
      Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d)T(\\d\\d)(\\d\\d)(\\d\\d)(.*)");

  private static final List<DateTimeFormatter> TIMES =
      List.of(DateTimeFormatter.ISO_LOCAL_TIME, clock("H", ""), clock("h", "[ ][\u202f][\u00a0]a"));

  private final @Nullable DateTimeFormatter pattern;
  private final String patternText;
  private final @Nullable ZoneId defaultZone;
  private final ZoneNames zoneNames;
  private final @Nullable DateTimeFormatter beforeZoneName;
  private final @Nullable NumericTime numeric;
  private final char decimalMark;

  /** The parts that a text has. With both a zone and an offset, the offset settles the instant. */
  private record Parts(
      LocalDate date,
      @Nullable LocalTime time,
      @Nullable ZoneOffset offset,
      @Nullable ZoneId zone) {}

  DateParser(Spelling spelling) {
    patternText = spelling.datePattern();
    pattern = patternText.isEmpty() ? null : strict(patternText);
    defaultZone = spelling.zone().isEmpty() ? null : ZoneId.of(spelling.zone());
    zoneNames = new ZoneNames(defaultZone);
    Matcher before = BEFORE_ZONE_NAME.matcher(patternText);
    beforeZoneName = before.lookingAt() ? strict(before.group(1)) : null;
    numeric = spelling.numericTime();
    decimalMark = spelling.decimalMark();
  }

  private static DateTimeFormatter strict(String pattern) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    builder.appendPattern(pattern);
    if (pattern.contains("y")) {
      builder.parseDefaulting(ERA, 1); // without an era, a strict parser takes only u as the year
    }
    return builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
  }

  private static DateTimeFormatter clock(String hour, String suffix) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(hour + ":mm")
        .optionalStart()
        .appendPattern(":ss")
        .appendFraction(NANO_OF_SECOND, 0, 9, true)
        .optionalEnd()
        .appendPattern(suffix)
        .toFormatter(Locale.US)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  LocalDate date(String text) throws BadValue {
    LocalDate iso = pattern == null ? isoDate(text) : null;
    if (iso != null) {
      return iso;
    }
    LocalDateTime local = dateTime(text);
    if (!local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw new BadValue(text, "has a time of day, but the field holds only a date");
    }
    return local.toLocalDate();
  }

  /** The usual spelling, without the cost of a formatter; null for any other text. */
  private static @Nullable LocalDate isoDate(String text) {
    if (text.length() != 10 || text.charAt(4) != '-' || text.charAt(7) != '-') {
      return null;
    }
    int digits = 0;
    for (int i = 0; i < 10; i++) {
      char c = text.charAt(i);
      if (c >= '0' && c <= '9') {
        digits = digits * 10 + (c - '0');
      } else if (i != 4 && i != 7) {
        return null;
      }
    }
    try {
      return LocalDate.of(digits / 10_000, digits / 100 % 100, digits % 100);
    } catch (DateTimeException noSuchDay) {
      return null;
    }
  }

  YearMonth month(String text) throws BadValue {
    TemporalAccessor own = pattern == null ? null : firstMatch(List.of(pattern), text);
    TemporalAccessor month = own != null ? own : firstMatch(MONTHS, text);
    try {
      if (month != null && !month.isSupported(ChronoField.DAY_OF_MONTH)) {
        return YearMonth.from(month);
      }
    } catch (DateTimeException noSuchMonth) {
      // Refused below.
    }
    throw new BadValue(
        text, "is not a month such as 2026-01. Name another spelling with datePattern(...)");
  }

  LocalTime time(String text) throws BadValue {
    LocalTime fraction = numeric == null ? null : numeric.time(text.replace(decimalMark, '.'));
    if (fraction != null) {
      return fraction;
    }
    TemporalAccessor time = firstMatch(TIMES, text.replace(',', '.'));
    if (time == null) {
      throw new BadValue(text, "is not a time of day such as 14:30:00");
    }
    return LocalTime.from(time);
  }

  LocalDateTime dateTime(String text) throws BadValue {
    Parts parts = parts(text);
    if ((parts.offset != null || parts.zone != null) && !isNumeric(text)) {
      throw new BadValue(text, "has a time zone, which the field cannot hold. Make it an Instant");
    }
    return local(parts);
  }

  Instant instant(String text) throws BadValue {
    TemporalAccessor iso =
        text.endsWith("Z") ? firstMatch(List.of(DateTimeFormatter.ISO_INSTANT), text) : null;
    return iso != null ? Instant.from(iso) : zoned(text).toInstant();
  }

  ZonedDateTime zoned(String text) throws BadValue {
    Parts parts = parts(text);
    LocalDateTime local = local(parts);
    if (parts.offset != null) {
      try {
        return ZonedDateTime.ofInstant(
            local, parts.offset, parts.zone == null ? parts.offset : parts.zone);
      } catch (DateTimeException e) {
        throw new BadValue(text, "is out of range");
      }
    }
    ZoneId zone = parts.zone == null ? defaultZone : parts.zone;
    if (zone == null) {
      throw new BadValue(text, "has no time zone. Name the file's with zone(...)");
    }
    if (zone.getRules().getValidOffsets(local).size() != 1) {
      throw new BadValue(text, "is skipped or repeated when the clocks change in " + zone);
    }
    return local.atZone(zone);
  }

  private static LocalDateTime local(Parts parts) {
    return parts.date.atTime(parts.time == null ? LocalTime.MIDNIGHT : parts.time);
  }

  private Parts parts(String text) throws BadValue {
    if (text.length() > LONGEST) {
      throw notADate(text);
    }
    TemporalAccessor own = pattern == null ? null : firstMatch(List.of(pattern), text);
    if (own != null) {
      LocalDate date = own.query(TemporalQueries.localDate());
      LocalTime time = own.query(TemporalQueries.localTime());
      if (date == null || (time == null && own.isSupported(HOUR_OF_AMPM))) {
        throw new BadValue(text, "is not fully described by the datePattern " + patternText);
      }
      Parts parts =
          new Parts(
              date, time, own.query(TemporalQueries.offset()), own.query(TemporalQueries.zoneId()));
      return beforeZoneName == null || parts.zone == null
          ? parts
          : withZoneName(parts, beforeZoneName, text);
    }
    if (numeric != null && isNumeric(text)) {
      LocalDateTime time = numeric.dateTime(text.replace(decimalMark, '.'));
      if (!numeric.isInstant()) {
        return new Parts(time.toLocalDate(), time.toLocalTime(), null, null);
      }
      ZonedDateTime zoned =
          time.toInstant(ZoneOffset.UTC).atZone(defaultZone == null ? ZoneOffset.UTC : defaultZone);
      return new Parts(
          zoned.toLocalDate(), zoned.toLocalTime(), zoned.getOffset(), zoned.getZone());
    }
    boolean basic = text.length() >= 15 && text.charAt(8) == 'T';
    Matcher both =
        DATE_AND_TIME.matcher(
            basic ? BASIC.matcher(text).replaceFirst("$1-$2-$3T$4:$5:$6$7") : text);
    if (!both.matches()) {
      return new Parts(day(text, text), null, null, null);
    }
    LocalDate date = day(both.group(1), text);
    Matcher clock = TIME_AND_ZONE.matcher(both.group(2));
    if (!clock.matches()) {
      throw notADate(text);
    }
    try {
      Parts parts =
          new Parts(
              date,
              time(clock.group(1)),
              null,
              clock.group(3) == null ? null : ZoneId.of(clock.group(3)));
      return clock.group(2) == null ? parts : inZone(parts, clock.group(2), text);
    } catch (DateTimeException e) {
      throw new BadValue(text, "has an unknown time zone or offset");
    }
  }

  private boolean isNumeric(String text) {
    return numeric != null && NumberParser.isPlain(text.replace(decimalMark, '.'));
  }

  /** Sets aside the zone that Java took a name for, and looks the name up again. */
  private Parts withZoneName(Parts parsed, DateTimeFormatter before, String text) throws BadValue {
    if (parsed.offset != null) {
      return new Parts(parsed.date, parsed.time, parsed.offset, null);
    }
    ParsePosition position = new ParsePosition(0);
    var unused = before.parseUnresolved(text, position);
    Matcher name = ZONE_NAME.matcher(text).region(position.getIndex(), text.length());
    try {
      if (name.lookingAt()) {
        return inZone(new Parts(parsed.date, parsed.time, null, null), name.group(), text);
      }
    } catch (DateTimeException unknown) {
      // Refused below.
    }
    throw new BadValue(text, "has an unknown time zone or offset");
  }

  /** The parts with an offset, a zone's ID or a zone's name. */
  private Parts inZone(Parts parts, String name, String text) throws BadValue {
    ZoneId exact = ZoneNames.exact(name);
    ZoneId zone = exact != null ? exact : zoneNames.offset(name, local(parts), text);
    return zone instanceof ZoneOffset offset
        ? new Parts(parts.date, parts.time, offset, parts.zone)
        : new Parts(parts.date, parts.time, null, zone);
  }

  private LocalDate day(String day, String text) throws BadValue {
    TemporalAccessor own = pattern == null ? null : firstMatch(List.of(pattern), day);
    TemporalAccessor known =
        own != null ? own : firstMatch(pattern == null ? DATES : DATES.subList(0, 1), day);
    LocalDate date = known == null ? null : known.query(TemporalQueries.localDate());
    if (date != null) {
      return date;
    }
    if (pattern == null && DAY_AND_MONTH.matcher(day).matches()) {
      throw new BadValue(
          text,
          "may have the day or the month first, which is not guessed. Say which, as in"
              + " datePattern(\"d/M/uuuu\") or datePattern(\"M/d/uuuu\")");
    }
    if (pattern == null
        && !NumberParser.isPlain(day)
        && DATES.stream().anyMatch(format -> fits(format, day))) {
      throw new BadValue(text, "is not a day in the calendar");
    }
    throw notADate(text);
  }

  private BadValue notADate(String text) {
    if (pattern != null && !NumberParser.isPlain(text)) {
      return new BadValue(text, "is not a date in ISO 8601 or in the datePattern " + patternText);
    }
    return new BadValue(
        text,
        NumberParser.isPlain(text.replace(decimalMark, '.'))
            ? "is a number, not a date. If it is a spreadsheet's serial number, use serialDates(). If it counts"
                + " from 1970, name its unit, as in epochUnit(ChronoUnit.SECONDS). Name another spelling with datePattern(...)"
            : "is not a date such as 2026-01-31 or 2026-01-31T14:30:00Z. Name another spelling with"
                + " datePattern(...)");
  }

  private static @Nullable TemporalAccessor firstMatch(
      List<DateTimeFormatter> formats, String text) {
    for (DateTimeFormatter format : formats) {
      try {
        if (fits(format, text)) {
          return format.parse(text);
        }
      } catch (DateTimeException noSuchDate) {
        return null;
      }
    }
    return null;
  }

  /** Finds most mismatches without the cost of an exception. */
  private static boolean fits(DateTimeFormatter format, String text) {
    ParsePosition position = new ParsePosition(0);
    return format.parseUnresolved(text, position) != null && position.getIndex() == text.length();
  }
}
