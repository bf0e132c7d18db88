package tap.internal.report;

import java.lang.reflect.Method;

/**
 * The four lines that Java 24 and later print, once in a JVM, when a library first uses {@code
 * sun.misc.Unsafe}. Protobuf, LZ4 and the clients of Cassandra and Hadoop all do.
 */
public final class UnsafeWarning {
  private static final int FIRST_JAVA_THAT_WARNS = 24;

  private UnsafeWarning() {}

  /**
   * Marks the warning as given. Java's own option for this is refused by Java 17 and cannot be put
   * in a jar's manifest. A JVM that was told to deny or to trace such uses still does.
   */
  public static void skip() {
    if (Runtime.version().feature() >= FIRST_JAVA_THAT_WARNS) {
      try {
        Method mark =
            Class.forName("sun.misc.Unsafe").getDeclaredMethod("trySetMemoryAccessWarned");
        mark.setAccessible(true);
        mark.invoke(null);
      } catch (ReflectiveOperationException laterJava) {
        // Java then prints its warning, which does no harm.
      }
    }
  }
}
