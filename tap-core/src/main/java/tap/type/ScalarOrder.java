package tap.type;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Period;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.UUID;

/** Compares scalars by value. */
final class ScalarOrder {
  private ScalarOrder() {}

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

  /**
   * By exact value; of equal values the whole number is first, then the decimal, then the double.
   */
  static int compareNumbers(Number a, Number b) {
    int order = Integer.compare(family(a), family(b));
    if (order == 0 && family(a) == 2) {
      return compareDoubles(a.doubleValue(), b.doubleValue());
    }
    if (order == 0 && family(a) == 0 && !(a instanceof BigInteger || b instanceof BigInteger)) {
      return Long.compare(a.longValue(), b.longValue());
    }
    if (!isFinite(a) || !isFinite(b)) {
      return Double.compare(isFinite(a) ? 0 : a.doubleValue(), isFinite(b) ? 0 : b.doubleValue());
    }
    int byValue = exact(a).compareTo(exact(b));
    return byValue != 0 ? byValue : order;
  }

  private static int family(Number number) {
    if (number instanceof Double || number instanceof Float) {
      return 2;
    }
    return number instanceof BigDecimal ? 1 : 0;
  }

  private static boolean isFinite(Number number) {
    return family(number) != 2 || Double.isFinite(number.doubleValue());
  }

  private static BigDecimal exact(Number number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    }
    if (number instanceof BigInteger whole) {
      return new BigDecimal(whole);
    }
    return family(number) == 2
        ? new BigDecimal(number.doubleValue())
        : BigDecimal.valueOf(number.longValue());
  }

  private static int compareDoubles(double a, double b) {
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
