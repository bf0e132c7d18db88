package tap.internal.plan;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tap.Pipe;

/** The identity of a pipe, which survives being copied into a task together with user code. */
public record Handle(String token) implements Serializable {
  private static final String PROCESS = Long.toString(System.nanoTime(), 36);
  private static final AtomicLong NEXT = new AtomicLong();
  private static final Map<String, Integer> MADE_BY_INITIALIZER = new HashMap<>();

  /**
   * A new identity. A task's JVM runs static initializers again, so a pipe that one of them makes
   * is known by its class and its rank there, which are the same in every JVM.
   */
  public static Handle create() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getMethodName().equals("<clinit>")) {
        String owner = frame.getClassName();
        synchronized (MADE_BY_INITIALIZER) {
          int rank = MADE_BY_INITIALIZER.getOrDefault(owner, 0);
          MADE_BY_INITIALIZER.put(owner, rank + 1);
          return new Handle(owner + "#" + rank);
        }
      }
    }
    return new Handle(PROCESS + "#" + NEXT.getAndIncrement());
  }

  /** The identity of a pipe, or of a task's copy of one. */
  public static Handle of(Pipe<?> pipe) {
    return ((PipeReference) pipe).handle;
  }

  // Written out, since the generated ones would add 35 ms to every start.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Handle handle && token.equals(handle.token);
  }

  @Override
  public int hashCode() {
    return token.hashCode();
  }
}
