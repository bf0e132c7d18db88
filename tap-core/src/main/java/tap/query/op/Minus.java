package tap.query.op;

import java.math.BigDecimal;

/**
 * The first input less the others; of one input, its negation. Whole numbers give a long, and
 * overflow throws.
 */
public final class Minus extends Arithmetic {
  private static final long serialVersionUID = 1;

  /** The operation. */
  public Minus() {
    super(0);
  }

  @Override
  long ofLongs(long a, long b) {
    return Math.subtractExact(a, b);
  }

  @Override
  BigDecimal ofDecimals(BigDecimal a, BigDecimal b) {
    return a.subtract(b);
  }

  @Override
  double ofDoubles(double a, double b) {
    return a - b;
  }
}
