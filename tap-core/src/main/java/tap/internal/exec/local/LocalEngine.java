package tap.internal.exec.local;

import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.CallerIdentity;
import tap.internal.exec.Engine;
import tap.internal.exec.Job;
import tap.internal.exec.Keeping;
import tap.internal.exec.Progress;
import tap.internal.exec.StageResult;
import tap.internal.exec.StageWorkspace;
import tap.internal.exec.reuse.KeptStore;
import tap.internal.exec.shuffle.MemoryBudget;
import tap.internal.exec.task.TaskHost;

/** Runs jobs in this process. All jobs share one pool of threads and one memory budget. */
public final class LocalEngine implements Engine {
  private final int threads;
  private final MemoryBudget budget;
  private final ExecutorService pool;

  /** {@code memory} is in bytes; 0 takes it from the size of the heap. */
  public LocalEngine(int wantedThreads, long memory) {
    threads = MemoryBudget.bearableTasks(wantedThreads);
    budget = new MemoryBudget(memory, threads);
    AtomicInteger started = new AtomicInteger();
    pool =
        Executors.newFixedThreadPool(
            threads,
            work -> {
              Thread thread =
                  new Thread(CallerIdentity.keep(work), "tap-task-" + started.incrementAndGet());
              thread.setDaemon(true);
              return thread;
            });
  }

  @Override
  public StageResult run(Job job, StageWorkspace workspace, Progress progress)
      throws IOException, InterruptedException {
    Keeping keeping = workspace.keeping();
    StageResult result = null;
    if (keeping != null
        && job.reuse() != null
        && (KeptParts.suits(job, keeping.capBytes()) || KeptPartials.suits(job))) {
      result = runWithKeptWork(job, workspace, keeping, progress);
    }
    if (result != null) {
      return result;
    }
    try (LocalJob local = attempt(job, workspace, progress)) {
      return local.run();
    }
  }

  private LocalJob attempt(Job job, StageWorkspace workspace, Progress progress) {
    return new LocalJob(job, new TaskHost(budget, workspace.scratch()), pool, threads, progress);
  }

  private @Nullable StageResult runWithKeptWork(
      Job job, StageWorkspace workspace, Keeping keeping, Progress progress)
      throws IOException, InterruptedException {
    KeptStore store;
    try {
      store = new KeptStore(keeping, job, workspace.scratch());
    } catch (IOException cannotKeep) {
      return null;
    }
    try (store;
        LocalJob local = attempt(job, workspace, progress)) {
      return job.shuffle() == null
          ? new KeptParts(local, store).run()
          : new KeptPartials(local, store).run();
    }
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
