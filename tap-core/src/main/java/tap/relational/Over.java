package tap.relational;

import java.time.Duration;
import java.time.Instant;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.TapException;
import tap.internal.type.FunctionTypes;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * A window function, for {@link SortedGroups#over}: one value for each record, which depends on its
 * place in its sorted group. A group streams by, and only the function's frame is held in memory.
 *
 * @param <T> the records of the group
 */
public final class Over<T> {
  private interface Recipe<T> {
    FrameFunction.Bound<T> bind(RecordType<T> input, BoundKey<T, ?> order);
  }

  private final Recipe<T> recipe;

  private Over(Recipe<T> recipe) {
    this.recipe = recipe;
  }

  /** The record's position, as a long from 1. Ties keep input order. */
  public static <T> Over<T> rowNumber() {
    return new Over<>((input, order) -> ranking("rowNumber", null, false));
  }

  /** One more than the number of records that come strictly earlier: 1, 1, 3. */
  public static <T> Over<T> rank() {
    return new Over<>((input, order) -> ranking("rank", order, false));
  }

  /** One more than the number of different values that come earlier: 1, 1, 2. */
  public static <T> Over<T> denseRank() {
    return new Over<>((input, order) -> ranking("denseRank", order, true));
  }

  /** A value of the record {@code n} places earlier, or null if there is none. */
  public static <T, V> Over<T> lag(int n, KeyFunction<T, V> value) {
    return neighbour("lag", n, Key.of(value), Positions.Lag::new);
  }

  /** A field of the record {@code n} places earlier, or null if there is none. */
  public static <T> Over<T> lag(int n, String field) {
    return neighbour("lag", n, Key.<T>field(field), Positions.Lag::new);
  }

  /** A value of the record {@code n} places later, or null if there is none. */
  public static <T, V> Over<T> lead(int n, KeyFunction<T, V> value) {
    return neighbour("lead", n, Key.of(value), Positions.Lead::new);
  }

  /** A field of the record {@code n} places later, or null if there is none. */
  public static <T> Over<T> lead(int n, String field) {
    return neighbour("lead", n, Key.<T>field(field), Positions.Lead::new);
  }

  /** The aggregate of the group's records up to the current one. Later ties are not among them. */
  public static <T> Over<T> running(Aggregate<T, ?, ?> aggregate) {
    return new Over<>(
        (input, order) -> {
          Typed<T, ?> typed = Typed.of(aggregate, input);
          Key<T, ?> distinct = typed.distinctValues();
          if (distinct != null) {
            return frame("running", typed, new Frames.RunningDistinct<>(distinct.bind(input)));
          }
          return frame("running", typed, new Frames.Running<>(typed, input, accumulators(typed)));
        });
  }

  /** The aggregate of the current record and the {@code n - 1} before it. */
  public static <T> Over<T> rolling(int n, Aggregate<T, ?, ?> aggregate) {
    if (n < 1) {
      throw TapException.declaration(
          "rolling(" + n + "): the frame includes the current record, so give 1 or more");
    }
    return new Over<>(
        (input, order) -> {
          Typed<T, ?> typed = Typed.of(aggregate, input);
          return frame("rolling", typed, new Frames.ByRows<>(n, typed, input, accumulators(typed)));
        });
  }

  /**
   * The aggregate of the records from {@code range} before the current one's time up to that time,
   * both ends and all ties included, as with SQL's {@code RANGE ... PRECEDING}. The time is the
   * first part of the group's order: an instant, a date or a date-time.
   */
  public static <T> Over<T> rolling(Duration range, Aggregate<T, ?, ?> aggregate) {
    requireNotNegative(range);
    return new Over<>((input, order) -> byTime(range, order, aggregate, input));
  }

  /** A rolling aggregate by a time that a function gives. The group must be in its order. */
  public static <T> Over<T> rolling(
      Duration range, KeyFunction<T, Instant> time, Aggregate<T, ?, ?> aggregate) {
    requireNotNegative(range);
    Key<T, Instant> key = Key.of(time, RecordType.of(Instant.class));
    return new Over<>(
        (input, order) -> byTime(range, FunctionTypes.bind(key, input), aggregate, input));
  }

  /**
   * This function for a group of records in an order.
   *
   * @throws TypeException if it cannot work on them
   */
  FrameFunction.Bound<T> bind(RecordType<T> input, BoundKey<T, ?> order) {
    return recipe.bind(input, order);
  }

  private static <T> FrameFunction.Bound<T> ranking(
      String name, @Nullable BoundKey<T, ?> order, boolean dense) {
    return new FrameFunction.Bound<>(
        name, RecordType.of(Long.class), false, new Positions.Ranking<>(order, dense));
  }

  private static <T> Over<T> neighbour(
      String name,
      int n,
      Key<T, ?> value,
      BiFunction<Integer, BoundKey<T, ?>, FrameFunction<T>> function) {
    Declared.notNegative(name, n);
    return new Over<>(
        (input, order) -> {
          BoundKey<T, ?> bound = FunctionTypes.bind(value, input);
          return new FrameFunction.Bound<>(name, bound.type(), n > 0, function.apply(n, bound));
        });
  }

  private static <T> FrameFunction.Bound<T> byTime(
      Duration range, BoundKey<T, ?> time, Aggregate<T, ?, ?> aggregate, RecordType<T> input) {
    RecordType<?> first = time.parts().isEmpty() ? time.type() : time.parts().get(0).type();
    if (!Frames.isTime(first.kind())) {
      throw new TypeException(
          ("rolling(%s) needs groups that are sorted by a time, but they are sorted by %s. Sort by"
                  + " an Instant or a date, or use rolling(range, time, aggregate)")
              .formatted(range, first));
    }
    Typed<T, ?> typed = Typed.of(aggregate, input);
    return frame(
        "rolling", typed, new Frames.ByTime<>(range, time, typed, input, accumulators(typed)));
  }

  private static <T> FrameFunction.Bound<T> frame(
      String kind, Typed<T, ?> typed, FrameFunction<T> function) {
    return new FrameFunction.Bound<>(kind + " " + typed.name(), typed.result(), false, function);
  }

  private static RecordType<Object> accumulators(Typed<?, ?> typed) {
    return typed.aggregate().accumulatorType();
  }

  private static void requireNotNegative(Duration range) {
    if (range.isNegative()) {
      throw TapException.declaration("rolling(" + range + "): give a range that is 0 or more");
    }
  }
}
