package tap.type;

import java.math.BigDecimal;
import java.math.BigInteger;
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
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What sort of value a {@link RecordType} describes. */
public enum Kind {
  BOOLEAN(Boolean.class),
  BYTE(Byte.class),
  SHORT(Short.class),
  INT(Integer.class),
  LONG(Long.class),
  BIG_INTEGER(BigInteger.class),
  FLOAT(Float.class),
  DOUBLE(Double.class),
  DECIMAL(BigDecimal.class),
  CHAR(Character.class),
  BYTES(byte[].class),
  UUID(java.util.UUID.class),
  INSTANT(Instant.class),
  LOCAL_DATE(LocalDate.class),
  LOCAL_TIME(LocalTime.class),
  LOCAL_DATE_TIME(LocalDateTime.class),
  OFFSET_TIME(OffsetTime.class),
  OFFSET_DATE_TIME(OffsetDateTime.class),
  ZONED_DATE_TIME(ZonedDateTime.class),
  DURATION(Duration.class),
  PERIOD(Period.class),
  YEAR(Year.class),
  YEAR_MONTH(YearMonth.class),
  MONTH_DAY(MonthDay.class),
  ZONE_OFFSET(ZoneOffset.class),
  ZONE_ID(ZoneId.class),
  STRING(String.class),
  /** One of {@link RecordType#symbols}. */
  ENUM(Object.class),
  /** A list, or any other collection that is not a set. */
  LIST(List.class),
  /** An array other than {@code byte[]}. */
  ARRAY(Object.class),
  SET(Set.class),
  MAP(Map.class),
  /** Anything with {@link RecordType#fields}, including {@link Pair} and {@link Row}. */
  RECORD(Object.class),
  /** One of {@link RecordType#branches}: a sealed type, or an Avro union. */
  UNION(Object.class),
  /** Any supported value; see {@link RecordType#any}. */
  ANY(Object.class);

  private final Class<?> javaClass;

  Kind(Class<?> javaClass) {
    this.javaClass = javaClass;
  }

  /** The class of the values; {@code Object} where the kind alone does not tell it. */
  public Class<?> javaClass() {
    return javaClass;
  }

  /** Whether a value has no parts: every kind up to {@link #ENUM}. */
  public boolean isScalar() {
    return compareTo(ENUM) <= 0;
  }

  /** Whether this is byte, short, int, long or {@code BigInteger}. */
  public boolean isWholeNumber() {
    return isNumber() && compareTo(BIG_INTEGER) <= 0;
  }

  /** Whether this is a whole number, float, double or {@code BigDecimal}. */
  public boolean isNumber() {
    return compareTo(BYTE) >= 0 && compareTo(DECIMAL) <= 0;
  }

  /** Whether this is a list, array or set. */
  public boolean hasElements() {
    return this == LIST || this == ARRAY || this == SET;
  }

  /** The name in lower case, as messages and schemas spell it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
