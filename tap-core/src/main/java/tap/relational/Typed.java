package tap.relational;

import java.lang.reflect.Method;
import tap.Aggregate;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * An aggregate that knows its input, and so the types of its accumulator and its result.
 *
 * @param changesRecords whether it hands records to user code that is allowed to change them
 */
record Typed<T, R>(
    String name, Aggregate<T, Object, R> aggregate, RecordType<R> result, boolean changesRecords) {
  static <T, R> Typed<T, R> named(String name, Aggregate<T, ?, R> aggregate, RecordType<R> result) {
    return new Typed<>(name, Erased.cast(aggregate), result, false);
  }

  /** The same, known to change the records that it is given. */
  Typed<T, R> changingRecords() {
    return new Typed<>(name, aggregate, result, true);
  }

  /** An aggregate that passes its input, or some of it, on to this one. */
  <S> Typed<S, R> behind(Aggregate<S, Object, R> adapter) {
    return new Typed<>(name, adapter, result, changesRecords);
  }

  /** Fits a built-in aggregate to its input, or asks the user's own for its types. */
  static <T, R> Typed<T, R> of(Aggregate<? super T, ?, R> aggregate, RecordType<T> input) {
    if (aggregate instanceof BuiltIn<?, ?>) {
      return Erased.<BuiltIn<T, R>>cast(aggregate).bind(input);
    }
    Aggregate<T, ?, R> fitted = Erased.<Aggregate<T, ?, R>>cast(aggregate).fittedTo(input);
    Class<?> own = aggregate.getClass();
    String name = aggregate.describe().isEmpty() ? "aggregate" : aggregate.describe();
    return new Typed<>(name, Erased.cast(fitted), Erased.cast(declaredResult(own)), true);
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
