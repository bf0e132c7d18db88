package tap.internal.type;

import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.gen.Getters;
import tap.type.BoundKey;
import tap.type.Field;
import tap.type.Key;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.TypeException;

/**
 * The classes that a serializable lambda or method reference takes and gives, as the compiler
 * inferred them. They are {@code Object} for any other function, and where erasure hides them.
 */
public final class FunctionTypes {
  private FunctionTypes() {}

  /** The class of the parameter at a position, from 0. */
  public static Class<?> parameter(Object function, int position) {
    MethodType signature = signature(function);
    return signature == null ? Object.class : signature.parameterType(position);
  }

  /** The class of the result. */
  public static Class<?> result(Object function) {
    MethodType signature = signature(function);
    return signature == null ? Object.class : signature.returnType();
  }

  /**
   * Checks that a parameter can take records of a type.
   *
   * @throws TypeException if it never can
   */
  public static void requireTakes(Object function, int position, RecordType<?> records) {
    Class<?> taken = parameter(function, position);
    Class<?> held = MethodType.methodType(records.javaClass()).wrap().returnType();
    // A generated class is a GenericRecord too, but generic records are never read as one.
    boolean generic = records.kind() == Kind.RECORD && held.isInterface();
    boolean narrows =
        held.isAssignableFrom(taken)
            && (!generic || taken.getPackageName().equals(held.getPackageName()));
    if (!taken.isAssignableFrom(held) && !narrows) {
      String fix =
          held == Row.class || generic
              ? "To read files as that class, make their pipe with Pipe.of(%s.class).at(path)"
                  .formatted(taken.getSimpleName())
              : "Make the two agree";
      throw new TypeException(
          "the function takes %s, but the records are %s. %s"
              .formatted(taken.getSimpleName(), records, fix));
    }
  }

  /**
   * Binds a key, and checks that its functions can take the records.
   *
   * @throws TypeException if they cannot, or if {@link Key#bind} does
   */
  public static <T, K> BoundKey<T, K> bind(Key<T, K> key, RecordType<T> records) {
    BoundKey<T, K> bound = key.bind(records);
    for (Object function : bound.functions()) {
      requireTakes(function, 0, records);
    }
    return bound;
  }

  /** The field that a function gives, if it is a reference to a plain getter of the record. */
  public static Optional<Field> fieldOf(Object function, RecordType<?> type) {
    SerializedLambda lambda = Lambdas.describe(function);
    if (lambda == null
        || !type.isPlainClass()
        || lambda.getImplMethodKind() != MethodHandleInfo.REF_invokeVirtual
        || lambda.getCapturedArgCount() > 0
        || !lambda.getImplClass().equals(type.javaClass().getName().replace('.', '/'))) {
      return Optional.empty();
    }
    return Getters.fieldOf(type.javaClass(), lambda.getImplMethodName()).flatMap(type::field);
  }

  private static @Nullable MethodType signature(Object function) {
    SerializedLambda lambda = Lambdas.describe(function);
    return lambda == null
        ? null
        : MethodType.fromMethodDescriptorString(
            lambda.getInstantiatedMethodType(), function.getClass().getClassLoader());
  }
}
