package tap.internal.task;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import tap.format.FormatException;
import tap.type.TypeException;

/**
 * A task failed. The message says in which phase, at what input and why; the cause is as thrown.
 */
public final class TaskFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** {@code where} is like "at a.txt, line 3" or "in the group with key 7", or empty. */
  TaskFailure(String phase, String where, Throwable cause) {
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
      return cause + ". Keep less in memory in the phase's own code, or give the JVM more (-Xmx)";
    }
    boolean plain =
        cause instanceof FormatException
            || cause instanceof TypeException
            || cause instanceof Misuse;
    return plain ? String.valueOf(cause.getMessage()) : cause.toString();
  }

  /**
   * The cause's stack from the user's innermost frame to the outermost, without Tap's frames. Empty
   * if no user code was running.
   */
  public List<StackTraceElement> userFrames() {
    List<StackTraceElement> frames = new ArrayList<>();
    for (StackTraceElement frame : Objects.requireNonNull(getCause()).getStackTrace()) {
      String name = frame.getClassName();
      if (name.equals(MapTask.class.getName()) || name.equals(ReduceTask.class.getName())) {
        break;
      }
      // A generic method is called through a bridge of the same name, which adds nothing.
      StackTraceElement inner = frames.isEmpty() ? null : frames.get(frames.size() - 1);
      boolean bridge =
          inner != null
              && inner.getClassName().equals(name)
              && inner.getMethodName().equals(frame.getMethodName());
      if (!bridge && !isOwn(name) && !name.startsWith("java.") && !name.startsWith("jdk.")) {
        frames.add(frame);
      }
    }
    return frames;
  }

  private static boolean isOwn(String name) {
    return name.matches(
        "tap\\.((internal|type|formats?)\\..*|(Base(Mapper|Reducer)|UserContext|OperatorRecipe"
            + "|AggregateSpec)(\\$.*)?)");
  }
}
