package tap.query;

import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import tap.type.RecordType;
import tap.type.TypeException;

/** How queries compare and print the untyped values in their rows. */
final class CellValues {
  private CellValues() {}

  /** The order of keys in a shuffle, so that tests of equality agree with joins. */
  static final Comparator<@Nullable Object> ORDER = RecordType.any().order();

  static boolean equal(@Nullable Object a, @Nullable Object b) {
    if (a instanceof String text && b instanceof String) {
      return text.equals(b);
    }
    return ORDER.compare(a, b) == 0;
  }

  /** Equal for equal values, and the same in every JVM. */
  static int hash(@Nullable Object value) {
    if (value instanceof Number number) {
      return Double.hashCode(number.doubleValue() + 0.0);
    } else if (value instanceof Iterable<?> || value == null) {
      return 0;
    }
    boolean scalar =
        value instanceof CharSequence || RecordType.any().typeOf(value).kind().isScalar();
    return scalar ? text(value).hashCode() : 0;
  }

  /** A deep copy of a collection or a record. A value that Tap cannot store is not copied. */
  static @Nullable Object snapshot(@Nullable Object value) {
    try {
      return value == null ? null : RecordType.any().copy(value);
    } catch (TypeException onlyPassedBetweenOperations) {
      return value;
    }
  }

  /** Everything but null and false counts as true. */
  static boolean isTrue(@Nullable Object value) {
    return value instanceof Boolean truth ? truth : value != null;
  }

  static String text(@Nullable Object value) {
    return value instanceof byte[] bytes
        ? RecordType.of(byte[].class).format(bytes)
        : String.valueOf(value);
  }

  /** A row as text, with tabs between its values. */
  static String line(List<?> values) {
    StringJoiner line = new StringJoiner("\t");
    for (Object value : values) {
      line.add(text(value));
    }
    return line.toString();
  }
}
