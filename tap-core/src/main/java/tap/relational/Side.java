package tap.relational;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.TapException;
import tap.internal.type.KeyShape;
import tap.type.BoundKey;
import tap.type.Field;
import tap.type.Key;
import tap.type.KeyPart;
import tap.type.Kind;
import tap.type.RecordType;

/** One input of a join or cogroup, as its tasks see it. */
record Side<T>(RecordType<T> type, Key<T, ?> key, BoundKey<T, ?> bound, Nulls nulls)
    implements Serializable {

  /** Where a null makes a key match nothing. */
  enum Nulls {
    NOWHERE,
    IN_PARTS,
    INSIDE_PARTS
  }

  static <T> Side<T> of(String step, RecordType<T> type, Key<T, ?> key, boolean nullsMatch) {
    BoundKey<T, ?> bound = Declared.key(step, key, type);
    Nulls nulls = Nulls.IN_PARTS;
    for (KeyPart<T> part : bound.parts()) {
      nulls = part.type().kind().isScalar() ? nulls : Nulls.INSIDE_PARTS;
    }
    return new Side<>(type, key, bound, nullsMatch ? Nulls.NOWHERE : nulls);
  }

  void requireComparable(String step, Side<?> other) {
    boolean comparable = bound.canEqual(other.bound);
    Object own = bound;
    Object others = other.bound;
    for (int i = 0; comparable && i < bound.parts().size(); i++) {
      KeyShape shape = KeyShape.of(bound.parts().get(i));
      KeyShape otherShape = KeyShape.of(other.bound.parts().get(i));
      if (!shape.canEqual(otherShape)) {
        comparable = false;
        own = shape;
        others = otherShape;
      }
    }
    if (!comparable) {
      throw TapException.declaration(
          ("%s: the key of %s, %s, can never equal the key of %s, %s. Give both the same number of"
                  + " parts, and convert one to the other's type")
              .formatted(step, type, own, other.type, others));
    }
  }

  /** The side whose records are this one's keys, as {@link BoundKey#apply} gives them. */
  Side<Object> keys() {
    List<KeyPart<T>> parts = bound.parts();
    Key<Object, ?> all = Key.none();
    for (int i = 0; i < parts.size(); i++) {
      Key<Object, ?> part =
          parts.size() == 1 ? Key.whole() : Key.field(bound.type().fields().get(i).name());
      all = all.then(part.orderedAs(parts.get(i)));
    }
    return of("join", bound.type().erased(), all, nulls == Nulls.NOWHERE);
  }

  /** Whether a null in its key keeps a record from matching any other. */
  boolean matchesNothing(T record) {
    if (nulls != Nulls.INSIDE_PARTS) {
      return nulls == Nulls.IN_PARTS && bound.hasNull(record);
    }
    for (KeyPart<T> part : bound.parts()) {
      if (holdsNull(part.type(), part.get(record))) {
        return true;
      }
    }
    return false;
  }

  private static boolean holdsNull(RecordType<?> declared, @Nullable Object value) {
    if (value == null) {
      return true;
    }
    RecordType<?> actual = declared.typeOf(value);
    if (actual.kind() == Kind.LIST || actual.kind() == Kind.ARRAY) {
      for (Object element : actual.elements(value)) {
        if (holdsNull(actual.element(), element)) {
          return true;
        }
      }
    }
    for (Field field : actual.fields()) {
      if (holdsNull(field.type(), field.get(value))) {
        return true;
      }
    }
    return false;
  }
}
