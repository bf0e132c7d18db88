package tap.format;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.RecordType;

/**
 * A comparison of a field with constants that every wanted record passes. Values compare in the
 * {@linkplain RecordType#order order} of the field's type, so text compares by code point.
 *
 * <p>A constraint says nothing about a record whose field is null, and a reader must keep that
 * record. In SQL it is {@code (day >= ? OR day IS NULL)}. NaN passes no constraint.
 *
 * @param field the name of a scalar field of the record itself
 * @param values instances of the field's class: several for {@link Sign#ONE_OF}, and else one
 */
public record Constraint(String field, Sign sign, List<Object> values) implements Serializable {

  /** How the field compares with the constants. */
  public enum Sign {
    LESS("<"),
    AT_MOST("<="),
    ONE_OF("in"),
    AT_LEAST(">="),
    GREATER(">");

    private final String symbol;

    Sign(String symbol) {
      this.symbol = symbol;
    }

    /** The operator as SQL spells it. */
    public String symbol() {
      return symbol;
    }
  }

  /** Checks the number of constants. */
  public Constraint {
    values = List.copyOf(values);
    if (sign == Sign.ONE_OF ? values.isEmpty() : values.size() != 1) {
      throw new IllegalArgumentException(
          field + " " + sign.symbol() + " cannot take " + values.size() + " values");
    }
  }

  /** Whether a record with this value of the field may be wanted. */
  public boolean allows(RecordType<?> type, @Nullable Object value) {
    return value == null || allowsAny(type, value, value);
  }

  /** Whether any value from {@code least} to {@code greatest}, both included, may be wanted. */
  public boolean allowsAny(RecordType<?> type, Object least, Object greatest) {
    Comparator<Object> order = type.erased().order();
    for (Object value : values) {
      boolean possible =
          switch (sign) {
            case LESS -> order.compare(least, value) < 0;
            case AT_MOST -> order.compare(least, value) <= 0;
            case ONE_OF -> order.compare(least, value) <= 0 && order.compare(greatest, value) >= 0;
            case AT_LEAST -> order.compare(greatest, value) >= 0;
            case GREATER -> order.compare(greatest, value) > 0;
          };
      if (possible) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String toString() {
    String operator = values.size() == 1 && sign == Sign.ONE_OF ? "=" : sign.symbol();
    return field + " " + operator + " " + (values.size() == 1 ? values.get(0) : values);
  }
}
