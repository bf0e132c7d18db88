package tap.type;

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
import java.util.Base64;
import java.util.List;
import java.util.UUID;

/**
 * The standard text of each scalar, which reads back exactly: ISO 8601 for times, Base64 for bytes.
 */
public final class ScalarText {
  private ScalarText() {}

  /** The text of a value of a scalar type. */
  public static String format(RecordType<?> type, Object value) {
    return switch (type.kind()) {
      case ENUM -> type.symbols().get(type.symbolIndex(value));
      case BYTES -> Base64.getEncoder().encodeToString((byte[]) value);
      case YEAR_MONTH -> (((YearMonth) value).getYear() > 9999 ? "+" : "") + value;
      default -> value.toString();
    };
  }

  /**
   * The value that {@link #format} wrote.
   *
   * @throws TypeException if the text is not such a value
   */
  public static Object parse(RecordType<?> type, String text) {
    try {
      return switch (type.kind()) {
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
        case ENUM -> type.symbolValue(type.symbols().indexOf(text));
        default -> throw new TypeException(type + " is not a scalar");
      };
    } catch (IllegalArgumentException | IndexOutOfBoundsException | DateTimeException e) {
      String shown = text.length() > 60 ? text.substring(0, 60) + "..." : text;
      throw new TypeException(
          "\""
              + shown
              + "\" is not a "
              + type
              + (type.kind() == Kind.ENUM ? " " + type.symbols() : ""),
          e);
    }
  }
}
