package tap.formats.internal.parquet;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import tap.type.TypeException;

/** Converts between decimals and the two's complement bytes of their digits, highest byte first. */
final class Decimals {
  /** The most digits of which every number fits a long. */
  static final int LONG_DIGITS = 18;

  private static final long[] POWERS_OF_TEN = new long[LONG_DIGITS + 1];

  /** For each power of five, the number that undoes a multiplication by it, modulo 2^64. */
  private static final long[] INVERSES_OF_FIVE = new long[LONG_DIGITS + 1];

  static {
    POWERS_OF_TEN[0] = 1;
    INVERSES_OF_FIVE[0] = 1;
    for (int i = 1; i <= LONG_DIGITS; i++) {
      POWERS_OF_TEN[i] = POWERS_OF_TEN[i - 1] * 10;
      INVERSES_OF_FIVE[i] = INVERSES_OF_FIVE[i - 1] * 0xCCCCCCCCCCCCCCCDL;
    }
  }

  private Decimals() {}

  /** The decimal whose digits are stored at {@code storedScale}, at another scale that holds it. */
  static BigDecimal read(byte[] bytes, int start, int length, int storedScale, int scale) {
    if (length == 0) {
      throw new TypeException("a decimal has no digits");
    }
    int zeros = storedScale - scale;
    if (length <= 16 && zeros >= 0 && zeros <= LONG_DIGITS) {
      long high = bytes[start] >> 7;
      long low = high;
      for (int i = start; i < start + length; i++) {
        high = high << 8 | low >>> 56;
        low = low << 8 | (bytes[i] & 0xFF);
      }
      // The division is exact, so it is a shift and a multiplication. The test finds an overflow.
      long digits = zeros == 0 ? low : (low >>> zeros | high << -zeros) * INVERSES_OF_FIVE[zeros];
      long power = POWERS_OF_TEN[zeros];
      if (digits * power == low && Math.multiplyHigh(digits, power) == high) {
        return BigDecimal.valueOf(digits, scale);
      }
    }
    return new BigDecimal(new BigInteger(bytes, start, length), storedScale)
        .setScale(scale, RoundingMode.UNNECESSARY);
  }

  /** The bytes that any number of so many digits fits. */
  static int width(int precision) {
    return BigInteger.TEN.pow(precision).bitLength() / 8 + 1;
  }

  static byte[] toBytes(BigInteger digits, int width) {
    byte[] shortest = digits.toByteArray();
    byte[] padded = new byte[width];
    Arrays.fill(padded, (byte) (digits.signum() < 0 ? -1 : 0));
    System.arraycopy(shortest, 0, padded, width - shortest.length, shortest.length);
    return padded;
  }
}
