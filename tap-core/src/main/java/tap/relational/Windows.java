package tap.relational;

import java.io.Serializable;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;
import tap.MapFunction;
import tap.TapException;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.Pair;
import tap.type.RecordType;

/**
 * Event-time windows, as a grouping. A window exists if a record falls in it, however late that
 * record arrives.
 */
public final class Windows<T> {
  /** The most windows that one record may fall in. */
  public static final int MAX_OVERLAP = 100_000;

  /** How time is divided. */
  private sealed interface Division extends Serializable {}

  /** Windows that a record's own time decides. */
  private sealed interface Fixed extends Division {
    void forEachWindow(Instant time, Consumer<Window> action);
  }

  /** In milliseconds. Windows start at multiples of the step from 1970-01-01T00:00Z. */
  private record Sliding(long size, long step) implements Fixed {
    @Override
    public void forEachWindow(Instant time, Consumer<Window> action) {
      long at = time.toEpochMilli();
      for (long age = Math.floorMod(at, step); age < size; age += step) {
        Instant start = Instant.ofEpochMilli(at).minusMillis(age);
        action.accept(new Window(start, start.plusMillis(size)));
      }
    }
  }

  private record Calendar(ChronoUnit unit, ZoneId zone) implements Fixed {
    @Override
    public void forEachWindow(Instant time, Consumer<Window> action) {
      LocalDate day = LocalDate.ofInstant(time, zone);
      LocalDate first =
          switch (unit) {
            case WEEKS -> day.with(DayOfWeek.MONDAY);
            case MONTHS -> day.withDayOfMonth(1);
            default -> day;
          };
      // Where clocks are set back across midnight, a day returns after the next one has begun.
      if (!time.isBefore(start(first.plus(1, unit)))) {
        first = first.plus(1, unit);
      }
      action.accept(new Window(start(first), start(first.plus(1, unit))));
    }

    private Instant start(LocalDate day) {
      return day.atStartOfDay(zone).toInstant();
    }
  }

  private record Gaps(Duration gap) implements Division {}

  private final KeyFunction<T, Instant> time;
  private final Division division;

  private Windows(KeyFunction<T, Instant> time, Division division) {
    this.time = time;
    this.division = division;
  }

  /** Windows that follow each other from 1970-01-01T00:00Z, so that each record is in one. */
  public static <T> Windows<T> tumbling(Duration size, KeyFunction<T, Instant> time) {
    return sliding(size, size, time);
  }

  /** Windows that overlap: one starts after each {@code step}. */
  public static <T> Windows<T> sliding(Duration size, Duration step, KeyFunction<T, Instant> time) {
    Sliding sliding = new Sliding(millis(size), millis(step));
    boolean leavesGaps = sliding.step() > sliding.size();
    if (leavesGaps || (sliding.size() - 1) / sliding.step() >= MAX_OVERLAP) {
      throw TapException.declaration(
          "windows of %s every %s: each record must fall in 1 to %d windows. Use a %s step"
              .formatted(size, step, MAX_OVERLAP, leavesGaps ? "shorter" : "longer"));
    }
    return new Windows<>(time, sliding);
  }

  /** The days of a zone, from midnight to midnight, whatever their length. */
  public static <T> Windows<T> days(ZoneId zone, KeyFunction<T, Instant> time) {
    return new Windows<>(time, new Calendar(ChronoUnit.DAYS, zone));
  }

  /** The weeks of a zone, which start on Monday. */
  public static <T> Windows<T> weeks(ZoneId zone, KeyFunction<T, Instant> time) {
    return new Windows<>(time, new Calendar(ChronoUnit.WEEKS, zone));
  }

  /** The months of a zone. */
  public static <T> Windows<T> months(ZoneId zone, KeyFunction<T, Instant> time) {
    return new Windows<>(time, new Calendar(ChronoUnit.MONTHS, zone));
  }

  /**
   * Runs of records that are less than {@code gap} apart. A session starts at its first record and
   * ends {@code gap} after its last. Aggregates see its records in order of time.
   */
  public static <T> Windows<T> sessions(Duration gap, KeyFunction<T, Instant> time) {
    if (gap.isNegative() || gap.isZero()) {
      throw TapException.declaration("sessions(" + gap + "): give a gap above 0");
    }
    return new Windows<>(time, new Gaps(gap));
  }

  /** Divides groups by these windows. {@code naming} makes the key of each resulting group. */
  <G, K> Aggregable<K, T> divide(
      Relation<T> input,
      GroupKey<T, G> groups,
      RecordType<K> keyType,
      PairFunction<G, Window, K> naming) {
    Declared.takes("windows", time, 0, input.type());
    if (division instanceof Gaps gaps) {
      return new Aggregable<>(
          keyType, input.type(), new SessionGroups<>(input, groups, time, gaps.gap(), naming));
    }
    Relation<Pair<K, T>> placed =
        input
            .process(
                RecordType.pair(keyType, input.type()),
                placing(time, (Fixed) division, groups, naming))
            .named("windows of " + Declared.label(input.type()));
    GroupKey<Pair<K, T>, K> first = Erased.cast(GroupKey.of(Key.field("first"), placed.type()));
    Key<Pair<K, T>, T> second = Erased.cast(Key.field("second"));
    return new Aggregable<>(keyType, input.type(), new KeyedGroups<>(placed, first, false, second));
  }

  /** Writes a copy of each record for each of its windows. */
  private static <T, G, K> MapFunction<T, Pair<K, T>> placing(
      KeyFunction<T, Instant> time,
      Fixed windows,
      GroupKey<T, G> groups,
      PairFunction<G, Window, K> naming) {
    return (record, out) ->
        windows.forEachWindow(
            timeOf(record, time),
            window -> out.write(new Pair<>(naming.apply(groups.apply(record), window), record)));
  }

  static <T> Instant timeOf(T record, KeyFunction<T, Instant> time) {
    Instant instant = time.apply(record);
    if (instant == null) {
      throw new IllegalArgumentException(
          "a record has no time, so it is in no window. Filter such records out first");
    }
    return instant;
  }

  private static long millis(Duration length) {
    if (length.toMillis() <= 0 || !length.equals(Duration.ofMillis(length.toMillis()))) {
      throw TapException.declaration(
          "a window's size and step must be whole milliseconds above 0, but one is " + length);
    }
    return length.toMillis();
  }
}
