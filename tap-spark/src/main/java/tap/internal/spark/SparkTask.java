package tap.internal.spark;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import tap.internal.exec.Job;
import tap.internal.exec.StageResult;
import tap.internal.exec.shuffle.FramePage;
import tap.internal.exec.shuffle.Sorter;
import tap.internal.exec.task.MapTask;
import tap.internal.exec.task.ReduceTask;
import tap.internal.remote.JobPayload;
import tap.internal.remote.Receipt;
import tap.internal.remote.RemoteFailure;
import tap.internal.remote.Serial;
import tap.internal.remote.TaskSizes;

/**
 * One attempt at a map or reduce task. The last stage of a job gives the driver {@link Receipt}s.
 *
 * <p>A map task sends its receipt through the shuffle with its records, so its counters and further
 * outputs count exactly when its records do. A reducer keys its results by a hash of the receipts
 * that it got, which shows the driver whether all reducers saw the same attempts.
 */
public final class SparkTask
    implements Function2<
        Integer, Iterator<Tuple2<Long, byte[]>>, Optional<Iterator<Tuple2<Long, byte[]>>>> {
  private static final long serialVersionUID = 1;

  private final Broadcast<byte[]> shipment;
  private final boolean reduces;
  private final String attempt = Long.toString(TaskContext.get().taskAttemptId());

  /** Carries a task's failure through Spark to the driver. */
  static final class Failed extends IOException {
    private static final long serialVersionUID = 1;

    final RemoteFailure failure;

    Failed(RemoteFailure failure) {
      super(failure.message());
      this.failure = failure;
    }
  }

  /** For {@link TaskEntry}, which may belong to another class loader. */
  public SparkTask(Broadcast<byte[]> shipment, boolean reduces) {
    this.shipment = shipment;
    this.reduces = reduces;
  }

  /** Gives nothing, and reads no input, if the task needs a new class loader. */
  @Override
  public Optional<Iterator<Tuple2<Long, byte[]>>> call(
      Integer index, Iterator<Tuple2<Long, byte[]>> input) throws IOException {
    ExecutorJob shared = ExecutorJob.enter(shipment);
    whenDone(shared::leave);
    Thread.currentThread().setContextClassLoader(shared.loader);
    JobPayload payload = shared.payload;
    try {
      if (!shared.install()) {
        return Optional.empty();
      }
      Job job = payload.folder().redirect(payload.job(), attempt);
      return Optional.of(reduces ? reduce(shared, job, index, input) : map(shared, job, index));
    } catch (Exception | Error thrown) {
      // Spark knows of a kill or a failed fetch by itself, and then ignores this.
      throw new Failed(RemoteFailure.of(payload.job().name(), thrown));
    }
  }

  private static void whenDone(Closeable cleanup) {
    TaskCompletionListener listener =
        context -> {
          try {
            cleanup.close();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    TaskContext.get().addTaskCompletionListener(listener);
  }

  private static void stopIfKilled() {
    if (TaskContext.get().isInterrupted()) {
      throw new TaskKilledException();
    }
  }

  private byte[] receipt(ExecutorJob shared, StageResult result) throws IOException {
    return Serial.bytes(shared.payload.folder().receipt(attempt, result));
  }

  private Iterator<Tuple2<Long, byte[]>> map(ExecutorJob shared, Job job, int index)
      throws IOException {
    if (job.shuffle() == null) {
      return List.of(new Tuple2<>(0L, mapInto(null, shared, job, index))).iterator();
    }
    int partitions = job.shuffle().partitioner().partitions();
    MapOutput output = new MapOutput(index, partitions, shared.host);
    whenDone(output);
    byte[] receipt = mapInto(output, shared, job, index);
    List<Tuple2<Long, byte[]>> receipts = new ArrayList<>();
    for (int partition = 0; partition < partitions; partition++) {
      if (TaskSizes.reducerOf(partition, partitions, shared.reducers) == receipts.size()) {
        // The first reducer passes the receipt on. The others need only tell attempts apart.
        byte[] sent = partition == 0 ? receipt : new byte[0];
        receipts.add(new Tuple2<>(ShuffleKey.ofReceipt(partition, index), stamped(sent)));
      }
    }
    return Stream.concat(receipts.stream(), output.pages()).iterator();
  }

  /** Puts this attempt's number in front. */
  private static byte[] stamped(byte[] bytes) {
    return ByteBuffer.allocate(Long.BYTES + bytes.length)
        .putLong(TaskContext.get().taskAttemptId())
        .put(bytes)
        .array();
  }

  private byte[] mapInto(@Nullable MapOutput output, ExecutorJob shared, Job job, int index)
      throws IOException {
    try (MapTask task = new MapTask(job, shared.host, output)) {
      for (int unit = shared.mapBounds.get(index); unit < shared.mapBounds.get(index + 1); unit++) {
        stopIfKilled();
        task.run(job.units().get(unit), bytes -> stopIfKilled());
      }
      return receipt(shared, task.finish());
    }
  }

  private Iterator<Tuple2<Long, byte[]>> reduce(
      ExecutorJob shared, Job job, int index, Iterator<Tuple2<Long, byte[]>> input)
      throws IOException {
    int partitions = Objects.requireNonNull(job.shuffle()).partitioner().partitions();
    List<byte[]> receipts = new ArrayList<>();
    long attemptsSeen = 0;
    StageResult total = StageResult.NONE;
    Tuple2<Long, byte[]> next = input.hasNext() ? input.next() : null;
    try (Sorter sorter = new Sorter(shared.host.budget().grant(7), shared.host.scratch())) {
      for (int partition = 0; partition < partitions; partition++) {
        if (TaskSizes.reducerOf(partition, partitions, shared.reducers) != index) {
          continue;
        }
        while (next != null && ShuffleKey.partition(next._1()) == partition) {
          byte[] bytes = next._2();
          if (ShuffleKey.isPage(next._1())) {
            sorter.addAll(FramePage.cursor(bytes, bytes.length));
          } else {
            attemptsSeen = attemptsSeen * 0x9E3779B97F4A7C15L + ByteBuffer.wrap(bytes).getLong();
            if (partition == 0) {
              receipts.add(Arrays.copyOfRange(bytes, Long.BYTES, bytes.length));
            }
          }
          next = input.hasNext() ? input.next() : null;
        }
        stopIfKilled();
        total = total.plus(ReduceTask.run(job, shared.host, partition, sorter.sorted()));
        sorter.clear();
      }
    }
    receipts.add(receipt(shared, total));
    Long key = attemptsSeen;
    return receipts.stream().map(receipt -> new Tuple2<>(key, receipt)).iterator();
  }
}
