package tap.internal.build;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.CallerIdentity;

/** The thread on which one stage is run, or published, or both. */
final class Worker extends Thread {
  private final StageBuild build;
  private final boolean publishes;
  private final Queue<Worker> ended;
  private final Runnable asCaller = CallerIdentity.keep(this::work);
  private volatile @Nullable PhaseResult result;

  Worker(StageBuild build, boolean publishes, Queue<Worker> ended) {
    super("tap-phase-" + build.node().stage.name());
    this.build = build;
    this.publishes = publishes;
    this.ended = ended;
    setDaemon(true);
  }

  @Override
  public void run() {
    asCaller.run();
  }

  private void work() {
    long start = System.nanoTime();
    Throwable failure = null;
    try {
      build.prepare();
      if (publishes) {
        build.publish();
      }
    } catch (UncheckedIOException e) {
      failure = e.getCause();
    } catch (Throwable e) {
      failure = e;
    }
    try {
      result = build.result(Duration.ofNanos(System.nanoTime() - start), failure);
    } finally {
      ended.add(this);
    }
  }

  boolean publishes() {
    return publishes;
  }

  StageBuild build() {
    return build;
  }

  /** Returns the result of a worker that has ended. */
  PhaseResult result() {
    return Objects.requireNonNull(result);
  }

  /** Asks the stage to stop. One that is being published is left to finish. */
  void cancel() {
    build.cancel(this);
  }

  /** Waits for the thread, and cleans up for it if its user code does not stop in time. */
  boolean awaitStop(long deadline) {
    boolean interrupted = Thread.interrupted();
    while (isAlive() && (build.isPublishing() || System.nanoTime() - deadline < 0)) {
      try {
        TimeUnit.MILLISECONDS.timedJoin(this, 20);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    boolean stopped = !isAlive();
    if (!stopped) {
      build.abandon();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return stopped;
  }
}
