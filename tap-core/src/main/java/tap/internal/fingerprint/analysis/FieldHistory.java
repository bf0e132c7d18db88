package tap.internal.fingerprint.analysis;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What has happened to one static field in this JVM. Tap only observes it. */
final class FieldHistory {
  private static final ClassValue<Map<Field, FieldHistory>> ALL =
      new ClassValue<>() {
        @Override
        protected Map<Field, FieldHistory> computeValue(Class<?> declarer) {
          return new ConcurrentHashMap<>();
        }
      };

  /** By the digest of what the last run's tasks left: what the first run's tasks found. */
  private Map<String, StaticFields.Reading> found = new HashMap<>();

  private long lastRun;
  private boolean written;

  private String loadedState = "";
  private final Map<String, String> loadedFrom = new HashMap<>();

  private String filledState = "";
  private final Map<String, String> filledFrom = new HashMap<>();

  static FieldHistory of(Field field) {
    Map<Field, FieldHistory> declared = ALL.get(field.getDeclaringClass());
    FieldHistory fresh = new FieldHistory();
    FieldHistory known = declared.putIfAbsent(field, fresh);
    return known == null ? fresh : known;
  }

  synchronized StaticFields.Reading original(StaticFields.Reading now) {
    return found.getOrDefault(now.digest, now);
  }

  /** Whether the field holds what tasks wrote there on purpose. */
  synchronized boolean holdsWrites(StaticFields.Reading now) {
    return written && found.containsKey(now.digest);
  }

  /** Notes that the tasks of a run changed the field. Each stage may have its own digest of it. */
  synchronized void changed(
      long run, StaticFields.Reading before, String after, boolean onPurpose) {
    if (run != lastRun) {
      found = new HashMap<>();
      lastRun = run;
    }
    found.put(after, before);
    written |= onPurpose;
  }

  /** Whether a file is at another version than when the field was first seen in this state. */
  synchronized boolean isOlderThan(String state, String path, String version) {
    if (!state.equals(loadedState)) {
      loadedState = state;
      loadedFrom.clear();
    }
    String first = loadedFrom.putIfAbsent(path, version);
    return first != null && !first.equals(version);
  }

  /** The versions of what tasks filled the field from; none if it has changed since. */
  synchronized Map<String, String> filledFrom(String state) {
    return state.equals(filledState) ? Map.copyOf(filledFrom) : Map.of();
  }

  /** Notes that tasks took the field from one state to another, with data of these versions. */
  synchronized void filled(String before, String after, Map<String, String> versions) {
    if (!before.equals(filledState)) {
      filledFrom.clear();
    }
    filledState = after;
    versions.forEach(filledFrom::putIfAbsent);
  }
}
