package tap.relational;

import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/**
 * A sum with no rounding error: {@code high + low + rest}. {@code low} takes what adding to {@code
 * high} rounds away, and {@code rest} what even that loses, which is rare unless the terms differ
 * by many orders of magnitude. Infinities and NaN are summed apart.
 */
final class ExactSum {
  /** Below this, no step of an addition can overflow. */
  private static final double SAFE = 1e300;

  private static final MathContext QUOTIENT = new MathContext(60);

  private double high;
  private double low;
  private @Nullable BigDecimal rest;
  private double notFinite;
  private long count;

  void add(double term) {
    count++;
    include(term);
  }

  void add(long term) {
    count++;
    long lowBits = term & 0xFFFFFFFFL;
    include((double) (term - lowBits));
    include((double) lowBits);
  }

  void add(BigDecimal term) {
    count++;
    setAside(term);
  }

  void merge(ExactSum other) {
    count += other.count;
    notFinite += other.notFinite;
    include(other.high);
    include(other.low);
    if (other.rest != null) {
      setAside(other.rest);
    }
  }

  double sum() {
    if (notFinite != 0) {
      return notFinite;
    }
    return rest == null ? high + low : exact().doubleValue();
  }

  @Nullable Double mean() {
    if (count == 0) {
      return null;
    } else if (notFinite != 0 || (rest == null && low == 0)) {
      return sum() / count;
    }
    return exact().divide(BigDecimal.valueOf(count), QUOTIENT).doubleValue();
  }

  private void include(double term) {
    if (!Double.isFinite(term)) {
      notFinite += term;
    } else if (Math.abs(term) > SAFE || Math.abs(high) > SAFE) {
      setAside(new BigDecimal(term));
    } else {
      double newHigh = high + term;
      double carry = error(high, term, newHigh);
      double newLow = low + carry;
      double lost = error(low, carry, newLow);
      high = newHigh;
      low = newLow;
      if (lost != 0) {
        setAside(new BigDecimal(lost));
      }
    }
  }

  /** What rounding took from {@code sum = a + b}: Knuth's two-sum. */
  private static double error(double a, double b, double sum) {
    double fromB = sum - a;
    return (a - (sum - fromB)) + (b - fromB);
  }

  private void setAside(BigDecimal term) {
    rest = rest == null ? term : rest.add(term);
  }

  private BigDecimal exact() {
    BigDecimal doubles = new BigDecimal(high).add(new BigDecimal(low));
    return rest == null ? doubles : doubles.add(rest);
  }
}
