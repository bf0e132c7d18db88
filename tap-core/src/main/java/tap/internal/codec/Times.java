package tap.internal.codec;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import tap.type.Kind;

/** A {@code java.time} value as numbers, the most significant first, and perhaps a zone's name. */
final class Times {
  private Times() {}

  private static final long BILLION = 1_000_000_000;

  /** Writes the parts either as a key, or for {@link #read}. */
  @SuppressWarnings({
    "JavaInstantGetSecondsGetNano",
    "JavaDurationGetSecondsGetNano",
    "JavaDurationGetSecondsToToSeconds",
    "JavaPeriodGetDays"
  })
  static void write(Kind kind, Object value, ByteSink out, boolean key) {
    switch (kind) {
      case INSTANT ->
          numbers(out, key, ((Instant) value).getEpochSecond(), ((Instant) value).getNano());
      case DURATION ->
          numbers(out, key, ((Duration) value).getSeconds(), ((Duration) value).getNano());
      case LOCAL_DATE -> numbers(out, key, ((LocalDate) value).toEpochDay());
      case LOCAL_TIME -> numbers(out, key, ((LocalTime) value).toNanoOfDay());
      case LOCAL_DATE_TIME ->
          write(Kind.INSTANT, ((LocalDateTime) value).toInstant(ZoneOffset.UTC), out, key);
      case OFFSET_TIME -> {
        OffsetTime time = (OffsetTime) value;
        int offset = time.getOffset().getTotalSeconds();
        numbers(out, key, time.toLocalTime().toNanoOfDay() - offset * BILLION, offset);
      }
      case OFFSET_DATE_TIME -> {
        write(Kind.INSTANT, ((OffsetDateTime) value).toInstant(), out, key);
        numbers(out, key, ((OffsetDateTime) value).getOffset().getTotalSeconds());
      }
      case ZONED_DATE_TIME -> {
        write(Kind.OFFSET_DATE_TIME, ((ZonedDateTime) value).toOffsetDateTime(), out, key);
        write(Kind.ZONE_ID, ((ZonedDateTime) value).getZone(), out, key);
      }
      case PERIOD ->
          numbers(
              out,
              key,
              ((Period) value).getYears(),
              ((Period) value).getMonths(),
              ((Period) value).getDays());
      case YEAR -> numbers(out, key, ((Year) value).getValue());
      case YEAR_MONTH ->
          numbers(out, key, ((YearMonth) value).getYear(), ((YearMonth) value).getMonthValue());
      case MONTH_DAY ->
          numbers(out, key, ((MonthDay) value).getMonthValue(), ((MonthDay) value).getDayOfMonth());
      default -> {
        if (key) {
          TextKeys.write(((ZoneId) value).getId(), out);
        } else {
          out.writeString(((ZoneId) value).getId());
        }
      }
    }
  }

  private static void numbers(ByteSink out, boolean key, long... numbers) {
    for (long number : numbers) {
      if (key) {
        NumberKeys.writeWhole(number, out);
      } else {
        out.writeLong(number);
      }
    }
  }

  static Object read(Kind kind, ByteSource in) {
    return switch (kind) {
      case INSTANT -> Instant.ofEpochSecond(in.readLong(), in.readLong());
      case DURATION -> Duration.ofSeconds(in.readLong(), in.readLong());
      case LOCAL_DATE -> LocalDate.ofEpochDay(in.readLong());
      case LOCAL_TIME -> LocalTime.ofNanoOfDay(in.readLong());
      case LOCAL_DATE_TIME ->
          LocalDateTime.ofEpochSecond(in.readLong(), in.readInt(), ZoneOffset.UTC);
      case OFFSET_TIME -> {
        long utc = in.readLong();
        int offset = in.readInt();
        yield OffsetTime.of(
            LocalTime.ofNanoOfDay(utc + offset * BILLION), ZoneOffset.ofTotalSeconds(offset));
      }
      case OFFSET_DATE_TIME ->
          OffsetDateTime.ofInstant(
              (Instant) read(Kind.INSTANT, in), ZoneOffset.ofTotalSeconds(in.readInt()));
      case ZONED_DATE_TIME ->
          ((OffsetDateTime) read(Kind.OFFSET_DATE_TIME, in))
              .atZoneSameInstant((ZoneId) read(Kind.ZONE_ID, in));
      case PERIOD -> Period.of(in.readInt(), in.readInt(), in.readInt());
      case YEAR -> Year.of(in.readInt());
      case YEAR_MONTH -> YearMonth.of(in.readInt(), in.readInt());
      case MONTH_DAY -> MonthDay.of(in.readInt(), in.readInt());
      default -> ZoneId.of(requireNonNull(in.readString()));
    };
  }
}
