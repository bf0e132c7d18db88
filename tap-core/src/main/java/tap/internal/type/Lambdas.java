package tap.internal.type;

import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Looks inside serializable lambdas. */
public final class Lambdas {
  private Lambdas() {}

  /**
   * What the compiler recorded of a lambda or method reference; null for any other object, and in a
   * module that is not open.
   */
  public static @Nullable SerializedLambda describe(Object function) {
    try {
      Method writeReplace = function.getClass().getDeclaredMethod("writeReplace");
      return writeReplace.trySetAccessible()
              && writeReplace.invoke(function) instanceof SerializedLambda lambda
          ? lambda
          : null;
    } catch (ReflectiveOperationException notALambda) {
      return null;
    }
  }
}
