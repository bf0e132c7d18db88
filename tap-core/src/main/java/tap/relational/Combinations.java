package tap.relational;

import java.util.ArrayList;
import java.util.Arrays;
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
    List<Aggregate<T, Object, ?>> parts = List.of(sharing(first, input), sharing(second, input));
    RecordType<Pair<A, B>> result = RecordType.pair(first.result(), second.result());
    return Typed.named(first.name() + ", " + second.name(), new Several<>(parts, result), result);
  }

  static <T> Typed<T, Row> all(List<Aggregate<T, ?, ?>> aggregates, RecordType<T> input) {
    Set<String> names = new LinkedHashSet<>();
    List<Aggregate<T, Object, ?>> parts = new ArrayList<>();
    List<RecordType<?>> results = new ArrayList<>();
    for (Aggregate<T, ?, ?> aggregate : aggregates) {
      Typed<T, ?> typed = Typed.of(aggregate, input);
      names.add(typed.name());
      parts.add(sharing(typed, input));
      results.add(typed.result());
    }
    RecordType<Row> result = columns(results);
    return Typed.named(String.join(", ", names), new Several<>(parts, result), result);
  }

  static <T, R> Typed<T, R> filtered(Condition<T> condition, Typed<T, R> inner) {
    return inner.behind(new Filtered<>(condition, inner.aggregate()));
  }

  /** One of several aggregates of the same records, which must not see each other's changes. */
  private static <T, R> Aggregate<T, Object, R> sharing(Typed<T, R> part, RecordType<T> input) {
    return part.changesRecords() ? new Copying<>(input, part.aggregate()) : part.aggregate();
  }

  private static RecordType<Row> columns(List<RecordType<?>> types) {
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

  record Mapped<T, V, R>(BoundKey<T, V> key, Aggregate<V, Object, R> inner, boolean skipsNulls)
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

  /** A row of accumulators, which is copied only when a part replaces its own. */
  private record Several<T, R>(List<Aggregate<T, Object, ?>> parts, RecordType<R> result)
      implements Aggregate<T, Row, R> {
    @Override
    public void setup(Function<String, @Nullable String> parameters) {
      parts.forEach(part -> part.setup(parameters));
    }

    @Override
    public Row create() {
      Object[] fresh = new Object[parts.size()];
      Arrays.setAll(fresh, i -> parts.get(i).create());
      return Row.of(fresh);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public Row add(Row accumulators, T record) {
      @Nullable Object[] changed = null;
      for (int i = 0; i < parts.size(); i++) {
        Object before = at(accumulators, i);
        Object after = parts.get(i).add(before, record);
        if (after != before) {
          changed = changed == null ? accumulators.toArray() : changed;
          changed[i] = after;
        }
      }
      return changed == null ? accumulators : Row.of(changed);
    }

    @Override
    public Row merge(Row earlier, Row later) {
      Object[] merged = new Object[parts.size()];
      Arrays.setAll(merged, i -> parts.get(i).merge(at(earlier, i), at(later, i)));
      return Row.of(merged);
    }

    @Override
    public R finish(Row accumulators) {
      Object[] results = new Object[parts.size()];
      Arrays.setAll(results, i -> parts.get(i).finish(at(accumulators, i)));
      return result.create(results);
    }

    @Override
    public RecordType<Row> accumulatorType() {
      List<RecordType<?>> types = new ArrayList<>();
      parts.forEach(part -> types.add(part.accumulatorType()));
      return columns(types);
    }

    private static Object at(Row accumulators, int index) {
      return Objects.requireNonNull(accumulators.get(index), "an accumulator must not be null");
    }
  }
}
