package tap.query.op;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.relational.Aggregates;

/** An exact sum of numbers of any classes, so it does not depend on the order of its terms. */
final class Total {
  @SuppressWarnings("unchecked") // It is given only the accumulators that it made.
  private static final Aggregate<Number, Object, Double> FLOATING =
      (Aggregate<Number, Object, Double>) Aggregates.<Number, Number>sumDouble(term -> term);

  private long count;
  private long whole;

  /** Big numbers, and whatever {@code whole} could not hold. */
  private @Nullable BigDecimal big;

  /** The accumulator of the floats and doubles, if there were any. */
  private @Nullable Object floating;

  private Numbers.Form form = Numbers.Form.LONG;

  void add(Number term) {
    count++;
    Numbers.Form own = Numbers.form(term);
    widen(own);
    switch (own) {
      case LONG -> addWhole(term.longValue());
      case BIG_INTEGER, DECIMAL -> addBig(Numbers.exact(term));
      case DOUBLE -> floating = FLOATING.add(floating == null ? FLOATING.create() : floating, term);
    }
  }

  void merge(Total other) {
    count += other.count;
    widen(other.form);
    addWhole(other.whole);
    if (other.big != null) {
      addBig(other.big);
    }
    if (other.floating != null) {
      floating = FLOATING.merge(floating == null ? FLOATING.create() : floating, other.floating);
    }
  }

  /** The sum, in the widest form among its terms. */
  Number sum() {
    if (floating != null) {
      Object all = FLOATING.add(FLOATING.create(), exactPart());
      return FLOATING.finish(FLOATING.merge(all, floating));
    } else if (big == null) {
      return whole;
    } else if (form == Numbers.Form.DECIMAL) {
      return exactPart();
    }
    BigInteger sum = exactPart().toBigIntegerExact();
    if (form == Numbers.Form.LONG && sum.bitLength() >= Long.SIZE) {
      throw new ArithmeticException("overflow: the sum " + sum + " does not fit in a long");
    }
    return form == Numbers.Form.LONG ? Long.valueOf(sum.longValue()) : sum;
  }

  double mean() {
    return floating != null
        ? sum().doubleValue() / count
        : exactPart().divide(BigDecimal.valueOf(count), new MathContext(60)).doubleValue();
  }

  private BigDecimal exactPart() {
    return big == null ? BigDecimal.valueOf(whole) : big.add(BigDecimal.valueOf(whole));
  }

  private void widen(Numbers.Form other) {
    if (other.compareTo(form) > 0) {
      form = other;
    }
  }

  private void addWhole(long term) {
    long sum = whole + term;
    if (((whole ^ sum) & (term ^ sum)) < 0) {
      addBig(BigDecimal.valueOf(whole));
      whole = term;
    } else {
      whole = sum;
    }
  }

  private void addBig(BigDecimal term) {
    big = big == null ? term : big.add(term);
  }
}
