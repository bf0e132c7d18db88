package tap.query.op;

import java.math.BigDecimal;
import tap.query.Tuple;
import tap.query.ValueFunction;

/** An operator applied from left to right. Whole numbers give a long, and overflow throws. */
abstract class Arithmetic extends ValueFunction {
  private static final long serialVersionUID = 1;

  private final long identity;

  /** The identity is the result for no inputs, and the left operand for one. */
  Arithmetic(long identity) {
    this.identity = identity;
  }

  abstract long ofLongs(long a, long b);

  abstract BigDecimal ofDecimals(BigDecimal a, BigDecimal b);

  abstract double ofDoubles(double a, double b);

  @Override
  protected final void checkArity(int inputs, int outputs) {
    takes(outputs <= 1, "at most 1 output");
  }

  @Override
  public final Object apply(Tuple inputs) {
    int next = inputs.size() > 1 ? 1 : 0;
    Number result = next == 0 ? Long.valueOf(identity) : Numbers.require(inputs.get(0));
    for (; next < inputs.size(); next++) {
      result = of(result, Numbers.require(inputs.get(next)));
    }
    return result;
  }

  private Number of(Number a, Number b) {
    return switch (Numbers.wider(a, b)) {
      case LONG -> Long.valueOf(ofLongs(a.longValue(), b.longValue()));
      case BIG_INTEGER -> ofDecimals(Numbers.exact(a), Numbers.exact(b)).toBigIntegerExact();
      case DECIMAL -> ofDecimals(Numbers.exact(a), Numbers.exact(b));
      case DOUBLE -> Double.valueOf(ofDoubles(a.doubleValue(), b.doubleValue()));
    };
  }
}
