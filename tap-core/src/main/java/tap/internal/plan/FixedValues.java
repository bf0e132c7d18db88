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
import tap.Pipe;
import tap.type.RecordType;

/** Recognises objects that are sure to serialize, and whose serial form can never change. */
final class FixedValues {
  /** A larger graph, or a cycle, is simply serialized. */
  private static final int MOST_OBJECTS = 1_000;

  private FixedValues() {}

  static boolean includes(Object root) {
    return walk(root, Integer.MAX_VALUE);
  }

  /**
   * Whether an object is fixed, and nothing in it has a state of its own in each copy.
   *
   * @param exceptRoot whether the object itself may have transient fields
   */
  static boolean isShareable(Object root, boolean exceptRoot) {
    return walk(root, exceptRoot ? 1 : 0);
  }

  /** Only so many of the first objects may have transient fields. */
  private static boolean walk(Object root, int stateful) {
    List<@Nullable Object> objects = new ArrayList<>();
    objects.add(root);
    try {
      for (int i = 0; i < objects.size(); i++) {
        Object next = objects.get(i);
        if (i == MOST_OBJECTS || (next != null && !addParts(next, objects))) {
          return false;
        } else if (next != null && stateful <= 1 && differsInCopies(next, i >= stateful)) {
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
          || (object instanceof Number && type.getPackageName().equals("java.lang"))
          || type.getPackageName().equals("java.math")
          || type.getPackageName().equals("java.time");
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

  /** In Tap's own classes, a field that is transient and volatile is a cache for any thread. */
  private static boolean differsInCopies(Object object, boolean countsTransients) {
    Class<?> type = object.getClass();
    if (object instanceof Enum<?> || object instanceof RecordType<?> || object instanceof Pipe<?>) {
      return false;
    }
    for (; !type.isHidden() && type.getClassLoader() != null; type = type.getSuperclass()) {
      for (Field field : countsTransients ? type.getDeclaredFields() : new Field[0]) {
        int modifiers = field.getModifiers();
        if (Modifier.isTransient(modifiers) && !(isTaps(type) && Modifier.isVolatile(modifiers))) {
          return true;
        }
      }
      for (Method method : type.getDeclaredMethods()) {
        if (method.getName().equals("readObject") || method.getName().equals("readResolve")) {
          return true;
        }
      }
    }
    return false;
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
