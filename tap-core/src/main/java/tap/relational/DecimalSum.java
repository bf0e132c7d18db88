package tap.relational;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An exact sum of decimals: a 128-bit count of units of one scale, and a {@code rest} for terms of
 * more than 18 digits. Adding a usual term allocates nothing. The sum has the greatest scale among
 * its terms, and at least 0.
 */
final class DecimalSum {
  private static final int LONG_DIGITS = 18;

  private long high;
  private long low;
  private int scale;
  private @Nullable BigDecimal rest;
  private long count;

  void add(BigDecimal term) {
    count++;
    int own = term.scale();
    if (own > scale) {
      rescale(own);
    }
    if ((long) term.precision() + scale - own > LONG_DIGITS) {
      setAside(term);
      return;
    }
    // With its scale moved to 0, a decimal gives its digits without a BigInteger.
    long units = term.scaleByPowerOfTen(own).longValue();
    for (int digit = own; digit < scale; digit++) {
      units *= 10;
    }
    addUnits(units >> 63, units);
  }

  void add(long term) {
    if (scale == 0) {
      count++;
      addUnits(term >> 63, term);
    } else {
      add(BigDecimal.valueOf(term));
    }
  }

  void merge(DecimalSum other) {
    count += other.count;
    if (other.scale > scale) {
      rescale(other.scale);
    }
    if (other.scale == scale) {
      addUnits(other.high, other.low);
    } else if (other.high != 0 || other.low != 0) {
      setAside(other.units());
    }
    if (other.rest != null) {
      setAside(other.rest);
    }
  }

  long count() {
    return count;
  }

  BigDecimal sum() {
    return rest == null ? units() : units().add(rest);
  }

  // No count of terms that a long can hold makes 128 bits overflow.
  private void addUnits(long otherHigh, long otherLow) {
    long sum = low + otherLow;
    high += otherHigh + (Long.compareUnsigned(sum, low) < 0 ? 1 : 0);
    low = sum;
  }

  private void rescale(int finer) {
    if (high != 0 || low != 0) {
      setAside(units());
    }
    high = 0;
    low = 0;
    scale = finer;
  }

  private void setAside(BigDecimal term) {
    rest = rest == null ? term : rest.add(term);
  }

  private BigDecimal units() {
    if (high == low >> 63) {
      return BigDecimal.valueOf(low, scale);
    }
    byte[] bits = ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
    return new BigDecimal(new BigInteger(bits), scale);
  }
}
