package tap.relational;

import java.lang.reflect.Method;
import tap.Aggregate;
import tap.type.RecordType;
import tap.type.TypeException;

/** An aggregate that knows its input, and so the types of its accumulator and its result. */
record Typed<T, R>(String name, Aggregate<T, Object, R> aggregate, RecordType<R> result) {
  static <T, R> Typed<T, R> named(String name, Aggregate<T, ?, R> aggregate, RecordType<R> result) {
    return new Typed<>(name, Erased.cast(aggregate), result);
  }

  /** Fits a built-in aggregate to its input, or asks the user's own for its types. */
  static <T, R> Typed<T, R> of(Aggregate<? super T, ?, R> aggregate, RecordType<T> input) {
    if (aggregate instanceof BuiltIn<?, ?>) {
      return Erased.<BuiltIn<T, R>>cast(aggregate).bind(input);
    }
    Class<?> own = aggregate.getClass();
    String name = own.isAnonymousClass() ? "aggregate" : own.getSimpleName();
    return new Typed<>(name, Erased.cast(aggregate), Erased.cast(declaredResult(own)));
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
