package tap.type;

import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tap.internal.gen.Getters;

/** What a key function's serialized form says about it. */
final class Lambdas {
  private Lambdas() {}

  /** The type of a lambda's result class if that is concrete, else {@code any()}. */
  static RecordType<?> resultType(KeyFunction<?, ?> function) {
    SerializedLambda lambda = describe(function);
    if (lambda == null) {
      return RecordType.any();
    }
    ClassLoader loader = function.getClass().getClassLoader();
    Class<?> result =
        MethodType.fromMethodDescriptorString(lambda.getInstantiatedMethodType(), loader)
            .returnType();
    boolean concrete =
        result.isArray() || result.isEnum() || !Modifier.isAbstract(result.getModifiers());
    return concrete ? RecordType.of(result) : RecordType.any();
  }

  /** The field that a function gives, if it is a reference to a plain getter of the record. */
  static Optional<Field> fieldOf(KeyFunction<?, ?> function, RecordType<?> type) {
    SerializedLambda lambda = describe(function);
    if (lambda == null
        || !type.isPlainClass()
        || lambda.getImplMethodKind() != MethodHandleInfo.REF_invokeVirtual
        || lambda.getCapturedArgCount() > 0
        || !lambda.getImplClass().equals(type.javaClass().getName().replace('.', '/'))) {
      return Optional.empty();
    }
    return Getters.fieldOf(type.javaClass(), lambda.getImplMethodName()).flatMap(type::field);
  }

  private static @Nullable SerializedLambda describe(KeyFunction<?, ?> function) {
    try {
      Method writeReplace = function.getClass().getDeclaredMethod("writeReplace");
      writeReplace.setAccessible(true);
      return writeReplace.invoke(function) instanceof SerializedLambda lambda ? lambda : null;
    } catch (ReflectiveOperationException notALambda) {
      return null;
    }
  }
}
