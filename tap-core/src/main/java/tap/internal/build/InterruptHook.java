package tap.internal.build;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns Ctrl-C into an interrupt of the running thread, and holds the JVM while it cleans up. */
final class InterruptHook extends Thread {
  private static final Duration CLEANING = Duration.ofSeconds(5);

  private final Thread runner = Thread.currentThread();
  private final CountDownLatch cleaned = new CountDownLatch(1);
  private final Duration patience;

  private InterruptHook(Duration patience) {
    super("tap-interrupt");
    this.patience = patience;
  }

  /** Installs a hook for the calling thread, whose tasks may take {@code patience} to stop. */
  static InterruptHook install(Duration patience) {
    InterruptHook hook = new InterruptHook(patience);
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      // The run was started by a shutdown hook, so there is no Ctrl-C left to catch.
    }
    return hook;
  }

  @Override
  public void run() {
    runner.interrupt();
    try {
      // If time runs out the JVM halts, which is a crash like any other.
      boolean unused = cleaned.await(patience.plus(CLEANING).toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  void remove() {
    cleaned.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(this);
    } catch (IllegalStateException shuttingDown) {
      // The hook is running, and has just been told to return.
    }
  }
}
