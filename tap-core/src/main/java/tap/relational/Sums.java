package tap.relational;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Counts, sums and averages. All are exact, so none depends on the order of its input. */
final class Sums {
  private Sums() {}

  static <V> Typed<V, Long> count(RecordType<V> unused) {
    return Typed.named("count", new Whole<V>(true), RecordType.of(Long.class)).readingNothing();
  }

  static <V> Typed<V, Long> whole(RecordType<V> type) {
    require(type.kind().isWholeNumber(), type, "sumLong takes whole numbers");
    return Typed.named("sum", new Whole<V>(false), RecordType.of(Long.class));
  }

  /** A sum in the form of its terms. */
  static <V> Typed<V, ?> matching(RecordType<V> type) {
    require(type.kind().isNumber(), type, "sum takes numbers");
    return switch (type.kind()) {
      case BYTE, SHORT, INT, LONG -> whole(type);
      case FLOAT, DOUBLE -> real(type);
      case DECIMAL -> decimal(type);
      default -> Typed.named("sum", new Widest<V>(), RecordType.any());
    };
  }

  static <V> Typed<V, Double> real(RecordType<V> type) {
    require(type.kind().isNumber(), type, "sumDouble takes numbers");
    return Typed.named("sum", new Real<V>(false), RecordType.of(Double.class));
  }

  static <V> Typed<V, Double> mean(RecordType<V> type) {
    require(type.kind().isNumber(), type, "average takes numbers");
    return Typed.named("average", new Real<V>(true), RecordType.of(Double.class).nullable());
  }

  static <V> Typed<V, BigDecimal> decimal(RecordType<V> type) {
    boolean exact = type.kind().isWholeNumber() || type.kind() == Kind.DECIMAL;
    require(exact, type, "sumDecimal takes decimals and whole numbers");
    return Typed.named("sum", new Decimal<V>(false, null), RecordType.of(BigDecimal.class));
  }

  /** The mean, rounded to a scale or, for null, to 34 digits. */
  static <V> Typed<V, BigDecimal> decimalMean(RecordType<V> type, @Nullable Integer scale) {
    if (type.kind() == Kind.DOUBLE || type.kind() == Kind.FLOAT) {
      throw new TypeException(
          "averageDecimal takes decimals and whole numbers, but the value is "
              + type
              + ". Use average");
    }
    require(type.kind().isNumber(), type, "averageDecimal takes decimals and whole numbers");
    return Typed.named(
        "average", new Decimal<V>(true, scale), RecordType.of(BigDecimal.class).nullable());
  }

  static void require(boolean fits, RecordType<?> type, String rule) {
    if (!fits && type.kind() != Kind.ANY && type.kind() != Kind.UNION) {
      String other = type.kind() == Kind.DECIMAL ? "sumDecimal" : "sumDouble";
      String fix = type.kind().isNumber() ? "Use " + other : "Convert it in a function";
      throw new TypeException(rule + ", but the value is " + type + ". " + fix);
    }
  }

  static boolean fitsLong(Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte;
  }

  static BigDecimal exactly(Object value) {
    if (fitsLong(value)) {
      return BigDecimal.valueOf(((Number) value).longValue());
    } else if (value instanceof BigInteger whole) {
      return new BigDecimal(whole);
    } else if (value instanceof BigDecimal decimal) {
      return decimal;
    }
    throw cannotAdd(value);
  }

  static IllegalArgumentException cannotAdd(Object value) {
    return new IllegalArgumentException(
        "this sum cannot add the " + value.getClass().getSimpleName() + " " + value);
  }

  /** A 128-bit total, so that only the final sum can overflow, whatever the order of its terms. */
  static final class Total {
    private long high;
    private long low;

    Total plus(long otherHigh, long otherLow) {
      long sum = low + otherLow;
      high += otherHigh + (Long.compareUnsigned(sum, low) < 0 ? 1 : 0);
      low = sum;
      return this;
    }
  }

  private record Whole<V>(boolean counts) implements Aggregate<V, Total, Long> {
    @Override
    public Total create() {
      return new Total();
    }

    @Override
    public Total add(Total total, V value) {
      long term = counts ? 1 : term(value);
      return total.plus(term >> 63, term);
    }

    private static long term(Object value) {
      if (fitsLong(value)) {
        return ((Number) value).longValue();
      } else if (value instanceof BigInteger whole) {
        return whole.longValueExact();
      }
      throw cannotAdd(value);
    }

    @Override
    public Total merge(Total earlier, Total later) {
      return earlier.plus(later.high, later.low);
    }

    @Override
    public Long finish(Total total) {
      if (total.high != total.low >> 63) {
        throw new ArithmeticException(
            "overflow: the sum does not fit in a long. Use Aggregates.sumDecimal");
      }
      return total.low;
    }
  }

  private record Real<V>(boolean mean) implements Aggregate<V, ExactSum, Double> {
    @Override
    public ExactSum create() {
      return new ExactSum();
    }

    @Override
    public ExactSum add(ExactSum sum, V value) {
      if (value instanceof Double || value instanceof Float) {
        sum.add(((Number) value).doubleValue());
      } else if (fitsLong(value)) {
        sum.add(((Number) value).longValue());
      } else if (value instanceof BigInteger || value instanceof BigDecimal) {
        sum.add(exactly(value));
      } else if (value instanceof Number other) {
        sum.add(other.doubleValue());
      } else {
        throw cannotAdd(value);
      }
      return sum;
    }

    @Override
    public ExactSum merge(ExactSum earlier, ExactSum later) {
      earlier.merge(later);
      return earlier;
    }

    @Override
    public Double finish(ExactSum sum) {
      return mean ? Erased.<Double>cast(sum.mean()) : Double.valueOf(sum.sum());
    }
  }

  private record Widest<V>() implements Aggregate<V, WidestSum, Object> {
    @Override
    public WidestSum create() {
      return new WidestSum();
    }

    @Override
    public WidestSum add(WidestSum sum, V value) {
      sum.add(value);
      return sum;
    }

    @Override
    public WidestSum merge(WidestSum earlier, WidestSum later) {
      earlier.merge(later);
      return earlier;
    }

    @Override
    public Object finish(WidestSum sum) {
      return sum.sum();
    }
  }

  private record Decimal<V>(boolean mean, @Nullable Integer scale)
      implements Aggregate<V, DecimalSum, BigDecimal> {
    @Override
    public DecimalSum create() {
      return new DecimalSum();
    }

    @Override
    public DecimalSum add(DecimalSum sum, V value) {
      if (value instanceof BigDecimal decimal) {
        sum.add(decimal);
      } else if (fitsLong(value)) {
        sum.add(((Number) value).longValue());
      } else {
        sum.add(exactly(value));
      }
      return sum;
    }

    @Override
    public DecimalSum merge(DecimalSum earlier, DecimalSum later) {
      earlier.merge(later);
      return earlier;
    }

    @Override
    public BigDecimal finish(DecimalSum sum) {
      if (!mean) {
        return sum.sum();
      } else if (sum.count() == 0) {
        return Erased.cast(null);
      }
      BigDecimal count = BigDecimal.valueOf(sum.count());
      return scale == null
          ? sum.sum().divide(count, MathContext.DECIMAL128)
          : sum.sum().divide(count, scale, RoundingMode.HALF_UP);
    }
  }
}
