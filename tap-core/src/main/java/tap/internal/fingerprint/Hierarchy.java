package tap.internal.fingerprint;

import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Questions about a class's supertypes and fields that reflection answers. */
final class Hierarchy {
  private Hierarchy() {}

  /** The class, its superclasses in order, and then all their interfaces. */
  static List<Class<?>> of(Class<?> type) {
    List<Class<?>> all = new ArrayList<>();
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      all.add(each);
    }
    for (int i = 0; i < all.size(); i++) {
      for (Class<?> each : all.get(i).getInterfaces()) {
        if (!all.contains(each)) {
          all.add(each);
        }
      }
    }
    return all;
  }

  /** The names of the methods that a subclass can override; null if they cannot be listed. */
  static @Nullable Set<String> overridable(Class<?> type) {
    Set<String> names = new HashSet<>();
    try {
      for (Method method : type.getDeclaredMethods()) {
        if ((method.getModifiers() & (Modifier.STATIC | Modifier.PRIVATE | Modifier.FINAL)) == 0) {
          names.add(method.getName());
        }
      }
      return names;
    } catch (LinkageError missingDependency) {
      return null;
    }
  }

  /** The field that a name means in a class, inherited or not. */
  static @Nullable Field field(Class<?> type, String name) {
    for (Class<?> each : of(type)) {
      for (Field field : each.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          return field;
        }
      }
    }
    return null;
  }

  /** The classes named by the types of a class's own stored fields, type arguments included. */
  static List<Class<?>> fieldClasses(Class<?> type) {
    List<Class<?>> classes = new ArrayList<>();
    for (Field field : type.getDeclaredFields()) {
      if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
          && !field.isSynthetic()) {
        collect(classes, field.getGenericType());
      }
    }
    return classes;
  }

  private static void collect(List<Class<?>> classes, Type... types) {
    for (Type type : types) {
      if (type instanceof Class<?> plain) {
        classes.add(plain);
      } else if (type instanceof ParameterizedType generic) {
        collect(classes, generic.getRawType());
        collect(classes, generic.getActualTypeArguments());
      } else if (type instanceof GenericArrayType array) {
        collect(classes, array.getGenericComponentType());
      } else if (type instanceof WildcardType wildcard) {
        collect(classes, wildcard.getUpperBounds());
      }
    }
  }
}
