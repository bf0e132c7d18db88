package tap.s3;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs requests side by side, since each spends most of its time waiting. */
final class Transfers {
  private static final int AT_ONCE = 16;

  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "tap-s3");
            thread.setDaemon(true);
            return thread;
          });

  interface Action {
    void run(int index) throws IOException;
  }

  private Transfers() {}

  static <R> Future<R> start(Callable<R> work) {
    return THREADS.submit(work);
  }

  /**
   * Runs an action for each index below a count. After a failure no more are started, and those
   * under way are waited for, so that none changes anything once this has thrown.
   */
  static void forEach(int count, Action action) throws IOException {
    AtomicInteger next = new AtomicInteger();
    List<Future<Boolean>> workers = new ArrayList<>();
    for (int worker = 0; worker < Math.min(count, AT_ONCE); worker++) {
      workers.add(
          start(
              () -> {
                try {
                  for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
                    action.run(i);
                  }
                  return true;
                } finally {
                  next.set(count);
                }
              }));
    }
    IOException failure = null;
    for (Future<Boolean> worker : workers) {
      try {
        await(worker);
      } catch (IOException e) {
        next.set(count);
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  static <R> R await(Future<R> work) throws IOException {
    try {
      return work.get();
    } catch (InterruptedException e) {
      work.cancel(true);
      throw Requests.interruption();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    }
  }
}
