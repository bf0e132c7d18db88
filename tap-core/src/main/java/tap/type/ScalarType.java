package tap.type;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodType;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A number, string, byte array, UUID or {@code java.time} value. */
final class ScalarType<T> extends RecordType<T> {
  private static final long serialVersionUID = 1L;
  private static final Map<Class<?>, RecordType<?>> BY_CLASS = new HashMap<>();

  static {
    for (Kind kind : Kind.values()) {
      if (kind.isScalar() && kind != Kind.ENUM) {
        BY_CLASS.put(kind.javaClass(), new ScalarType<>(kind));
      }
    }
  }

  private ScalarType(Kind kind) {
    super(kind, kind.javaClass());
  }

  static RecordType<?> of(Kind kind) {
    return requireNonNull(BY_CLASS.get(kind.javaClass()));
  }

  static @Nullable RecordType<?> find(Class<?> javaClass) {
    if (javaClass.isPrimitive()) {
      return BY_CLASS.get(MethodType.methodType(javaClass).wrap().returnType());
    }
    RecordType<?> found = BY_CLASS.get(javaClass);
    return found == null && ZoneId.class.isAssignableFrom(javaClass) ? of(Kind.ZONE_ID) : found;
  }

  @Override
  @SuppressWarnings("unchecked")
  T copyOf(T value) {
    return value instanceof byte[] bytes ? (T) bytes.clone() : value;
  }

  @Override
  Object identity() {
    return "";
  }

  @Override
  String describe() {
    return javaClass().getSimpleName();
  }
}
