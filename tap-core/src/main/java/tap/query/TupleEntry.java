package tap.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A tuple whose fields have names: the variables of the predicate, with their prefix. Each getter
 * takes a position or a name, and converts as {@link Tuple}'s does.
 */
public final class TupleEntry {
  private final List<?> names;
  private final Tuple tuple;

  /** A tuple with one name for each value. */
  public TupleEntry(List<?> names, Tuple tuple) {
    this.names = names;
    this.tuple = tuple;
  }

  /** The names. */
  public Fields getFields() {
    return new Fields(names);
  }

  /** The values. */
  public Tuple getTuple() {
    return tuple;
  }

  /** The values, in a tuple of their own. */
  public Tuple getTupleCopy() {
    return new Tuple(tuple.toList().toArray());
  }

  /** The number of values. */
  public int size() {
    return tuple.size();
  }

  /** The value as it is. */
  public @Nullable Object get(Comparable<?> field) {
    return tuple.get(position(field));
  }

  /** The value as it is. */
  public @Nullable Object getObject(Comparable<?> field) {
    return tuple.get(position(field));
  }

  /** The value as text, or null. */
  public @Nullable String getString(Comparable<?> field) {
    return tuple.getString(position(field));
  }

  /** The value as a short. */
  public short getShort(Comparable<?> field) {
    return tuple.getShort(position(field));
  }

  /** The value as an int. */
  public int getInteger(Comparable<?> field) {
    return tuple.getInteger(position(field));
  }

  /** The value as a long. */
  public long getLong(Comparable<?> field) {
    return tuple.getLong(position(field));
  }

  /** The value as a float. */
  public float getFloat(Comparable<?> field) {
    return tuple.getFloat(position(field));
  }

  /** The value as a double. */
  public double getDouble(Comparable<?> field) {
    return tuple.getDouble(position(field));
  }

  /** The value as a boolean. */
  public boolean getBoolean(Comparable<?> field) {
    return tuple.getBoolean(position(field));
  }

  private int position(Comparable<?> field) {
    int position = field instanceof Integer given ? given : names.indexOf(field);
    if (position < 0 || position >= tuple.size()) {
      throw new IllegalArgumentException("there is no field " + field + " among " + names);
    }
    return position;
  }

  @Override
  public String toString() {
    return names + " = " + tuple.toList();
  }
}
