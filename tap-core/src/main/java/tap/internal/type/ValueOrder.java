package tap.internal.type;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/** Compares values as their key bytes sort. */
public final class ValueOrder<T> implements Comparator<T>, Serializable {
  private static final long serialVersionUID = 1L;

  private final RecordType<T> type;

  public ValueOrder(RecordType<T> type) {
    this.type = type;
  }

  @Override
  public int compare(@Nullable T a, @Nullable T b) {
    return compare(type, a, b);
  }

  public static int compare(RecordType<?> type, @Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a != null, b != null);
    }
    return switch (type.kind()) {
      case ANY, UNION -> compareOpen(Values.plain(a), Values.plain(b));
      case ENUM -> Integer.compare(type.symbolIndex(a), type.symbolIndex(b));
      case LIST, ARRAY, SET, MAP, RECORD -> compareParts(type, a, type, b, false);
      default -> ScalarType.compare(type.kind(), a, b);
    };
  }

  private static int compareOpen(Object a, Object b) {
    RecordType<?> left = Values.typeOf(a);
    RecordType<?> right = Values.typeOf(b);
    int order = rank(left).compareTo(rank(right));
    if (order == 0 && (left.kind() == Kind.ENUM || left.kind() == Kind.RECORD)) {
      order =
          ScalarType.compareText(
              left.isTuple() ? "" : left.name(), right.isTuple() ? "" : right.name());
    }
    if (order != 0) {
      return order;
    }
    if (left.kind().isNumber()) {
      return compareNumbers((Number) a, (Number) b);
    }
    return left.kind().isScalar() ? compare(left, a, b) : compareParts(left, a, right, b, true);
  }

  /** Values of different kinds sort in the order of {@link Kind}, with like kinds together. */
  private static Kind rank(RecordType<?> type) {
    return switch (type.kind()) {
      case ARRAY -> Kind.LIST;
      case ZONE_OFFSET -> Kind.ZONE_ID;
      default -> type.kind().isNumber() ? Kind.LONG : type.kind();
    };
  }

  private static int compareParts(
      RecordType<?> left, Object a, RecordType<?> right, Object b, boolean open) {
    List<?> first = parts(left, a, open);
    List<?> second = parts(right, b, open);
    for (int i = 0; i < first.size() && i < second.size(); i++) {
      int order = compare(open ? RecordType.any() : partType(left, i), first.get(i), second.get(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(first.size(), second.size());
  }

  private static RecordType<?> partType(RecordType<?> type, int index) {
    return switch (type.kind()) {
      case RECORD -> type.storedFields().get(index).type();
      case MAP -> index % 2 == 0 ? type.mapKey() : type.mapValue();
      default -> type.element();
    };
  }

  /** A record's fields, a list's elements, a set's sorted, or a map's sorted keys and values. */
  private static List<?> parts(RecordType<?> type, Object value, boolean open) {
    List<@Nullable Object> parts = new ArrayList<>();
    if (type.kind() == Kind.RECORD) {
      type.check(value);
      for (Field field : type.storedFields()) {
        parts.add(field.get(value));
      }
    } else if (type.kind() == Kind.MAP) {
      List<Map.Entry<?, ?>> entries = new ArrayList<>(((Map<?, ?>) value).entrySet());
      entries.sort(
          (x, y) -> {
            int order = compare(type.mapKey(), x.getKey(), y.getKey());
            return order != 0 ? order : compare(type.mapValue(), x.getValue(), y.getValue());
          });
      for (Map.Entry<?, ?> entry : entries) {
        parts.add(entry.getKey());
        parts.add(entry.getValue());
      }
    } else {
      parts.addAll(type.elements(value));
      if (type.kind() == Kind.SET) {
        parts.sort((open ? RecordType.any() : type.element().erased()).order());
      }
    }
    return parts;
  }

  /**
   * By exact value; of equal values the whole number is first, then the decimal, then the double.
   */
  private static int compareNumbers(Number a, Number b) {
    int order = Integer.compare(family(a), family(b));
    if (order == 0 && family(a) == 2) {
      return ScalarType.compareDoubles(a.doubleValue(), b.doubleValue());
    }
    if (order == 0 && family(a) == 0 && !(a instanceof BigInteger || b instanceof BigInteger)) {
      return Long.compare(a.longValue(), b.longValue());
    }
    if (!isFinite(a) || !isFinite(b)) {
      return Double.compare(isFinite(a) ? 0 : a.doubleValue(), isFinite(b) ? 0 : b.doubleValue());
    }
    int byValue = exact(a).compareTo(exact(b));
    return byValue != 0 ? byValue : order;
  }

  private static int family(Number number) {
    if (number instanceof Double || number instanceof Float) {
      return 2;
    }
    return number instanceof BigDecimal ? 1 : 0;
  }

  private static boolean isFinite(Number number) {
    return family(number) != 2 || Double.isFinite(number.doubleValue());
  }

  private static BigDecimal exact(Number number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    }
    if (number instanceof BigInteger whole) {
      return new BigDecimal(whole);
    }
    return family(number) == 2
        ? new BigDecimal(number.doubleValue())
        : BigDecimal.valueOf(number.longValue());
  }
}
