package tap.formats;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import tap.type.RecordType;

/** Awkward values of any type. */
final class RandomRecords {
  private static final List<String> PIECES =
      List.of(
          "a", "é", "😀", "\"", ",", ";", "|", "\t", "\n", "\r", " ", "'", "=", "-", "1", "\\",
          "\uFEFF", "\uFFFD", "\0", "\u00a0", "NA", "null", "#", "[", "]");

  sealed interface Figure permits Circle, Square {}

  record Circle(double size) implements Figure {}

  record Square(double size) implements Figure {}

  record Tree(String label, List<Tree> children) {}

  @SuppressWarnings("ArrayRecordComponent") // compared field by field
  record Everything(
      boolean flag,
      byte tiny,
      short small,
      int count,
      long total,
      float ratio,
      double score,
      char letter,
      Long maybe,
      String text,
      BigInteger huge,
      BigDecimal price,
      byte[] blob,
      UUID id,
      DayOfWeek weekday,
      Instant instant,
      LocalDate date,
      LocalTime time,
      LocalDateTime dateTime,
      OffsetTime offsetTime,
      OffsetDateTime offsetDateTime,
      ZonedDateTime zoned,
      Duration duration,
      Period period,
      Year year,
      YearMonth month,
      MonthDay birthday,
      ZoneOffset offset,
      ZoneId zone,
      List<String> words,
      Set<Long> seen,
      int[] array,
      Map<String, Double> weights,
      Map<LocalDate, Long> byDay,
      Map<Circle, String> byCircle,
      Figure figure,
      Tree tree) {}

  private final Random random;

  private final int leastScale;

  RandomRecords(Random random) {
    this(random, -10);
  }

  /** A table has no decimals of a negative scale: it spells out their zeros. */
  RandomRecords(Random random, int leastScale) {
    this.leastScale = leastScale;
    this.random = random;
  }

  @SuppressWarnings("unchecked")
  <T> List<T> list(RecordType<T> type, int size) {
    return (List<T>) values(type, size, 0);
  }

  /** A record's equals does not look inside arrays. */
  static Object[] parts(RecordType<?> type, Object record) {
    return record instanceof Everything
        ? type.fields().stream().map(field -> field.get(record)).toArray()
        : new Object[] {record};
  }

  private List<Object> values(RecordType<?> type, int size, int depth) {
    List<Object> values = new ArrayList<>();
    while (values.size() < size) {
      values.add(value(type, depth));
    }
    return values;
  }

  private Object value(RecordType<?> type, int depth) {
    if (type.isNullable() && (depth > 4 || random.nextInt(4) == 0)) {
      return null;
    }
    return switch (type.kind()) {
      case RECORD ->
          type.create(
              type.fields().stream().map(field -> value(field.type(), depth + 1)).toArray());
      case LIST, SET, ARRAY -> type.collect(values(type.element(), random.nextInt(3), depth + 1));
      case MAP -> {
        Map<Object, Object> map = type.newMap();
        values(type.mapKey(), random.nextInt(3), depth + 1)
            .forEach(key -> map.put(key, value(type.mapValue(), depth + 1)));
        yield map;
      }
      case UNION -> value(pick(type.branches()).nonNull(), depth);
      case ENUM -> type.symbolValue(random.nextInt(type.symbols().size()));
      case BOOLEAN -> random.nextBoolean();
      case BYTE -> (byte) whole();
      case SHORT -> (short) whole();
      case INT -> (int) whole();
      case LONG -> whole();
      case FLOAT ->
          random.nextBoolean() ? (float) fraction() : Float.intBitsToFloat(random.nextInt());
      case DOUBLE -> fraction();
      case CHAR -> pick(List.of('a', ' ', '"', '\n', '\t', '=', '\'', 'é', '\u00a0'));
      case STRING ->
          String.join(
              "", random.ints(random.nextInt(4), 0, PIECES.size()).mapToObj(PIECES::get).toList());
      case BIG_INTEGER -> BigInteger.valueOf(whole()).pow(3);
      case DECIMAL -> BigDecimal.valueOf(whole(), Math.max(leastScale, random.nextInt(130) - 10));
      case BYTES -> BigInteger.valueOf(whole()).toByteArray();
      case UUID -> new UUID(random.nextLong(), random.nextLong());
      default -> time(type);
    };
  }

  private Object time(RecordType<?> type) {
    long seconds = random.nextInt(10) == 0 ? random.nextLong() >> 20 : random.nextInt();
    Instant instant =
        random.nextBoolean()
            ? Instant.ofEpochSecond(seconds / 60 * 60)
            : Instant.ofEpochSecond(seconds, random.nextInt(1_000_000_000));
    ZonedDateTime zoned =
        instant.atZone(
            ZoneId.of(pick(List.of("Z", "UTC", "+05:30", "Europe/Paris", "America/St_Johns"))));
    return switch (type.kind()) {
      case INSTANT -> random.nextInt(20) == 0 ? pick(List.of(Instant.MIN, Instant.MAX)) : instant;
      case LOCAL_DATE -> zoned.toLocalDate();
      case LOCAL_TIME -> zoned.toLocalTime();
      case LOCAL_DATE_TIME -> zoned.toLocalDateTime();
      case OFFSET_TIME -> zoned.toOffsetDateTime().toOffsetTime();
      case OFFSET_DATE_TIME -> zoned.toOffsetDateTime();
      case ZONED_DATE_TIME -> zoned;
      case DURATION -> Duration.between(Instant.EPOCH, instant);
      case PERIOD -> Period.between(LocalDate.EPOCH, zoned.toLocalDate());
      case YEAR -> Year.from(zoned);
      case YEAR_MONTH -> YearMonth.from(zoned);
      case MONTH_DAY -> MonthDay.from(zoned);
      case ZONE_OFFSET -> zoned.getOffset();
      case ZONE_ID -> zoned.getZone();
      default -> throw new AssertionError(type);
    };
  }

  private long whole() {
    return random.nextInt(5) == 0
        ? pick(List.of(0L, Long.MIN_VALUE, Long.MAX_VALUE))
        : random.nextLong() >> random.nextInt(64);
  }

  private double fraction() {
    return random.nextBoolean()
        ? Double.longBitsToDouble(random.nextLong())
        : pick(List.of(0.1, -0.0, 1e300, Double.MIN_VALUE, Double.NaN, Double.NEGATIVE_INFINITY));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
