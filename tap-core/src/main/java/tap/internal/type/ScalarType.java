package tap.internal.type;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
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
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** A number, string, byte array, UUID or {@code java.time} value: its text and its order. */
public final class ScalarType<T> extends RecordType<T> {
  private static final long serialVersionUID = 1L;
  private static final Map<Class<?>, RecordType<?>> BY_CLASS = new HashMap<>();

  static {
    for (Kind kind : Kind.values()) {
      if (kind.isScalar() && kind != Kind.ENUM) {
        BY_CLASS.put(kind.javaClass(), new ScalarType<>(kind));
      }
    }
  }

  private ScalarType(Kind kind) {
    super(kind, kind.javaClass());
  }

  public static RecordType<?> of(Kind kind) {
    return requireNonNull(BY_CLASS.get(kind.javaClass()));
  }

  static @Nullable RecordType<?> find(Class<?> javaClass) {
    if (javaClass.isPrimitive()) {
      return BY_CLASS.get(MethodType.methodType(javaClass).wrap().returnType());
    }
    RecordType<?> found = BY_CLASS.get(javaClass);
    return found == null && ZoneId.class.isAssignableFrom(javaClass) ? of(Kind.ZONE_ID) : found;
  }

  @Override
  @SuppressWarnings("unchecked")
  protected T copyOf(T value) {
    return value instanceof byte[] bytes ? (T) bytes.clone() : value;
  }

  @Override
  protected Object identity() {
    return "";
  }

  @Override
  protected String describe() {
    return javaClass().getSimpleName();
  }

  @Override
  public String format(Object value) {
    return switch (kind()) {
      case BYTES -> Base64.getEncoder().encodeToString((byte[]) value);
      case YEAR_MONTH -> (((YearMonth) value).getYear() > 9999 ? "+" : "") + value;
      default -> value.toString();
    };
  }

  @Override
  @SuppressWarnings("unchecked")
  public T parse(String text) {
    try {
      Object value =
          switch (kind()) {
            case STRING -> text;
            case BOOLEAN -> List.of(false, true).get(List.of("false", "true").indexOf(text));
            case BYTE -> Byte.valueOf(text);
            case SHORT -> Short.valueOf(text);
            case INT -> Integer.valueOf(text);
            case LONG -> Long.valueOf(text);
            case BIG_INTEGER -> new BigInteger(text);
            case FLOAT -> Float.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case DECIMAL -> new BigDecimal(text);
            case CHAR -> text.charAt(text.length() == 1 ? 0 : -1);
            case BYTES -> Base64.getDecoder().decode(text);
            case UUID -> UUID.fromString(text.length() == 36 ? text : "");
            case INSTANT -> Instant.parse(text);
            case LOCAL_DATE -> LocalDate.parse(text);
            case LOCAL_TIME -> LocalTime.parse(text);
            case LOCAL_DATE_TIME -> LocalDateTime.parse(text);
            case OFFSET_TIME -> OffsetTime.parse(text);
            case OFFSET_DATE_TIME -> OffsetDateTime.parse(text);
            case ZONED_DATE_TIME -> ZonedDateTime.parse(text);
            case DURATION -> Duration.parse(text);
            case PERIOD -> Period.parse(text);
            case YEAR -> Year.of(Integer.parseInt(text));
            case YEAR_MONTH -> YearMonth.parse(text);
            case MONTH_DAY -> MonthDay.parse(text);
            case ZONE_OFFSET -> ZoneOffset.of(text);
            case ZONE_ID -> ZoneId.of(text);
            default -> throw new AssertionError(kind());
          };
      return (T) value;
    } catch (IllegalArgumentException | IndexOutOfBoundsException | DateTimeException e) {
      throw new TypeException(Mismatch.ofText(text, this), e);
    }
  }

  @SuppressWarnings("unchecked")
  static int compare(Kind kind, Object a, Object b) {
    return switch (kind) {
      case STRING -> compareText((String) a, (String) b);
      case BYTE, SHORT, INT, LONG ->
          Long.compare(((Number) a).longValue(), ((Number) b).longValue());
      case FLOAT, DOUBLE -> compareDoubles(((Number) a).doubleValue(), ((Number) b).doubleValue());
      case BYTES -> Arrays.compareUnsigned((byte[]) a, (byte[]) b);
      case UUID -> compareUuids((UUID) a, (UUID) b);
      case PERIOD -> Arrays.compare(units((Period) a), units((Period) b));
      case ZONE_ID, ZONE_OFFSET -> compareText(((ZoneId) a).getId(), ((ZoneId) b).getId());
      default -> ((Comparable<Object>) a).compareTo(b);
    };
  }

  /** By code point, which differs from {@code String.compareTo} beyond U+FFFF. */
  static int compareText(String a, String b) {
    int i = 0;
    while (i < a.length() && i < b.length()) {
      int x = a.codePointAt(i);
      int y = b.codePointAt(i);
      if (x != y) {
        return Integer.compare(x, y);
      }
      i += Character.charCount(x);
    }
    return Integer.compare(a.length(), b.length());
  }

  static int compareDoubles(double a, double b) {
    return Double.compare(a + 0.0, b + 0.0); // Adding zero turns -0.0 into 0.0.
  }

  private static int compareUuids(UUID a, UUID b) {
    int order = Long.compareUnsigned(a.getMostSignificantBits(), b.getMostSignificantBits());
    return order != 0
        ? order
        : Long.compareUnsigned(a.getLeastSignificantBits(), b.getLeastSignificantBits());
  }

  private static int[] units(Period period) {
    return new int[] {period.getYears(), period.getMonths(), period.getDays()};
  }
}
