package tap.type;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable sequence of values, any of which may be null. Its {@link RecordType} names them. */
public final class Row implements Serializable {
  private static final long serialVersionUID = 1L;

  @SuppressWarnings("serial") // Serializable when its values are.
  private final @Nullable Object[] values;

  /** Keeps the array. */
  Row(@Nullable Object[] values) {
    this.values = values;
  }

  /** A row of these values. */
  public static Row of(@Nullable Object... values) {
    return new Row(Arrays.copyOf(values, values.length, Object[].class));
  }

  /** A row of the values of a list. */
  public static Row copyOf(List<?> values) {
    return new Row(values.toArray(new Object[0]));
  }

  /** The value at a position, from 0. */
  public @Nullable Object get(int index) {
    return values[index];
  }

  /** The number of values. */
  public int size() {
    return values.length;
  }

  /** The values, as a list that cannot be changed. */
  public List<@Nullable Object> toList() {
    return Collections.unmodifiableList(Arrays.asList(values));
  }

  /** The values, in a new array. */
  public @Nullable Object[] toArray() {
    return values.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row && Arrays.deepEquals(values, row.values);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(values);
  }

  @Override
  public String toString() {
    return Arrays.deepToString(values);
  }
}
