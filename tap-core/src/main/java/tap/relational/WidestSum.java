package tap.relational;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** An exact sum of numbers of any classes, whose result has the widest form among its terms. */
final class WidestSum {
  /** From narrow to wide. */
  private enum Form {
    LONG,
    BIG_INTEGER,
    DECIMAL
  }

  private final DecimalSum exact = new DecimalSum();
  private @Nullable ExactSum floating;
  private Form form = Form.LONG;

  void add(Object term) {
    if (Sums.fitsLong(term)) {
      exact.add(((Number) term).longValue());
    } else if (term instanceof BigInteger || term instanceof BigDecimal) {
      widen(term instanceof BigInteger ? Form.BIG_INTEGER : Form.DECIMAL);
      exact.add(Sums.exactly(term));
    } else if (term instanceof Number number) {
      floating().add(number.doubleValue());
    } else {
      throw Sums.cannotAdd(term);
    }
  }

  void merge(WidestSum other) {
    widen(other.form);
    exact.merge(other.exact);
    if (other.floating != null) {
      floating().merge(other.floating);
    }
  }

  Number sum() {
    BigDecimal sum = exact.sum();
    if (floating != null) {
      ExactSum all = new ExactSum();
      all.add(sum);
      all.merge(floating);
      return all.sum();
    } else if (form != Form.LONG) {
      return form == Form.DECIMAL ? sum : sum.toBigIntegerExact();
    }
    try {
      return sum.longValueExact();
    } catch (ArithmeticException e) {
      throw new ArithmeticException("overflow: the sum " + sum + " does not fit in a long");
    }
  }

  private ExactSum floating() {
    if (floating == null) {
      floating = new ExactSum();
    }
    return floating;
  }

  private void widen(Form other) {
    if (other.compareTo(form) > 0) {
      form = other;
    }
  }
}
