package tap.internal.remote;

import java.io.IOException;
import java.io.Serializable;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.TaskFailure;

/**
 * A task's failure on its way to the client.
 *
 * @param thrown the exception itself; null if it is not serializable
 * @param likeness stands for the exception where that cannot be read back
 */
public record RemoteFailure(String message, byte @Nullable [] thrown, Likeness likeness)
    implements Serializable {
  private static final int MOST_CAUSES = 16;

  /** An exception's text and stack, without its class. */
  public static final class Likeness extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Likeness(Throwable original, int depth) {
      super(
          original.toString(),
          original.getCause() == null || depth == MOST_CAUSES
              ? null
              : new Likeness(original.getCause(), depth + 1));
      setStackTrace(original.getStackTrace());
    }
  }

  /** Keeps a task's failure, without the stack frames from the calling class down. */
  public static RemoteFailure of(String phase, Throwable failure) {
    String caller = new Throwable().getStackTrace()[1].getClassName();
    boolean worded = failure instanceof TaskFailure;
    Throwable cause = worded ? Objects.requireNonNull(failure.getCause()) : failure;
    Throwable each = cause;
    for (int depth = 0; each != null && depth < MOST_CAUSES; depth++, each = each.getCause()) {
      each.setStackTrace(
          Stream.of(each.getStackTrace())
              .takeWhile(frame -> !frame.getClassName().equals(caller))
              .toArray(StackTraceElement[]::new));
    }
    byte[] thrown;
    try {
      thrown = Serial.bytes(cause);
    } catch (IOException | RuntimeException notSerializable) {
      thrown = null;
    }
    String why = failure instanceof IOException ? failure.getMessage() : failure.toString();
    return new RemoteFailure(
        worded ? String.valueOf(failure.getMessage()) : "phase " + phase + " failed: " + why,
        thrown,
        new Likeness(cause, 0));
  }

  /** The failure to throw on the client, with a line that says where the job can be seen. */
  public TaskFailure in(String job) {
    Throwable cause;
    try {
      cause = thrown == null ? likeness : (Throwable) Serial.read(thrown);
    } catch (IOException | RuntimeException unreadable) {
      cause = likeness;
    }
    return new TaskFailure(message + "\n  in " + job, cause);
  }
}
