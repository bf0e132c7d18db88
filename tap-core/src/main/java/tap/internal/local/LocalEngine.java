package tap.internal.local;

import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import tap.internal.shuffle.MemoryBudget;
import tap.internal.task.Engine;
import tap.internal.task.Job;
import tap.internal.task.Progress;
import tap.internal.task.StageResult;
import tap.internal.task.TaskHost;
import tap.internal.task.Workspace;

/** Runs jobs in this process. All jobs share one pool of threads and one memory budget. */
public final class LocalEngine implements Engine {
  private final int threads;
  private final MemoryBudget budget;
  private final ExecutorService pool;

  /** {@code memory} is in bytes; 0 takes it from the size of the heap. */
  public LocalEngine(int threads, long memory) {
    this.threads = threads;
    budget = new MemoryBudget(memory, threads);
    AtomicInteger started = new AtomicInteger();
    pool =
        Executors.newFixedThreadPool(
            threads,
            work -> {
              Thread thread = new Thread(work, "tap-task-" + started.incrementAndGet());
              thread.setDaemon(true);
              return thread;
            });
  }

  @Override
  public StageResult run(Job job, Workspace workspace, Progress progress)
      throws IOException, InterruptedException {
    try (TaskHost host = new TaskHost(budget, workspace.scratch());
        LocalJob local = new LocalJob(job, host, () -> new Crew(pool, threads, host), progress)) {
      return local.run();
    }
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
