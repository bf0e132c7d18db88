package tap.internal.hadoop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.TaskType;
import tap.internal.exec.Job;
import tap.internal.exec.StageResult;
import tap.internal.exec.shuffle.MemoryBudget;
import tap.internal.exec.task.TaskHost;
import tap.internal.remote.JobFolder;
import tap.internal.remote.JobPayload;
import tap.internal.remote.RemoteFailure;

/** One attempt at a map or reduce task: it leaves a receipt or a failure in the job's folder. */
final class TaskAttempt {
  private static final long PULSE_SECONDS = 20;

  interface Work {
    StageResult run(Job job, TaskHost host) throws IOException, InterruptedException;
  }

  private final TaskInputOutputContext<?, ?, ?, ?> context;
  private final Configuration conf;
  private final JobPayload payload;
  private final JobFolder folder;

  private TaskAttempt(TaskInputOutputContext<?, ?, ?, ?> context, JobPayload payload) {
    this.context = context;
    this.payload = payload;
    conf = context.getConfiguration();
    folder = payload.folder();
  }

  static void run(TaskInputOutputContext<?, ?, ?, ?> context, Work work) throws IOException {
    Configuration conf = context.getConfiguration();
    if (conf.get(LocalRunner.IN_CLIENT) != null) {
      LocalRunner.Tasks tasks = LocalRunner.tasksOf(conf);
      TaskHost host = tasks.begin();
      boolean done = false;
      try (host) {
        new TaskAttempt(context, tasks.payload()).run(work, host);
        done = true;
      } finally {
        if (!done) {
          tasks.stop(); // The local runner tries nothing again, so the job has failed.
        }
        tasks.end(host);
      }
    } else {
      Configurations.adopt(conf);
      ClusterRunner.receiveSecrets(context.getCredentials());
      Thread.currentThread().setContextClassLoader(TaskAttempt.class.getClassLoader());
      JobPayload payload =
          JobPayload.read(Files.readAllBytes(Path.of(ClusterRunner.PAYLOAD)), Path.of(""));
      new TaskAttempt(context, payload).runInContainer(work);
    }
  }

  private void runInContainer(Work work) throws IOException {
    if (!folder.isWanted()) {
      throw new IOException(
          "The run that submitted this job is over: " + folder.path() + " is gone");
    }
    long sortBytes =
        context.getTaskAttemptID().getTaskType() == TaskType.MAP
            ? conf.getLong(MRJobConfig.IO_SORT_MB, 0) << 20
            : 0;
    long spare = Math.max(1 << 22, (Runtime.getRuntime().maxMemory() - sortBytes) / 2);
    Path scratch = Path.of("tap-spills-" + context.getTaskAttemptID()).toAbsolutePath();
    CountDownLatch ended = new CountDownLatch(1);
    try (TaskHost host = new TaskHost(new MemoryBudget(spare, 1), scratch)) {
      Thread pulse = new Thread(() -> pulse(host, ended), "tap-pulse");
      pulse.setDaemon(true);
      pulse.start();
      run(work, host);
    } finally {
      ended.countDown();
    }
  }

  /**
   * Hadoop does not see records that are read or combined, and would take a slow task for a dead
   * one. The task of a client that was killed stops once a later run has cleared its folder.
   */
  private void pulse(TaskHost host, CountDownLatch ended) {
    try {
      while (!ended.await(PULSE_SECONDS, TimeUnit.SECONDS)) {
        context.progress();
        try {
          if (!folder.isWanted()) {
            host.cancel();
          }
        } catch (IOException unreachable) {
          // If that lasts, the task fails when it writes.
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(Work work, TaskHost host) throws IOException {
    TaskAttemptID id = context.getTaskAttemptID();
    Receipts receipts = new Receipts(folder);
    try {
      payload.install();
      receipts.recordResult(id, work.run(folder.redirect(payload.job(), id.toString()), host));
      ((ReceiptOutputFormat.Committer) context.getOutputCommitter()).finishedIn(receipts);
    } catch (Exception | Error thrown) {
      RemoteFailure failure = RemoteFailure.of(payload.job().name(), thrown);
      if (!host.isCancelled()) {
        receipts.recordFailure(id, failure);
      }
      throw new IOException(failure.message(), thrown);
    }
  }
}
