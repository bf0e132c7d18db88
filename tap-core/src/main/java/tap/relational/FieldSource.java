package tap.relational;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.spi.FieldUse;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/** Where a {@link RecordFiller} finds one value: one of its two inputs, or a field inside it. */
final class FieldSource implements Serializable {
  private static final long serialVersionUID = 1;

  private final boolean second;
  private final RecordType<?> input;
  private final int[] path;
  private final Kind target;
  private final @Nullable FieldSource fallback;
  private transient volatile Field @Nullable [] fields;

  private FieldSource(
      boolean second,
      RecordType<?> input,
      int[] path,
      Kind target,
      @Nullable FieldSource fallback) {
    this.second = second;
    this.input = input;
    this.path = path;
    this.target = target;
    this.fallback = fallback;
  }

  /** The whole of the first or of the second input. */
  static FieldSource of(boolean second, RecordType<?> input) {
    return new FieldSource(second, input, new int[0], Kind.ANY, null);
  }

  /** A field of this value. */
  FieldSource then(Field field) {
    int[] longer = Arrays.copyOf(path, path.length + 1);
    longer[path.length] = field.index();
    return new FieldSource(second, input, longer, target, null);
  }

  /** This value or, where it is null, another. */
  FieldSource orElse(FieldSource other) {
    return new FieldSource(second, input, path, target, other);
  }

  /** This value for a field, which may hold a wider kind of number. */
  FieldSource into(Field field) {
    return new FieldSource(second, input, path, field.type().kind(), fallback);
  }

  boolean isSecond() {
    return second;
  }

  /** The fields that lead from the input to the value; none for the whole input. */
  List<Field> path() {
    return List.of(fields());
  }

  /** How the first or the second input is used, given the use of the value. */
  FieldUse uses(boolean ofSecond, FieldUse value) {
    FieldUse use = FieldUse.NONE;
    if (second == ofSecond) {
      use = value;
      for (int i = path.length - 1; i >= 0; i--) {
        use = use.inField(fields()[i].name());
      }
    }
    return fallback == null ? use : use.plus(fallback.uses(ofSecond, value));
  }

  /** The type of the value. */
  RecordType<?> type() {
    return path.length == 0 ? input : fields()[path.length - 1].type();
  }

  private Field[] fields() {
    Field[] found = fields;
    if (found == null) {
      found = new Field[path.length];
      for (int i = 0; i < found.length; i++) {
        found[i] = (i == 0 ? input : found[i - 1].type()).fields().get(path[i]);
      }
      fields = found;
    }
    return found;
  }

  @Nullable Object get(@Nullable Object firstInput, @Nullable Object secondInput) {
    Object value = second ? secondInput : firstInput;
    for (Field field : fields()) {
      value = value == null ? null : field.get(value);
    }
    if (value == null && fallback != null) {
      value = fallback.get(firstInput, secondInput);
    }
    return widened(value);
  }

  private @Nullable Object widened(@Nullable Object value) {
    boolean small = value instanceof Byte || value instanceof Short;
    if (!(value instanceof Number number)) {
      return value;
    } else if (target == Kind.LONG && (small || value instanceof Integer)) {
      return number.longValue();
    } else if (target == Kind.INT && small) {
      return number.intValue();
    } else if (target == Kind.DOUBLE && value instanceof Float) {
      return number.doubleValue();
    }
    return value;
  }
}
