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

/** One attempt at a map or reduce task: it leaves a receipt or a failure in the job's folder. */
final class Attempt {
  private static final long PULSE_SECONDS = 20;

  interface Work {
    StageResult run(Job job, TaskHost host) throws IOException, InterruptedException;
  }

  private final TaskInputOutputContext<?, ?, ?, ?> context;
  private final Configuration conf;
  private final JobPayload cargo;
  private final JobFolder folder;

  private Attempt(TaskInputOutputContext<?, ?, ?, ?> context, JobPayload cargo) {
    this.context = context;
    this.cargo = cargo;
    conf = context.getConfiguration();
    folder =
        new JobFolder(
            JobFolder.pathIn(conf), cargo.job().output().storages(), cargo.job().settings());
  }

  static void run(TaskInputOutputContext<?, ?, ?, ?> context, Work work) throws IOException {
    Configuration conf = context.getConfiguration();
    if (conf.getBoolean(LocalRunner.IN_CLIENT, false)) {
      LocalRunner.Tasks tasks = LocalRunner.tasksOf(conf);
      TaskHost host = tasks.begin();
      boolean done = false;
      try (host) {
        new Attempt(context, tasks.cargo()).run(work, host);
        done = true;
      } finally {
        if (!done) {
          tasks.stop(); // The local runner tries nothing again, so the job has failed.
        }
        tasks.end(host);
      }
    } else {
      Configurations.adopt(conf);
      Secrets.receive(context.getCredentials());
      Thread.currentThread().setContextClassLoader(Attempt.class.getClassLoader());
      JobPayload cargo = JobPayload.read(Files.readAllBytes(Path.of(JobPayload.LINK)));
      new Attempt(context, cargo).runInContainer(work);
    }
  }

  private void runInContainer(Work work) throws IOException {
    if (!folder.isWanted()) {
      throw new IOException(
          "The run that submitted this job is over: " + folder.cargo() + " is gone");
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
    try {
      cargo.opened().install(folder.storages());
      if (cargo.statics() != null) {
        cargo.statics().install();
      }
      folder.recordResult(id, work.run(folder.redirect(cargo.job(), id), host));
      ((ReceiptOutputFormat.Committer) context.getOutputCommitter()).finishedIn(folder);
    } catch (Exception | Error thrown) {
      Failure failure = Failure.of(cargo.job().name(), thrown);
      if (!host.isCancelled()) {
        folder.recordFailure(id, failure);
      }
      throw new IOException(failure.message(), thrown);
    }
  }
}
