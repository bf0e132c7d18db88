package tap.relational;

import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.TapContext;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * An aggregate that knows its input, and so the types of its accumulator and its result.
 *
 * @param reads everything through which it sees a record: {@link BoundKey}s and {@link Condition}s.
 *     Null if it takes the record whole
 * @param changesRecords whether it hands records and accumulators to user code, which may change
 *     them
 * @param keepsValues whether its accumulator grows with every value
 * @param percentiles those inside it
 * @param distinctValues if it is nothing but a distinct count, what it counts
 */
record Typed<T, R>(
    String name,
    Aggregate<T, Object, R> aggregate,
    RecordType<R> result,
    @Nullable List<Object> reads,
    boolean changesRecords,
    boolean keepsValues,
    List<Percentile<?>> percentiles,
    @Nullable Key<T, ?> distinctValues)
    implements Serializable {

  static <T, R> Typed<T, R> named(String name, Aggregate<T, ?, R> aggregate, RecordType<R> result) {
    List<Percentile<?>> own = aggregate instanceof Percentile<?> it ? List.of(it) : List.of();
    return new Typed<>(name, Erased.cast(aggregate), result, null, false, false, own, null);
  }

  /** The same, known to change the records that it is given. */
  Typed<T, R> changingRecords() {
    return new Typed<>(name, aggregate, result, reads, true, keepsValues, percentiles, null);
  }

  /** The same, known to keep the values that it is given. */
  Typed<T, R> keepingValues() {
    return new Typed<>(name, aggregate, result, reads, changesRecords, true, percentiles, null);
  }

  /** The same, known to be the number of different keys. */
  Typed<T, R> counting(Key<T, ?> values) {
    return new Typed<>(
        name, aggregate, result, reads, changesRecords, keepsValues, percentiles, values);
  }

  /** The same, known not to look at its records. */
  Typed<T, R> readingNothing() {
    return behind(aggregate, List.of());
  }

  /** An aggregate that passes its input, or some of it, on to this one. */
  <S> Typed<S, R> behind(Aggregate<S, Object, R> adapter, @Nullable List<Object> itsReads) {
    return new Typed<>(
        name, adapter, result, itsReads, changesRecords, keepsValues, percentiles, null);
  }

  /** Prepares it for a reducer that has one accumulator at a time. */
  void setupToSpill(TapContext<?> context) {
    aggregate.setup(context::get);
    for (Percentile<?> percentile : percentiles) {
      percentile.spillTo(context.spool(RecordType.of(byte[].class)));
    }
  }

  /** Fits a built-in aggregate to its input, or asks the user's own for its types. */
  static <T, R> Typed<T, R> of(Aggregate<? super T, ?, R> aggregate, RecordType<T> input) {
    if (aggregate instanceof BuiltIn<?, ?>) {
      return Erased.<BuiltIn<T, R>>cast(aggregate).bind(input);
    }
    Aggregate<T, ?, R> fitted = Erased.<Aggregate<T, ?, R>>cast(aggregate).fittedTo(input);
    String name = aggregate.describe().isEmpty() ? "aggregate" : aggregate.describe();
    RecordType<R> result = Erased.cast(declaredResult(aggregate.getClass()));
    return named(name, fitted, result).changingRecords();
  }

  private static RecordType<?> declaredResult(Class<?> aggregate) {
    for (Method method : aggregate.getMethods()) {
      if (method.getName().equals("finish")
          && method.getParameterCount() == 1
          && !method.isBridge()) {
        try {
          return RecordType.of(method.getGenericReturnType()).nullable();
        } catch (TypeException e) {
          break; // A result that only a finisher sees need not be storable.
        }
      }
    }
    return RecordType.any();
  }
}
