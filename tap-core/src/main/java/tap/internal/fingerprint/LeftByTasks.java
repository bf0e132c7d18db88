package tap.internal.fingerprint;

import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What tasks have left in static fields in this JVM. A field that is still just as they left it
 * counts by the value that it had before, so that filling a cache does not make a phase stale.
 */
final class LeftByTasks extends ClassValue<Map<Field, LeftByTasks.Change>> {
  /** Every run would pay for digesting a larger cache, though most JVMs have no second run. */
  private static final int MOST_MEMBERS = 200_000;

  private static final LeftByTasks CHANGES = new LeftByTasks();

  record Change(Value before, String left) {}

  private LeftByTasks() {}

  @Override
  protected Map<Field, Change> computeValue(Class<?> declarer) {
    return new ConcurrentHashMap<>();
  }

  /** The value by which a field counts, given the one that it holds. */
  static Value original(Field field, Value now) {
    Change change = CHANGES.get(field.getDeclaringClass()).get(field);
    return change != null && change.left().equals(now.hash.hex()) ? change.before() : now;
  }

  static void note(Field field, Value before, Value left) {
    Map<Field, Change> changes = CHANGES.get(field.getDeclaringClass());
    if (before.hash.hex().equals(left.hash.hex())) {
      changes.remove(field);
    } else {
      changes.put(field, new Change(before, left.hash.hex()));
    }
  }

  /** Whether a field's value is worth digesting again. */
  static boolean isSmall(Field field) {
    try {
      Object value = field.trySetAccessible() ? field.get(null) : null;
      return !(value instanceof Map<?, ?> map && map.size() > MOST_MEMBERS)
          && !(value instanceof Collection<?> members && members.size() > MOST_MEMBERS);
    } catch (IllegalAccessException e) {
      return false;
    }
  }
}
