package tap.query.op;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The classes of number that a row may hold, and how they mix. */
final class Numbers {
  private Numbers() {}

  /** From narrow to wide. Mixed numbers are computed in the wider form. */
  enum Form {
    LONG,
    BIG_INTEGER,
    DECIMAL,
    DOUBLE
  }

  static Number require(@Nullable Object value) {
    if (value instanceof Number number) {
      return number;
    } else if (value == null) {
      throw new IllegalArgumentException("null is not a number. A ? variable drops such rows");
    }
    throw new IllegalArgumentException(
        value instanceof String
            ? "the text \"" + value + "\" is not a number. Parse it first"
            : "a " + value.getClass().getSimpleName() + " is not a number");
  }

  static Form form(Number n) {
    if (n instanceof Long || n instanceof Integer || n instanceof Short || n instanceof Byte) {
      return Form.LONG;
    } else if (n instanceof BigInteger) {
      return Form.BIG_INTEGER;
    }
    return n instanceof BigDecimal ? Form.DECIMAL : Form.DOUBLE;
  }

  static Form wider(Number a, Number b) {
    Form first = form(a);
    Form second = form(b);
    return first.compareTo(second) >= 0 ? first : second;
  }

  /** The exact value of a finite number. */
  static BigDecimal exact(Number n) {
    return switch (form(n)) {
      case LONG -> BigDecimal.valueOf(n.longValue());
      case BIG_INTEGER -> new BigDecimal((BigInteger) n);
      case DECIMAL -> (BigDecimal) n;
      case DOUBLE -> new BigDecimal(n.doubleValue());
    };
  }
}
