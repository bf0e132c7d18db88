package tap.internal.type;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.UUID;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Fits a scalar that a file holds to the type that a field declares, exactly or not at all. */
public final class ScalarCasts {
  private ScalarCasts() {}

  /** More digits than this are not spelled out for a number such as 1e999999999. */
  private static final int MAX_DIGITS = 100_000;

  /** Whether some values of one scalar kind can be cast to another. */
  public static boolean canCast(Kind from, Kind to) {
    if (from == to || (from.isNumber() && to.isNumber())) {
      return true;
    }
    return switch (from) {
      case STRING -> to.isScalar() && !to.isNumber() && to != Kind.BOOLEAN;
      case BYTES -> to == Kind.STRING;
      case INSTANT -> to == Kind.OFFSET_DATE_TIME || to == Kind.ZONED_DATE_TIME;
      case ENUM, UUID, CHAR -> to == Kind.STRING;
      case ZONE_OFFSET -> to == Kind.ZONE_ID;
      default -> false;
    };
  }

  /**
   * The same value as an instance of a scalar type.
   *
   * @throws TypeException if that type cannot hold it exactly
   */
  public static Object cast(Object value, RecordType<?> type) {
    Kind to = type.kind();
    if (type.javaClass().isInstance(value)) {
      return value;
    }
    try {
      if (value instanceof Number number && to.isNumber()) {
        return castNumber(number, to);
      } else if (value instanceof String text && canCast(Kind.STRING, to)) {
        return to == Kind.BYTES ? Utf8Text.encode(text) : type.parse(text);
      } else if (value instanceof byte[] bytes && to == Kind.STRING) {
        return Utf8Text.decode(bytes, 0, bytes.length);
      } else if (value instanceof Instant instant && canCast(Kind.INSTANT, to)) {
        return to == Kind.OFFSET_DATE_TIME
            ? instant.atOffset(ZoneOffset.UTC)
            : instant.atZone(ZoneOffset.UTC);
      } else if ((value instanceof UUID || value instanceof Character) && to == Kind.STRING) {
        return value.toString();
      }
    } catch (ArithmeticException | NumberFormatException | DateTimeException e) {
      throw new TypeException(
          value + " does not fit a " + type + " exactly. Declare a wider type", e);
    }
    throw Mismatch.of(type.javaClass(), value);
  }

  private static Object castNumber(Number number, Kind to) {
    boolean floating = number instanceof Double || number instanceof Float;
    if (to == Kind.LONG && number instanceof Integer) {
      return number.longValue();
    }
    if (to == Kind.DOUBLE && (floating || number instanceof Integer)) {
      return number.doubleValue();
    }
    if (to == Kind.FLOAT && floating && !Double.isFinite(number.doubleValue())) {
      return number.floatValue();
    }
    BigDecimal exact =
        floating ? new BigDecimal(number.doubleValue()) : new BigDecimal(number.toString());
    return switch (to) {
      case BYTE -> exact.byteValueExact();
      case SHORT -> exact.shortValueExact();
      case INT -> exact.intValueExact();
      case LONG -> exact.longValueExact();
      case BIG_INTEGER -> unscaled(exact, MAX_DIGITS, 0);
      case DECIMAL -> floating ? new BigDecimal(number.toString()) : exact;
      case FLOAT -> faithful(number.floatValue(), exact, floating);
      default -> faithful(number.doubleValue(), exact, floating);
    };
  }

  /** A decimal such as 0.1 fits the double that prints as it. */
  private static Object faithful(Number nearest, BigDecimal exact, boolean floating) {
    if (new BigDecimal(nearest.doubleValue()).compareTo(exact) != 0
        && (floating || new BigDecimal(nearest.toString()).compareTo(exact) != 0)) {
      throw new ArithmeticException("not exact");
    }
    return nearest;
  }

  /**
   * The digits of a number as a decimal column of this precision and scale stores them.
   *
   * @throws ArithmeticException if it would have to be rounded or has too many digits
   */
  public static BigInteger unscaled(BigDecimal number, int precision, int scale) {
    if (number.signum() == 0) {
      return BigInteger.ZERO;
    }
    long digits = (long) number.precision() - number.scale() + scale;
    if (digits > precision || digits <= 0) {
      throw new ArithmeticException("not exact");
    }
    return number.setScale(scale, RoundingMode.UNNECESSARY).unscaledValue();
  }
}
