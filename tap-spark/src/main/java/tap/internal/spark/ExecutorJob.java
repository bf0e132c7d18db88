package tap.internal.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.SparkEnv;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import tap.format.Secret;
import tap.internal.exec.shuffle.MemoryBudget;
import tap.internal.exec.task.TaskHost;
import tap.internal.remote.JobPayload;
import tap.internal.remote.Serial;
import tap.internal.storage.LocalStorage;

/** One job in one executor. Its tasks share this, and with it their indexes of side inputs. */
final class ExecutorJob {
  /** An executor is not told of a job's end, so a job that has no task for so long is closed. */
  private static final long IDLE_SECONDS = 5;

  private static final Map<Long, ExecutorJob> OPEN = new HashMap<>();
  private static final AtomicBoolean ANY_INSTALLED = new AtomicBoolean();
  private static @Nullable MemoryBudget budget;

  final JobPayload payload;
  final List<Integer> mapBounds;
  final int reducers;
  final TaskHost host;
  final ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final long id;
  private int users;
  private long uses;
  private boolean installed;

  private ExecutorJob(long id, Shipment shipment) throws IOException {
    this.id = id;
    mapBounds = shipment.mapBounds();
    reducers = shipment.reducers();
    host = new TaskHost(budget(), newFolder());
    for (Map.Entry<String, byte[]> file : shipment.files().entrySet()) {
      Files.write(host.scratch().resolve(file.getKey()), file.getValue());
    }
    shipment.secrets().forEach(Secret::of);
    payload = JobPayload.read(shipment.payload(), host.scratch());
  }

  /** One for all jobs of the process. Spark counts on 60% of the heap for itself. */
  private static MemoryBudget budget() {
    if (budget == null) {
      int cores =
          SparkEnv.get()
              .conf()
              .getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors());
      budget = new MemoryBudget(Runtime.getRuntime().maxMemory() / 4, cores);
    }
    return budget;
  }

  /** A private folder among Spark's local ones, which go when the application ends. */
  static Path newFolder() throws IOException {
    return Files.createTempDirectory(Path.of(Utils.getLocalDir(SparkEnv.get().conf())), "tap-");
  }

  /** The job of a broadcast {@link Shipment}. The caller must {@link #leave} it. */
  static ExecutorJob enter(Broadcast<byte[]> shipment) throws IOException {
    synchronized (OPEN) {
      ExecutorJob job = OPEN.get(shipment.id());
      if (job == null) {
        for (ExecutorJob other : List.copyOf(OPEN.values())) {
          other.closeIfIdle(other.uses);
        }
        job = new ExecutorJob(shipment.id(), (Shipment) Serial.read(shipment.value()));
        OPEN.put(job.id, job);
      }
      job.users++;
      job.uses++;
      return job;
    }
  }

  /**
   * Makes the process ready for the job, unless an earlier task has. Gives false if that fails
   * where other jobs have run, since they may have left something in a static field for good.
   */
  synchronized boolean install() throws IOException, ReflectiveOperationException {
    if (!installed) {
      payload.folder().checkReachable();
      try {
        payload.install();
      } catch (IOException refused) {
        if (ANY_INSTALLED.get()) {
          return false;
        }
        throw refused;
      }
      ANY_INSTALLED.set(true);
      installed = true;
    }
    return true;
  }

  void leave() {
    synchronized (OPEN) {
      users--;
      OPEN.notifyAll();
      long usesSoFar = uses;
      CompletableFuture.delayedExecutor(IDLE_SECONDS, TimeUnit.SECONDS)
          .execute(() -> closeIfIdle(usesSoFar));
    }
  }

  /** For a driver that has entered the job itself: stops its tasks, waits for them and leaves. */
  void end() throws InterruptedException {
    host.cancel();
    synchronized (OPEN) {
      users--;
      while (users > 0) {
        OPEN.wait();
      }
      closeIfIdle(uses);
    }
  }

  private void closeIfIdle(long usesSoFar) {
    synchronized (OPEN) {
      if (users == 0 && uses == usesSoFar && OPEN.remove(id, this)) {
        try {
          host.close();
          new LocalStorage().delete(host.scratch().toString());
        } catch (IOException e) {
          LoggerFactory.getLogger("tap")
              .warn("Could not remove {}: {}", host.scratch(), e.toString());
        }
      }
    }
  }
}
