package tap.internal.generics;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the type arguments of user classes. */
public final class TypeArguments {
  private TypeArguments() {}

  /** What {@code type} passes as a type argument of {@code base}; null if it leaves that open. */
  public static @Nullable Type argument(Class<?> type, Class<?> base, int index) {
    Map<Type, Type> bound = new HashMap<>();
    bind(type, bound);
    Type argument = base.getTypeParameters()[index];
    while (argument instanceof TypeVariable<?>) {
      argument = bound.get(argument);
    }
    return argument == null || argument.equals(Object.class) ? null : argument;
  }

  private static void bind(Type type, Map<Type, Type> bound) {
    Class<?> raw = raw(type);
    if (type instanceof ParameterizedType parameterized) {
      Type[] arguments = parameterized.getActualTypeArguments();
      for (int i = 0; i < arguments.length; i++) {
        bound.put(raw.getTypeParameters()[i], arguments[i]);
      }
    }
    Type parent = raw.getGenericSuperclass();
    if (parent != null) {
      bind(parent, bound);
    }
    for (Type implemented : raw.getGenericInterfaces()) {
      bind(implemented, bound);
    }
  }

  /** The class of a type's values, boxed. */
  public static Class<?> raw(Type type) {
    if (type instanceof Class<?> plain) {
      return plain.isPrimitive() ? MethodType.methodType(plain).wrap().returnType() : plain;
    } else if (type instanceof ParameterizedType parameterized) {
      return raw(parameterized.getRawType());
    } else if (type instanceof GenericArrayType array) {
      return Array.newInstance(raw(array.getGenericComponentType()), 0).getClass();
    }
    return Object.class;
  }

  /** Whether a type has no variable or wildcard anywhere. */
  public static boolean isConcrete(Type type) {
    if (type instanceof ParameterizedType parameterized) {
      for (Type argument : parameterized.getActualTypeArguments()) {
        if (!isConcrete(argument)) {
          return false;
        }
      }
      return true;
    }
    return type instanceof Class<?> plain
        && plain.getTypeParameters().length == 0
        && plain != Object.class;
  }

  /** The type's name without packages. */
  public static String name(Type type) {
    return type.getTypeName().replaceAll("[\\w.]*[.$]", "");
  }
}
