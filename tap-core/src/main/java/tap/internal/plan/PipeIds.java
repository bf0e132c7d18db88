package tap.internal.plan;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Gives each pipe an identity that survives being copied into a task together with user code. */
public final class PipeIds {
  private static final String PROCESS = Long.toString(System.nanoTime(), 36);
  private static final AtomicLong NEXT = new AtomicLong();
  private static final Map<String, Integer> MADE_BY_INITIALIZER = new HashMap<>();

  private PipeIds() {}

  /**
   * A new identity. A task's JVM runs static initializers again, so a pipe that one of them makes
   * is known by its class and its rank there, which are the same in every JVM.
   */
  public static String next() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getMethodName().equals("<clinit>")) {
        String owner = frame.getClassName();
        synchronized (MADE_BY_INITIALIZER) {
          int rank = MADE_BY_INITIALIZER.getOrDefault(owner, 0);
          MADE_BY_INITIALIZER.put(owner, rank + 1);
          return owner + "#" + rank;
        }
      }
    }
    return PROCESS + "#" + NEXT.getAndIncrement();
  }
}
