package tap.internal.fingerprint;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * A static field that a phase reads. A task in another JVM must see an equal value. Loggers, and
 * fields that the phase only writes, are not listed.
 */
public record StaticValue(Field field) {
  /** The object that it holds now, not a copy. */
  public @Nullable Object current() {
    try {
      field.setAccessible(true);
      return field.get(null);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
