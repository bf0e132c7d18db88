package tap.internal.plan;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import tap.internal.codec.gen.ClassLayout;

/**
 * Gives a task its copy of {@linkplain FixedValues fixed} code without serializing it. That saves
 * the time in which the JVM would spin a second class for every lambda.
 */
final class Copies {
  private Copies() {}

  /**
   * Whether {@link #of} gives what serializing would, as all that the object holds can be shared.
   */
  static boolean canCopy(Object root) {
    return FixedValues.isShareable(root, !isMadeWhole(root.getClass()));
  }

  /** A lambda or record is made in one step, so it can only be shared. */
  private static boolean isMadeWhole(Class<?> type) {
    return type.isHidden() || type.isRecord() || type.isEnum() || type.getClassLoader() == null;
  }

  /** An object with the same fields, but for transient ones, which are null or zero. */
  @SuppressWarnings("unchecked")
  static <T> T of(T root) {
    if (isMadeWhole(root.getClass())) {
      return root;
    }
    try {
      Object copy = ClassLayout.allocate(root.getClass());
      for (Class<?> type = root.getClass(); type != Object.class; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
            field.setAccessible(true);
            field.set(copy, field.get(root));
          }
        }
      }
      return (T) copy;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
