package tap.query.op;

import java.math.BigDecimal;

/** The sum of its inputs. Whole numbers give a long, and overflow throws. */
public final class Plus extends Arithmetic {
  private static final long serialVersionUID = 1;

  /** The operation. */
  public Plus() {
    super(0);
  }

  @Override
  long ofLongs(long a, long b) {
    return Math.addExact(a, b);
  }

  @Override
  BigDecimal ofDecimals(BigDecimal a, BigDecimal b) {
    return a.add(b);
  }

  @Override
  double ofDoubles(double a, double b) {
    return a + b;
  }
}
