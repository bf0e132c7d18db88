package tap;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Map;
import tap.internal.type.Values;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Copies records. */
public final class RecordUtils {
  private RecordUtils() {}

  /**
   * Makes every field of {@code to} a deep copy of that field of {@code from}, so that later
   * changes to one do not show in the other. For a collection or map, the contents are replaced.
   *
   * @throws TypeException if {@code to} is immutable, or lacks fields that {@code from} has
   */
  @SuppressWarnings("unchecked")
  public static <T> void copy(T from, T to) {
    requireNonNull(from, "from is null");
    requireNonNull(to, "to is null: pass the object to fill in, such as a reducer's out");
    RecordType<Object> type = Values.typeOf(from).erased();
    if (to instanceof Collection<?> target && from instanceof Collection) {
      Collection<?> elements = type.elements(type.copy(from));
      target.clear();
      ((Collection<Object>) target).addAll(elements);
    } else if (to instanceof Map<?, ?> target && from instanceof Map) {
      Map<?, ?> entries = (Map<?, ?>) type.copy(from);
      target.clear();
      ((Map<Object, Object>) target).putAll(entries);
    } else if (type.kind() != Kind.RECORD || !type.javaClass().isInstance(to)) {
      throw new TypeException(
          "Cannot copy a "
              + type
              + " into a "
              + to.getClass().getSimpleName()
              + ": both must be mutable records of one type");
    } else {
      for (Field field : type.fields()) {
        Object value = field.get(from);
        field.set(to, value == null ? null : field.type().erased().copy(value));
      }
    }
  }
}
