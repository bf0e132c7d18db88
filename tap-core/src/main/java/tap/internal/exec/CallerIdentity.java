package tap.internal.exec;

import java.security.PrivilegedAction;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/**
 * Passes a thread's {@link Subject} on to the threads that it starts, which Java itself does only
 * up to version 21. Hadoop takes its user from there, as in {@code user.doAs(tap::run)}.
 */
public final class CallerIdentity {
  private static final int LAST_JAVA_THAT_INHERITS = 21;

  private CallerIdentity() {}

  /** Returns work that runs, on whatever thread, as the user who calls this method. */
  public static Runnable keep(Runnable work) {
    Subject caller = Runtime.version().feature() > LAST_JAVA_THAT_INHERITS ? current() : null;
    if (caller == null) {
      return work;
    }
    PrivilegedAction<@Nullable Void> action =
        () -> {
          work.run();
          return null;
        };
    return () -> Subject.doAs(caller, action);
  }

  /** Java 17, for which Tap is compiled, does not have this method. */
  private static @Nullable Subject current() {
    try {
      return (Subject) Subject.class.getMethod("current").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot call Subject.current", e);
    }
  }
}
