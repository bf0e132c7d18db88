package tap.query.op;

import java.math.BigDecimal;

/** The product of its inputs. Whole numbers give a long, and overflow throws. */
public final class Multiply extends Arithmetic {
  private static final long serialVersionUID = 1;

  /** The operation. */
  public Multiply() {
    super(1);
  }

  @Override
  long ofLongs(long a, long b) {
    return Math.multiplyExact(a, b);
  }

  @Override
  BigDecimal ofDecimals(BigDecimal a, BigDecimal b) {
    return a.multiply(b);
  }

  @Override
  double ofDoubles(double a, double b) {
    return a * b;
  }
}
