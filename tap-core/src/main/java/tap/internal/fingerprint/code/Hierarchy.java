package tap.internal.fingerprint.code;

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
public final class Hierarchy {
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          try {
            return List.of(type.getDeclaredFields());
          } catch (LinkageError missingDependency) {
            return List.of();
          }
        }
      };

  private Hierarchy() {}

  /** The class, its superclasses in order, and then all their interfaces. */
  public static List<Class<?>> of(Class<?> type) {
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
  public static @Nullable Set<String> overridable(Class<?> type) {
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
  public static @Nullable Field field(Class<?> type, String name) {
    for (Class<?> each : of(type)) {
      for (Field field : fields(each)) {
        if (field.getName().equals(name)) {
          return field;
        }
      }
    }
    return null;
  }

  /** A class's own fields; none if the type of one is missing, as an optional dependency may be. */
  public static List<Field> fields(Class<?> type) {
    return FIELDS.get(type);
  }

  /**
   * The classes that a class's own stored fields and its superclass name, as type arguments too.
   */
  public static List<Class<?>> fieldClasses(Class<?> type) {
    List<Class<?>> classes = new ArrayList<>();
    try {
      for (Field field : fields(type)) {
        if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
            && !field.isSynthetic()) {
          collect(classes, field.getGenericType());
        }
      }
      if (type.getGenericSuperclass() instanceof ParameterizedType parent) {
        collect(classes, parent.getActualTypeArguments());
      }
    } catch (TypeNotPresentException | LinkageError missingDependency) {
      // No object of a missing class can be bound.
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
