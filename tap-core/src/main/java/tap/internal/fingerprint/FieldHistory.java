package tap.internal.fingerprint;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What tasks have done to one static field in this JVM. Callers hold {@link #LOCK}, since all runs
 * share it.
 */
final class FieldHistory {
  static final Object LOCK = new Object();

  /** Every run would pay for digesting a larger cache, though most JVMs have no second run. */
  private static final int MOST_MEMBERS = 200_000;

  private static final ClassValue<Map<Field, FieldHistory>> ALL =
      new ClassValue<>() {
        @Override
        protected Map<Field, FieldHistory> computeValue(Class<?> declarer) {
          return new ConcurrentHashMap<>();
        }
      };

  private final Field field;
  private final List<FieldSnapshot.Change> changes = new ArrayList<>();

  /** For each stage that may have made the changes, its methods that use the field. */
  private final Set<Set<String>> changers = new HashSet<>();

  private final Set<Set<String>> running = new HashSet<>();
  private int users;
  private @Nullable FieldSnapshot snapshot;
  private long lastRun;
  private @Nullable Value original;
  private String left = "";
  private String loaded = "";
  private final Map<String, String> loadedFrom = new HashMap<>();

  private FieldHistory(Field field) {
    this.field = field;
  }

  static FieldHistory of(Field field) {
    Map<Field, FieldHistory> declared = ALL.get(field.getDeclaringClass());
    FieldHistory fresh = new FieldHistory(field);
    FieldHistory known = declared.putIfAbsent(field, fresh);
    return known == null ? fresh : known;
  }

  boolean isInUse() {
    return users > 0;
  }

  boolean holdsChanges() {
    return !changes.isEmpty();
  }

  boolean wasChangedIn(long run) {
    return holdsChanges() && lastRun == run;
  }

  /** Whether code with these methods can make the changes again. */
  boolean wasChangedBy(Set<String> methods) {
    for (Set<String> changer : changers) {
      if (methods.containsAll(changer)) {
        return true;
      }
    }
    return false;
  }

  /** A stage starts. Stages that overlap count as one. */
  void enter(boolean assigns, Set<String> methods, Cells cells) {
    if (users == 0) {
      snapshot = new FieldSnapshot(field, assigns, cells);
    }
    users++;
    running.add(methods);
  }

  void leave(long run) {
    if (--users > 0 || snapshot == null) {
      return;
    }
    FieldSnapshot before = snapshot;
    snapshot = null;
    FieldSnapshot.Change change = before.change();
    if (change != null) {
      changes.add(change);
      changers.addAll(running);
      lastRun = run;
    }
    running.clear();
  }

  /** Takes back what tasks did, the latest first; false if some of it remains. */
  boolean undo() {
    while (holdsChanges()) {
      FieldSnapshot.Change last = changes.get(changes.size() - 1);
      if (!last.isIntact() || !last.undo()) {
        return false;
      }
      changes.remove(changes.size() - 1);
    }
    changers.clear();
    return true;
  }

  /** The value by which the field counts: if it is as tasks left it, the one that they found. */
  Value original(Value now) {
    return original != null && left.equals(now.hash.hex()) ? original : now;
  }

  void note(Value before, Value after) {
    left = after.hash.hex();
    original = before.hash.hex().equals(left) ? null : before;
  }

  /** Whether the field's value is worth digesting again. */
  boolean isSmall() {
    try {
      Object value = field.trySetAccessible() ? field.get(null) : null;
      return !(value instanceof Map<?, ?> map && map.size() > MOST_MEMBERS)
          && !(value instanceof Collection<?> members && members.size() > MOST_MEMBERS);
    } catch (IllegalAccessException e) {
      return false;
    }
  }

  /** Whether a file is at another version than when the field first had this value. */
  boolean isOlderThan(String value, String path, String version) {
    if (!value.equals(loaded)) {
      loaded = value;
      loadedFrom.clear();
    }
    String first = loadedFrom.putIfAbsent(path, version);
    return first != null && !first.equals(version);
  }
}
