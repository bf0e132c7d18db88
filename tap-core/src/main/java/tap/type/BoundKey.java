package tap.type;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import tap.internal.type.TypeTraits;
import tap.internal.type.ValueOrder;

/** A {@link Key} checked against a record type. It compares records by their keys. */
public final class BoundKey<T, K> implements Serializable, Comparator<T> {
  private static final long serialVersionUID = 1L;

  @SuppressWarnings("serial")
  private final List<KeyPart<T>> parts;

  private final RecordType<K> type;

  BoundKey(List<KeyPart<T>> parts) {
    this.parts = List.copyOf(parts);
    List<String> names = new ArrayList<>();
    List<RecordType<?>> types = new ArrayList<>();
    for (KeyPart<T> part : parts) {
      String name = part.name();
      while (names.contains(name)) {
        name = name.concat("_");
      }
      names.add(name);
      types.add(part.type());
    }
    this.type = (parts.size() == 1 ? types.get(0) : RecordType.tuple(names, types)).unchecked();
  }

  /** The parts, most significant first. */
  public List<KeyPart<T>> parts() {
    return parts;
  }

  /** The type of the key: that of its only part, or else a {@link Row} of the parts. */
  public RecordType<K> type() {
    return type;
  }

  /** The key of a record, which is null if its only part is. */
  @SuppressWarnings({"unchecked", "NullAway"})
  public K apply(T record) {
    if (parts.size() == 1) {
      return (K) parts.get(0).get(record);
    }
    @Nullable Object[] values = new Object[parts.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = parts.get(i).get(record);
    }
    return (K) new Row(values);
  }

  /** Whether any part of a record's key is null. */
  public boolean hasNull(T record) {
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i).get(record) == null) {
        return true;
      }
    }
    return false;
  }

  @Override
  public int compare(T a, T b) {
    for (int i = 0; i < parts.size(); i++) {
      KeyPart<T> part = parts.get(i);
      Object first = part.get(a);
      Object second = part.get(b);
      int order = Integer.signum(ValueOrder.compare(part.type(), first, second));
      if (part.isNullGreatest() && (first == null || second == null)) {
        order = -order;
      }
      if (order != 0) {
        return part.isDescending() ? -order : order;
      }
    }
    return 0;
  }

  /**
   * The parts, their types and directions as stable text. Functions are left to {@link #functions}.
   */
  public String signature() {
    StringJoiner text = new StringJoiner(", ");
    for (KeyPart<T> part : parts) {
      String direction = part.isDescending() ? "desc" : "asc";
      String order = part.isNullGreatest() ? direction.concat(" null greatest") : direction;
      text.add(String.join(" ", part.name(), part.type().signature(), order));
    }
    return text.toString();
  }

  /** The user's code in this key. */
  public List<Object> functions() {
    List<Object> functions = new ArrayList<>();
    for (KeyPart<T> part : parts) {
      if (part.function().isPresent()) {
        functions.add(part.function().get());
      }
    }
    return functions;
  }

  /**
   * Whether records under this key and the other can be matched: an int with a long, but not with a
   * string or a double. {@code any()} matches every type that holds no enum or record class.
   */
  public boolean canEqual(BoundKey<?, ?> other) {
    boolean same = parts.size() == other.parts.size();
    for (int i = 0; same && i < parts.size(); i++) {
      KeyPart<?> theirs = other.parts.get(i);
      same =
          parts.get(i).isDescending() == theirs.isDescending()
              && parts.get(i).isNullGreatest() == theirs.isNullGreatest()
              && TypeTraits.canEqual(parts.get(i).type(), theirs.type());
    }
    return same;
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ");
    for (KeyPart<T> part : parts) {
      text.add(part.name() + (part.isDescending() ? " desc" : "") + " (" + part.type() + ")");
    }
    return text.toString();
  }
}
