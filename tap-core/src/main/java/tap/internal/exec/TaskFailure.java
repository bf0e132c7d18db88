package tap.internal.exec;

import tap.TapException;
import tap.format.FormatException;
import tap.type.TypeException;

/**
 * A task failed. The message says in which phase, at what input and why; the cause is as thrown.
 */
public final class TaskFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** {@code where} is like "at a.txt, line 3" or "in the group with key 7", or empty. */
  public TaskFailure(String phase, String where, Throwable cause) {
    this(
        "phase " + phase + " failed" + (where.isEmpty() ? "" : " " + where) + ": " + why(cause),
        cause);
  }

  /** For an engine that brings a failure back from another process. */
  public TaskFailure(String message, Throwable cause) {
    super(message, cause, true, false);
  }

  private static String why(Throwable cause) {
    if (cause instanceof OutOfMemoryError) {
      return cause
          + ". Give the JVM more (-Xmx): it must hold several copies of the largest record for each"
          + " thread (--threads), and all that the phase's own code keeps";
    }
    boolean plain =
        cause instanceof FormatException
            || cause instanceof TypeException
            || cause instanceof TapException
            || cause instanceof Misuse;
    return plain ? String.valueOf(cause.getMessage()) : cause.toString();
  }
}
