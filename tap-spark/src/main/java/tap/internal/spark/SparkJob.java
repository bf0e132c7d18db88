package tap.internal.spark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.spark.SparkJobInfo;
import org.apache.spark.SparkStageInfo;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import tap.internal.exec.Job;
import tap.internal.exec.Progress;
import tap.internal.remote.Receipt;
import tap.internal.remote.Serial;
import tap.internal.remote.TaskSizes;

/** One job on the driver, from its broadcast to the receipts of the attempts that count. */
final class SparkJob {
  private static final long POLL_MILLIS = 250;
  private static final int MOST_REDUCE_ROUNDS = 4;

  private final JavaSparkContext spark;
  private final String name;
  private final Job job;
  private final Shipment shipment;
  private final ProgramLoader.@Nullable Jars jars;

  /** {@code jars} is null if the tasks run in this process. */
  SparkJob(
      JavaSparkContext spark,
      String name,
      Job job,
      Shipment shipment,
      ProgramLoader.@Nullable Jars jars) {
    this.spark = spark;
    this.name = name;
    this.job = job;
    this.shipment = shipment;
    this.jars = jars;
  }

  List<Receipt> run(Progress progress) throws IOException, InterruptedException {
    Broadcast<byte[]> broadcast = spark.broadcast(Serial.bytes(shipment));
    ExecutorJob here = jars == null ? ExecutorJob.enter(broadcast) : null;
    try {
      spark.setJobGroup(name, name, true);
      spark.setCallSite(job.name());
      return receipts(stages(broadcast), progress);
    } finally {
      spark.clearJobGroup();
      spark.clearCallSite();
      if (here != null) {
        here.end();
      }
      if (!spark.sc().isStopped()) {
        broadcast.destroy(false);
      }
    }
  }

  private JavaPairRDD<Long, byte[]> stages(Broadcast<byte[]> broadcast) {
    JavaPairRDD<Long, byte[]> slots =
        spark.parallelizePairs(List.of(), shipment.mapBounds().size() - 1);
    JavaPairRDD<Long, byte[]> mapped = through(slots, new TaskEntry(broadcast, false, jars));
    if (job.shuffle() == null) {
      return mapped;
    }
    var dealer =
        new ShuffleKey.ToReducer(job.shuffle().partitioner().partitions(), shipment.reducers());
    return through(
        mapped.repartitionAndSortWithinPartitions(dealer), new TaskEntry(broadcast, true, jars));
  }

  private static JavaPairRDD<Long, byte[]> through(
      JavaPairRDD<Long, byte[]> input, TaskEntry task) {
    return JavaPairRDD.fromJavaRDD(input.mapPartitionsWithIndex(task, false));
  }

  /**
   * When an executor is lost, Spark runs its map tasks again but keeps the reducers that had ended.
   * A mapper that draws random keys would then lose some rows and double others, so the reducers
   * run again until all have read the same attempts.
   */
  private List<Receipt> receipts(JavaPairRDD<Long, byte[]> last, Progress progress)
      throws IOException, InterruptedException {
    for (int round = 0; round < MOST_REDUCE_ROUNDS; round++) {
      List<Tuple2<Long, byte[]>> results = await(last.collectAsync(), progress);
      if (results.stream().map(Tuple2::_1).distinct().count() == 1) {
        List<Receipt> receipts = new ArrayList<>();
        for (Tuple2<Long, byte[]> result : results) {
          receipts.add((Receipt) Serial.read(result._2()));
        }
        return receipts;
      }
    }
    throw new IOException(address() + " kept losing executors. See its log for the cause.");
  }

  private <T> T await(JavaFutureAction<T> action, Progress progress)
      throws IOException, InterruptedException {
    try {
      while (true) {
        try {
          return action.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException stillRunning) {
          report(action, progress);
        }
      }
    } catch (ExecutionException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof SparkTask.Failed failed) {
          throw failed.failure.in(address());
        }
      }
      String why = String.valueOf(e.getCause()).lines().findFirst().orElse("");
      throw new IOException(address() + " failed. " + why, e.getCause());
    } finally {
      if (!action.isDone()) {
        action.cancel(true);
      }
    }
  }

  private void report(JavaFutureAction<?> action, Progress progress) {
    double[] done = new double[2];
    for (int id : action.jobIds()) {
      SparkJobInfo running = spark.statusTracker().getJobInfo(id);
      int[] stages =
          running == null ? new int[0] : IntStream.of(running.stageIds()).sorted().toArray();
      for (int i = 0; i < Math.min(stages.length, done.length); i++) {
        SparkStageInfo stage = spark.statusTracker().getStageInfo(stages[i]);
        done[i] =
            stage == null
                ? 0
                : Math.min(1, (double) stage.numCompletedTasks() / Math.max(1, stage.numTasks()));
      }
    }
    TaskSizes.report(job, done[0], done[1], progress);
  }

  private String address() {
    return "the Spark application " + spark.sc().applicationId();
  }
}
