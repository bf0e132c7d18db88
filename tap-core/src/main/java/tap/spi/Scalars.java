package tap.spi;

import java.math.BigDecimal;
import java.math.BigInteger;
import tap.internal.type.ScalarCasts;
import tap.internal.type.Values;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * The rules by which Tap's formats fit a value to a type, exactly or not at all, for connectors to
 * follow too. A value's text is {@link RecordType#format}.
 */
public final class Scalars {
  private Scalars() {}

  /** Whether some values of one scalar kind can be cast to another. */
  public static boolean canCast(Kind from, Kind to) {
    return ScalarCasts.canCast(from, to);
  }

  /**
   * The same value as an instance of a scalar type.
   *
   * @throws tap.type.TypeException if that type cannot hold it exactly
   */
  public static Object cast(Object value, RecordType<?> type) {
    return ScalarCasts.cast(value, type);
  }

  /**
   * The digits of a number as a decimal column of this precision and scale stores them.
   *
   * @throws ArithmeticException if it would have to be rounded or has too many digits
   */
  public static BigInteger unscaled(BigDecimal number, int precision, int scale) {
    return ScalarCasts.unscaled(number, precision, scale);
  }

  /** A {@code String} for any text, a {@code byte[]} for any bytes, and else the value itself. */
  public static Object plain(Object value) {
    return Values.plain(value);
  }
}
