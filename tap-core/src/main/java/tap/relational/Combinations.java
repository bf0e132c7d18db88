package tap.relational;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.type.BoundKey;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.Row;

/** Aggregates that are made of other aggregates. */
final class Combinations {
  private Combinations() {}

  static <T, A, B> Typed<T, Pair<A, B>> both(
      Typed<T, A> first, Typed<T, B> second, RecordType<T> input) {
    RecordType<Pair<A, B>> result = RecordType.pair(first.result(), second.result());
    return several(first.name() + ", " + second.name(), List.of(first, second), input, result);
  }

  static <T> Typed<T, Row> all(List<Typed<T, ?>> parts, RecordType<T> input) {
    Set<String> names = new LinkedHashSet<>();
    List<RecordType<?>> results = new ArrayList<>();
    for (Typed<T, ?> part : parts) {
      names.add(part.name());
      results.add(part.result());
    }
    return several(
        names.isEmpty() ? "keys" : String.join(", ", names), parts, input, columns(results));
  }

  private static <T, R> Typed<T, R> several(
      String name, List<Typed<T, ?>> parts, RecordType<T> input, RecordType<R> result) {
    List<Aggregate<T, Object, ?>> aggregates = new ArrayList<>();
    List<Percentile<?>> percentiles = new ArrayList<>();
    List<Object> reads = List.of();
    boolean changesRecords = false;
    boolean keepsValues = false;
    for (Typed<T, ?> part : parts) {
      aggregates.add(sharing(part, input));
      percentiles.addAll(part.percentiles());
      reads = together(reads, part.reads());
      changesRecords |= part.changesRecords();
      keepsValues |= part.keepsValues();
    }
    Aggregate<T, Object, R> all = Erased.cast(new Several<>(aggregates, result));
    return new Typed<>(name, all, result, reads, changesRecords, keepsValues, percentiles, null);
  }

  static <T, V, R> Typed<T, R> mapped(BoundKey<T, V> key, Typed<V, R> inner, boolean skipsNulls) {
    return inner.behind(new Mapped<>(key, inner.aggregate(), skipsNulls), List.of(key));
  }

  static <T, R> Typed<T, R> filtered(Condition<T> condition, Typed<T, R> inner) {
    return inner.behind(
        new Filtered<>(condition, inner.aggregate()), together(List.of(condition), inner.reads()));
  }

  static <T> Typed<T, Boolean> nothing() {
    return Typed.named("keys", new Nothing<T>(), RecordType.of(Boolean.class)).readingNothing();
  }

  /** Two lists in the form of {@link Typed#reads}, as one. */
  static @Nullable List<Object> together(@Nullable List<Object> some, @Nullable List<Object> more) {
    if (some == null || more == null) {
      return null;
    }
    List<Object> all = new ArrayList<>(some);
    all.addAll(more);
    return all;
  }

  /** One of several aggregates of the same records, which must not see each other's changes. */
  private static <T, R> Aggregate<T, Object, R> sharing(Typed<T, R> part, RecordType<T> input) {
    return part.changesRecords() ? new Copying<>(input, part.aggregate()) : part.aggregate();
  }

  static RecordType<Row> columns(List<RecordType<?>> types) {
    List<String> names = new ArrayList<>();
    while (names.size() < types.size()) {
      names.add("value" + (names.size() + 1));
    }
    return RecordType.tuple(names, types);
  }

  /** Changes only what is added to another aggregate. */
  private interface Adapter<T, R> extends Aggregate<T, Object, R> {
    Aggregate<?, Object, R> inner();

    @Override
    default void setup(Function<String, @Nullable String> parameters) {
      inner().setup(parameters);
    }

    @Override
    default String describe() {
      return "";
    }

    @Override
    default Object create() {
      return inner().create();
    }

    @Override
    default Object merge(Object earlier, Object later) {
      return inner().merge(earlier, later);
    }

    @Override
    default R finish(Object accumulator) {
      return inner().finish(accumulator);
    }

    @Override
    default RecordType<Object> accumulatorType() {
      return inner().accumulatorType();
    }
  }

  private record Mapped<T, V, R>(
      BoundKey<T, V> key, Aggregate<V, Object, R> inner, boolean skipsNulls)
      implements Adapter<T, R> {
    @Override
    public Object add(Object accumulator, T record) {
      V value = key.apply(record);
      return value == null && skipsNulls ? accumulator : inner.add(accumulator, value);
    }
  }

  private record Filtered<T, R>(Condition<T> condition, Aggregate<T, Object, R> inner)
      implements Adapter<T, R> {
    @Override
    public Object add(Object accumulator, T record) {
      return condition.test(record) ? inner.add(accumulator, record) : accumulator;
    }
  }

  private record Copying<T, R>(RecordType<T> type, Aggregate<T, Object, R> inner)
      implements Adapter<T, R> {
    @Override
    public Object add(Object accumulator, T record) {
      return inner.add(accumulator, record == null ? record : type.copy(record));
    }
  }

  /** No aggregates at all: only the groups' keys are wanted. */
  record Nothing<T>() implements Aggregate<T, Boolean, Boolean> {
    @Override
    public Boolean create() {
      return true;
    }

    @Override
    public Boolean add(Boolean accumulator, T record) {
      return accumulator;
    }

    @Override
    public Boolean merge(Boolean earlier, Boolean later) {
      return earlier;
    }

    @Override
    public Boolean finish(Boolean accumulator) {
      return accumulator;
    }
  }

  /** Several aggregates, with one slot for the accumulator of each. */
  private record Several<T, R>(List<Aggregate<T, Object, ?>> parts, RecordType<R> result)
      implements Aggregate<T, Slots, R> {
    @Override
    public void setup(Function<String, @Nullable String> parameters) {
      parts.forEach(part -> part.setup(parameters));
    }

    @Override
    public Slots create() {
      Slots fresh = new Slots(new Object[parts.size()]);
      for (int i = 0; i < parts.size(); i++) {
        fresh.values[i] = parts.get(i).create();
      }
      return fresh;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Most change in place, which spares the store.
    public Slots add(Slots slots, T record) {
      for (int i = 0; i < slots.values.length; i++) {
        Object before = at(slots, i);
        Object after = parts.get(i).add(before, record);
        if (after != before) {
          slots.values[i] = after;
        }
      }
      return slots;
    }

    @Override
    public Slots merge(Slots earlier, Slots later) {
      for (int i = 0; i < parts.size(); i++) {
        earlier.values[i] = parts.get(i).merge(at(earlier, i), at(later, i));
      }
      return earlier;
    }

    @Override
    public R finish(Slots slots) {
      Object[] results = new Object[parts.size()];
      for (int i = 0; i < results.length; i++) {
        results[i] = parts.get(i).finish(at(slots, i));
      }
      return result.create(results);
    }

    @Override
    public RecordType<Slots> accumulatorType() {
      List<RecordType<?>> types = new ArrayList<>();
      parts.forEach(part -> types.add(part.accumulatorType()));
      return Slots.type(types);
    }

    private static Object at(Slots slots, int index) {
      return Objects.requireNonNull(slots.values[index], "an accumulator must not be null");
    }
  }
}
