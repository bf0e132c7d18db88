package tap.internal.exec.local;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.task.TaskHost;

/**
 * The workers of one pass of a job, in the shared pool. The first failure, or an interrupt, stops
 * them all.
 */
final class WorkerGroup {
  interface Work {
    void run() throws IOException;
  }

  private final Executor pool;
  private final int threads;
  private final TaskHost host;
  private final Set<Thread> running = new HashSet<>();
  private boolean workRanOut;
  private @Nullable Throwable failure;

  WorkerGroup(Executor pool, int threads, TaskHost host) {
    this.pool = pool;
    this.threads = threads;
    this.host = host;
  }

  /**
   * Runs {@code work} on up to {@code most} threads, and waits until none is running. The work must
   * return only when nothing is left to take, since workers that have not started by then never do.
   */
  synchronized void run(int most, Work work) throws IOException, InterruptedException {
    workRanOut = most == 0;
    for (int i = 0; i < Math.min(most, threads); i++) {
      pool.execute(() -> serve(work));
    }
    InterruptedException interrupted = null;
    while (!running.isEmpty() || !(workRanOut || host.isCancelled())) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = e;
        stop();
      }
    }
    if (interrupted != null) {
      throw interrupted;
    } else if (failure instanceof IOException e) {
      throw e;
    } else if (failure instanceof RuntimeException e) {
      throw e;
    } else if (failure instanceof Error e) {
      throw e;
    }
  }

  private void serve(Work work) {
    synchronized (this) {
      if (workRanOut || host.isCancelled()) {
        return;
      }
      running.add(Thread.currentThread());
    }
    Throwable thrown = null;
    try {
      work.run();
    } catch (IOException | RuntimeException | Error e) {
      thrown = e;
    }
    synchronized (this) {
      running.remove(Thread.currentThread());
      workRanOut = true;
      if (thrown != null && !host.isCancelled()) {
        failure = thrown;
        stop();
      }
      notifyAll();
    }
  }

  private void stop() {
    host.cancel();
    running.forEach(Thread::interrupt);
  }
}
