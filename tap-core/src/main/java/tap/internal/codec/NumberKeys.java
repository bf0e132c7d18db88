package tap.internal.codec;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * A number in a key. Numbers of all classes sort by value; of equal values the whole number comes
 * first, then the decimal, then the double. Public because generated code calls it.
 *
 * <pre>
 * whole:   floor(0)
 * double:  floor(1) bits 1
 * decimal: floor(1) bits-of-nearest-double (0 if at most that double, else 2) digits class
 *
 * floor(f): a tag with sign and length, then 2 * floor + f in 1 to 7 bytes;
 *           or the floor in 8 bytes, then f; or, beyond a long, only a tag
 * </pre>
 */
public final class NumberKeys {
  private NumberKeys() {}

  /** Appends a byte, short, int or long. */
  public static void writeWhole(long value, ByteSink out) {
    writeFloor(value, 0, out);
  }

  /** Appends an int. */
  public static void writeWhole(int value, ByteSink out) {
    writeFloor(value, 0, out);
  }

  private static void writeFloor(long floor, int more, ByteSink out) {
    int length = (72 - Long.numberOfLeadingZeros(floor ^ (floor >> 63))) >> 3; // With a bit for f.
    int tag = floor < 0 ? KeyTags.NEGATIVE - length : KeyTags.POSITIVE + length;
    if (length < 8) {
      long payload = (floor << 1 | more) & ((1L << (8 * length)) - 1);
      out.writeLowBytes((long) tag << (8 * length) | payload, length + 1);
    } else {
      out.writeByte(tag);
      out.writeLowBytes(floor, 8);
      out.writeByte(more);
    }
  }

  /** Reads a whole number whose bytes were XORed with a mask. */
  static long readWhole(ByteSource in, int mask) {
    int tag = in.readByte() ^ mask;
    boolean negative = tag < KeyTags.NEGATIVE;
    int length = negative ? KeyTags.NEGATIVE - tag : tag - KeyTags.POSITIVE;
    long value = negative ? -1 : 0;
    for (int i = 0; i < length; i++) {
      value = value << 8 | (in.readByte() ^ mask);
    }
    if (length < 8) {
      return value >> 1;
    }
    in.skip(1);
    return value;
  }

  /** Appends a float or double. */
  public static void writeDouble(double value, ByteSink out) {
    if (value >= -0x1p63 && value < 0x1p63) {
      writeFloor((long) Math.floor(value), 1, out);
    } else {
      out.writeByte(value < 0 ? KeyTags.HUGE_NEGATIVE : KeyTags.HUGE_POSITIVE);
    }
    writeBits(value, out);
    out.writeByte(1);
  }

  private static void writeBits(double value, ByteSink out) {
    long bits = Double.doubleToLongBits(value + 0.0); // One NaN, and no negative zero.
    out.writeLowBytes(bits ^ (bits >> 63 | Long.MIN_VALUE), 8);
  }

  static void writeBigInteger(BigInteger value, ByteSink out) {
    if (value.bitLength() < 64) {
      writeWhole(value.longValue(), out);
    } else {
      writeExact(new BigDecimal(value), out);
      out.writeByte(0);
    }
  }

  static void writeDecimal(BigDecimal value, ByteSink out) {
    writeExact(value, out);
    out.writeByte(1);
  }

  private static void writeExact(BigDecimal value, ByteSink out) {
    int sign = value.signum();
    long exponent = sign == 0 ? 0 : (long) value.precision() - value.scale();
    BigInteger floor =
        exponent > 19
            ? null
            : exponent <= 0
                ? BigInteger.valueOf(Math.min(sign, 0))
                : value.setScale(0, RoundingMode.FLOOR).unscaledValue();
    if (floor != null && floor.bitLength() < 64) {
      writeFloor(floor.longValue(), 1, out);
    } else {
      out.writeByte(sign < 0 ? KeyTags.HUGE_NEGATIVE : KeyTags.HUGE_POSITIVE);
    }
    double nearest = value.doubleValue();
    writeBits(nearest, out);
    boolean above =
        Double.isInfinite(nearest) ? sign < 0 : value.compareTo(new BigDecimal(nearest)) > 0;
    out.writeByte(above ? 2 : 0);
    out.writeByte(sign + 1);
    if (sign != 0) {
      writeDigits(value, exponent, out);
    }
  }

  private static void writeDigits(BigDecimal value, long exponent, ByteSink out) {
    int start = out.size();
    writeWhole(exponent, out);
    String digits = value.unscaledValue().abs().toString();
    int end = digits.length();
    while (digits.charAt(end - 1) == '0') {
      end--;
    }
    TextKeys.write(digits.substring(0, end), out);
    if (value.signum() < 0) {
      out.invertFrom(start);
    }
  }
}
