package tap.relational;

import java.util.function.Supplier;
import tap.Pipe;
import tap.TapException;
import tap.internal.type.FunctionTypes;
import tap.internal.type.KeyShape;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.RecordType;
import tap.type.TypeException;

/** Checks what the user declares, and refuses a mistake with the line that made it. */
final class Declared {
  /** A phase with more aggregates or window functions than this is named after its result. */
  static final int MOST_NAMED = 2;

  private Declared() {}

  static <T> RecordType<T> type(Class<T> type) {
    return checked(type.getSimpleName(), () -> RecordType.of(type));
  }

  static <T, K> BoundKey<T, K> key(String step, Key<T, K> key, RecordType<T> type) {
    return checked(step + "(" + key + ")", () -> FunctionTypes.bind(key, type));
  }

  /**
   * Refuses a function for another class than a pipe with no type of its own turned out to hold.
   */
  static void takes(String step, Object function, int position, RecordType<?> type) {
    try {
      FunctionTypes.requireTakes(function, position, type);
    } catch (TypeException e) {
      throw TapException.declaration(step + ": " + e.getMessage());
    }
  }

  /** The key of a function whose result the compiler knew only as an object. */
  static <T> Key<T, ?> typed(KeyFunction<T, ?> function, RecordType<T> input) {
    KeyFunction<T, Object> erased = Erased.cast(function);
    KeyShape shape = KeyShape.of(key("groupBy", Key.of(erased), input).parts().get(0));
    return shape.parts() == null ? Key.of(erased, shape.type().erased()) : Key.of(erased);
  }

  static <V> V checked(String step, Supplier<V> declaration) {
    try {
      return declaration.get();
    } catch (TypeException e) {
      throw TapException.declaration(step + ": " + e.getMessage());
    }
  }

  static void notNegative(String step, long n) {
    if (n < 0) {
      throw TapException.declaration(step + "(" + n + "): give a number that is 0 or more");
    }
  }

  /** An output's short name: the last part of its path that is no date, else its type's name. */
  static String label(Pipe<?> output, RecordType<?> type) {
    StringBuilder path = new StringBuilder(output.path().orElse(""));
    for (int open = path.indexOf("{"); open >= 0; open = path.indexOf("{")) {
      int start = open > 0 && "-_.".indexOf(path.charAt(open - 1)) >= 0 ? open - 1 : open;
      path.delete(start, Math.max(open, path.indexOf("}", open)) + 1);
    }
    String label = label(type);
    for (String name : path.toString().split("/")) {
      label = name.isEmpty() || name.startsWith(".") || name.endsWith("=") ? label : name;
    }
    return label;
  }

  /** A type's short name, for the name of a phase. */
  static String label(RecordType<?> type) {
    return type.javaClass().getSimpleName();
  }
}
