package tap.query;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values that an operation takes or gives, by position. Tuples are compared by value, as keys
 * are. The typed getters parse text and narrow numbers; null reads as 0 or false.
 */
public final class Tuple implements Iterable<@Nullable Object>, Comparable<Tuple>, Serializable {
  private static final long serialVersionUID = 1;

  private static final Object[] NONE = {};

  private @Nullable Object[] values;

  /** A tuple of these values. */
  public Tuple(@Nullable Object @Nullable ... values) {
    if (values == null) {
      this.values = new Object[1]; // What Java passes for new Tuple(null).
    } else {
      this.values =
          values.length == 0 ? NONE : Arrays.copyOf(values, values.length, Object[].class);
    }
  }

  /** A tuple of this many nulls. */
  public static Tuple size(int size) {
    Tuple tuple = new Tuple(NONE);
    tuple.values = size == 0 ? NONE : new Object[size];
    return tuple;
  }

  /** The number of values. */
  public int size() {
    return values.length;
  }

  /** Appends a value. */
  public void add(@Nullable Object value) {
    values = Arrays.copyOf(values, values.length + 1);
    values[values.length - 1] = value;
  }

  /** Appends values. */
  public void addAll(@Nullable Object... more) {
    int size = values.length;
    values = Arrays.copyOf(values, size + more.length);
    System.arraycopy(more, 0, values, size, more.length);
  }

  /** Appends the values of a tuple. */
  public void addAll(Tuple more) {
    addAll(more.values);
  }

  /** Replaces a value. */
  public void set(int position, @Nullable Object value) {
    values[position] = value;
  }

  /** The value as it is. */
  public @Nullable Object get(int position) {
    return values[position];
  }

  /** The value as it is. */
  public @Nullable Object getObject(int position) {
    return values[position];
  }

  /** The value as text, or null. */
  public @Nullable String getString(int position) {
    Object value = values[position];
    return value == null ? null : value.toString();
  }

  /** The value as a short. */
  public short getShort(int position) {
    return values[position] instanceof Number n ? n.shortValue() : Short.parseShort(text(position));
  }

  /** The value as an int. */
  public int getInteger(int position) {
    return values[position] instanceof Number n ? n.intValue() : Integer.parseInt(text(position));
  }

  /** The value as a long. */
  public long getLong(int position) {
    return values[position] instanceof Number n ? n.longValue() : Long.parseLong(text(position));
  }

  /** The value as a float. */
  public float getFloat(int position) {
    return values[position] instanceof Number n ? n.floatValue() : Float.parseFloat(text(position));
  }

  /** The value as a double. */
  public double getDouble(int position) {
    return values[position] instanceof Number n
        ? n.doubleValue()
        : Double.parseDouble(text(position));
  }

  /** Whether the value is true, or the text "true" in any case. */
  public boolean getBoolean(int position) {
    return Boolean.parseBoolean(getString(position));
  }

  private String text(int position) {
    Object value = values[position];
    return value == null ? "0" : value.toString();
  }

  /** A deep copy, which the operation that gave this tuple cannot change. */
  Tuple snapshot() {
    Tuple copy = new Tuple(values);
    Arrays.setAll(copy.values, i -> CellValues.snapshot(values[i]));
    return copy;
  }

  List<@Nullable Object> toList() {
    return Collections.unmodifiableList(Arrays.asList(values));
  }

  @Override
  public Iterator<@Nullable Object> iterator() {
    return toList().iterator();
  }

  @Override
  public int compareTo(Tuple other) {
    return Arrays.compare(values, other.values, CellValues.ORDER);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Tuple tuple && compareTo(tuple) == 0;
  }

  /** The same in every JVM. */
  @Override
  public int hashCode() {
    int hash = 1;
    for (Object value : values) {
      hash = 31 * hash + CellValues.hash(value);
    }
    return hash;
  }

  /** The values with tabs between them. */
  @Override
  public String toString() {
    return CellValues.line(toList());
  }
}
