package tap.internal.codec;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Generated code by what it was made for. Bounded, so it does not pin class loaders for ever. */
final class Cache<V> {
  private static final int LIMIT = 2048;

  private final Map<Object, V> entries = new ConcurrentHashMap<>();

  /** Making a value may ask for others, so no lock is held meanwhile. */
  V get(Object key, Supplier<V> maker) {
    V known = entries.get(key);
    if (known != null) {
      return known;
    }
    if (entries.size() >= LIMIT) {
      entries.clear();
    }
    V made = maker.get();
    return Objects.requireNonNullElse(entries.putIfAbsent(key, made), made);
  }
}
