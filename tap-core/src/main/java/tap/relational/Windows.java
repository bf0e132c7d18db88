package tap.relational;

import java.time.Duration;
import java.time.Instant;
import tap.MapFunction;
import tap.TapException;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.Pair;
import tap.type.RecordType;

/**
 * Event-time windows, as a grouping. They start at multiples of their step from 1970-01-01T00:00Z.
 * A window exists if a record falls in it, however late that record arrives.
 */
public final class Windows<T> {
  /** The most windows that one record may fall in. */
  public static final int MAX_OVERLAP = 100_000;

  private final KeyFunction<T, Instant> time;
  private final long size;
  private final long step;

  private Windows(KeyFunction<T, Instant> time, Duration size, Duration step) {
    this.time = time;
    this.size = millis(size);
    this.step = millis(step);
    if (this.step > this.size || (this.size - 1) / this.step >= MAX_OVERLAP) {
      throw TapException.declaration(
          "windows of %s every %s: each record must fall in 1 to %d windows. Use a %s step"
              .formatted(size, step, MAX_OVERLAP, this.step > this.size ? "shorter" : "longer"));
    }
  }

  /** Windows that follow each other, so that each record is in one. */
  public static <T> Windows<T> tumbling(Duration size, KeyFunction<T, Instant> time) {
    return new Windows<>(time, size, size);
  }

  /** Windows that overlap: one starts after each {@code step}. */
  public static <T> Windows<T> sliding(Duration size, Duration step, KeyFunction<T, Instant> time) {
    return new Windows<>(time, size, step);
  }

  /** Groups a copy of each record for each of its windows. */
  <K> Aggregable<K, T> group(
      Relation<T> input, RecordType<K> keyType, PairFunction<T, Window, K> key) {
    Relation<Pair<K, T>> placed =
        input.each(
            "windows of " + Declared.label(input.type()),
            RecordType.pair(keyType, input.type()),
            placing(time, size, step, key));
    Key<Pair<K, T>, K> first = Erased.cast(Key.field("first"));
    Key<Pair<K, T>, T> second = Erased.cast(Key.field("second"));
    return new Aggregable<>(placed, first, second);
  }

  private static <T, K> MapFunction<T, Pair<K, T>> placing(
      KeyFunction<T, Instant> time, long size, long step, PairFunction<T, Window, K> key) {
    return (record, out) -> {
      Instant instant = time.apply(record);
      if (instant == null) {
        throw new IllegalArgumentException(
            "a record has no time, so it is in no window. Filter such records out first");
      }
      long at = instant.toEpochMilli();
      for (long age = Math.floorMod(at, step); age < size; age += step) {
        Instant start = Instant.ofEpochMilli(at).minusMillis(age);
        out.write(new Pair<>(key.apply(record, new Window(start, start.plusMillis(size))), record));
      }
    };
  }

  private static long millis(Duration length) {
    if (length.toMillis() <= 0 || !length.equals(Duration.ofMillis(length.toMillis()))) {
      throw TapException.declaration(
          "a window's size and step must be whole milliseconds above 0, but one is " + length);
    }
    return length.toMillis();
  }
}
