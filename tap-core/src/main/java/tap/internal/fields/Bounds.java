package tap.internal.fields;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tap.format.Constraint;
import tap.format.Constraint.Sign;
import tap.internal.type.ScalarCasts;
import tap.type.Field;
import tap.type.RecordType;
import tap.type.TypeException;

/** What is known of a record's fields on one path through a filter. Immutable. */
final class Bounds {
  static final Bounds NONE = new Bounds(List.of());

  private static final int MAX_VALUES = 100;

  private final List<Constraint> known;

  private Bounds(List<Constraint> known) {
    this.known = known;
  }

  /** These bounds, once comparing a field with a constant has had one of some outcomes. */
  Bounds compared(Field field, Object constant, int outcomes) {
    Sign sign =
        switch (outcomes) {
          case Term.LESS -> Sign.LESS;
          case Term.LESS | Term.EQUAL -> Sign.AT_MOST;
          case Term.EQUAL -> Sign.ONE_OF;
          case Term.GREATER | Term.EQUAL -> Sign.AT_LEAST;
          case Term.GREATER -> Sign.GREATER;
          default -> null;
        };
    return sign == null ? this : with(field, sign, List.of(constant));
  }

  Bounds with(Field field, Sign sign, List<?> constants) {
    List<Object> values = new ArrayList<>();
    for (Object constant : constants) {
      Object value = asValueOf(field.type(), constant, sign);
      if (value == null) {
        return this;
      }
      values.add(value);
    }
    if (values.isEmpty() || values.size() > MAX_VALUES) {
      return this;
    }
    List<Constraint> more = new ArrayList<>(known);
    more.add(new Constraint(field.name(), sign, values));
    return new Bounds(more);
  }

  /** The constant as the field's type holds it; null if Java would compare the two differently. */
  private static @Nullable Object asValueOf(RecordType<?> type, Object constant, Sign sign) {
    return switch (type.kind()) {
      case BYTE, SHORT, INT, LONG -> {
        try {
          yield constant instanceof Integer || constant instanceof Long
              ? ScalarCasts.cast(constant, type)
              : null;
        } catch (TypeException outOfRange) {
          yield null;
        }
      }
      case DOUBLE -> constant instanceof Double number && !number.isNaN() ? number : null;
      // The order of chars is that of code points unless both are at or above the surrogates.
      case STRING ->
          constant instanceof String text && (sign == Sign.ONE_OF || isLow(text)) ? text : null;
      case DECIMAL, LOCAL_DATE, LOCAL_DATE_TIME, INSTANT ->
          constant.getClass() == type.javaClass() ? constant : null;
      default -> null;
    };
  }

  private static boolean isLow(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= Character.MIN_SURROGATE) {
        return false;
      }
    }
    return true;
  }

  /** The constraints that hold on every one of these paths. */
  static List<Constraint> common(List<Bounds> paths, RecordType<?> type) {
    List<Constraint> common = new ArrayList<>();
    for (Field field : type.fields()) {
      Constraint values = anyOf(paths, field);
      Constraint lower = values == null ? widest(paths, field, 1) : null;
      Constraint upper = values == null ? widest(paths, field, -1) : null;
      for (Constraint constraint : Arrays.asList(values, lower, upper)) {
        if (constraint != null) {
          common.add(constraint);
        }
      }
    }
    return common;
  }

  private static @Nullable Constraint anyOf(List<Bounds> paths, Field field) {
    List<Object> values = new ArrayList<>();
    for (Bounds path : paths) {
      int before = values.size();
      for (Constraint constraint : path.known) {
        if (constraint.field().equals(field.name()) && constraint.sign() == Sign.ONE_OF) {
          values.addAll(constraint.values());
        }
      }
      if (values.size() == before) {
        return null;
      }
    }
    if (values.isEmpty()) {
      return null;
    }
    Set<Object> sorted = new TreeSet<>(field.type().erased().order());
    sorted.addAll(values);
    return new Constraint(field.name(), Sign.ONE_OF, new ArrayList<>(sorted));
  }

  /** The loosest of the paths' lower bounds, for the direction 1, or of their upper ones. */
  private static @Nullable Constraint widest(List<Bounds> paths, Field field, int direction) {
    Constraint widest = null;
    for (Bounds path : paths) {
      Constraint tightest = null;
      for (Constraint constraint : path.known) {
        Constraint bound =
            constraint.field().equals(field.name()) ? bound(constraint, field, direction) : null;
        if (bound != null && (tightest == null || isTighter(bound, tightest, field, direction))) {
          tightest = bound;
        }
      }
      if (tightest == null) {
        return null;
      }
      widest = widest == null || isTighter(widest, tightest, field, direction) ? tightest : widest;
    }
    return widest;
  }

  private static @Nullable Constraint bound(Constraint constraint, Field field, int direction) {
    Sign sign = constraint.sign();
    if (sign != Sign.ONE_OF) {
      return (sign == Sign.AT_LEAST || sign == Sign.GREATER) == (direction > 0) ? constraint : null;
    }
    Comparator<Object> order = field.type().erased().order();
    return direction > 0
        ? new Constraint(
            field.name(), Sign.AT_LEAST, List.of(Collections.min(constraint.values(), order)))
        : new Constraint(
            field.name(), Sign.AT_MOST, List.of(Collections.max(constraint.values(), order)));
  }

  private static boolean isTighter(Constraint one, Constraint other, Field field, int direction) {
    int order = field.type().erased().order().compare(one.values().get(0), other.values().get(0));
    return order == 0
        ? one.sign() == Sign.LESS || one.sign() == Sign.GREATER
        : order > 0 == direction > 0;
  }
}
