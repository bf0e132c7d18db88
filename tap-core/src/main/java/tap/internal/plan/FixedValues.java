package tap.internal.plan;

import java.io.Externalizable;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.RecordType;

/** Recognises objects that are sure to serialize, and whose serial form can never change. */
final class FixedValues {
  /** A larger graph, or a cycle, is simply serialized. */
  private static final int MOST_OBJECTS = 1_000;

  private FixedValues() {}

  static boolean includes(Object root) {
    List<@Nullable Object> objects = new ArrayList<>();
    objects.add(root);
    try {
      for (int i = 0; i < objects.size(); i++) {
        Object next = objects.get(i);
        if (i == MOST_OBJECTS || (next != null && !addParts(next, objects))) {
          return false;
        }
      }
      return true;
    } catch (IllegalAccessException | LinkageError closed) {
      return false;
    }
  }

  /** Adds what an object holds; false if the object itself is not fixed. */
  private static boolean addParts(Object object, List<@Nullable Object> parts)
      throws IllegalAccessException {
    Class<?> type = object.getClass();
    if (!(object instanceof Serializable) || object instanceof Externalizable || type.isArray()) {
      return false;
    } else if (object instanceof Enum<?> || object instanceof RecordType<?>) {
      return true;
    } else if (type.getName().startsWith("java.util.ImmutableCollections$")) {
      parts.addAll(object instanceof Collection<?> members ? members : List.of());
      return object instanceof Collection<?>;
    } else if (type.getClassLoader() == null && !type.isHidden()) {
      return object instanceof String
          || object instanceof Class<?>
          || object instanceof Boolean
          || object instanceof Character
          || (object instanceof Number && type.getPackageName().equals("java.lang"));
    }
    for (; type != Object.class && type != Record.class; type = type.getSuperclass()) {
      if (!Serializable.class.isAssignableFrom(type) || (!type.isHidden() && writesItself(type))) {
        return false;
      }
      for (Field field : type.getDeclaredFields()) {
        int modifiers = field.getModifiers();
        if (!Modifier.isStatic(modifiers) && !Modifier.isTransient(modifiers)) {
          if (!Modifier.isFinal(modifiers) || !field.trySetAccessible()) {
            return false;
          }
          Object part = field.get(object);
          if (!isTaps(type) || !(part instanceof int[] || part instanceof ArrayList<?>)) {
            parts.add(part);
          } else if (part instanceof ArrayList<?> members) {
            parts.addAll(members);
          }
        }
      }
    }
    return true;
  }

  /** Keys and relations build lists and arrays of their own, and never change them. */
  private static boolean isTaps(Class<?> type) {
    return type.getName().startsWith("tap.type.")
        || type.getName().startsWith("tap.internal.type.")
        || type.getName().startsWith("tap.relational.");
  }

  private static boolean writesItself(Class<?> type) {
    for (Method method : type.getDeclaredMethods()) {
      if (method.getName().equals("writeObject") || method.getName().equals("writeReplace")) {
        return true;
      }
    }
    return false;
  }
}
