package tap.internal.hadoop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tap.internal.exec.Job;
import tap.internal.exec.Progress;
import tap.internal.exec.StageResult;
import tap.internal.exec.StageWorkspace;
import tap.internal.remote.JobFolder;
import tap.internal.remote.RemoteFailure;
import tap.internal.remote.TaskSizes;

/** One MapReduce job, from its configuration to its parts in the outputs' folders. */
final class Submission {
  private static final Logger LOG = LoggerFactory.getLogger("tap");
  private static final int MOST_DIAGNOSTIC_LINES = 12;

  private final Runner runner;
  private final Job job;
  private final StageWorkspace workspace;
  private final JobConf conf;
  private final Progress progress;
  private final CountDownLatch cancelled = new CountDownLatch(1);

  Submission(Runner runner, Job job, StageWorkspace workspace, JobConf conf, Progress progress) {
    this.runner = runner;
    this.job = job;
    this.workspace = workspace;
    this.conf = conf;
    this.progress = progress;
  }

  /** Has the job killed. {@link #run} then throws. */
  void cancel() {
    cancelled.countDown();
  }

  StageResult run() throws IOException, InterruptedException, ClassNotFoundException {
    JobFolder folder = runner.newFolder(job, workspace);
    try (folder) {
      JobStatus status;
      int tasks;
      String diagnostics;
      try {
        runner.prepare(job, workspace, folder, conf);
        try (var submitted = configure()) {
          tasks =
              UnitInputFormat.plan(job, submitted.getConfiguration())
                  + submitted.getNumReduceTasks();
          status = runToItsEnd(submitted);
          diagnostics = status.getState() == JobStatus.State.FAILED ? diagnostics(submitted) : "";
        }
      } finally {
        runner.release(folder);
      }
      if (status.getState() == JobStatus.State.SUCCEEDED) {
        return new Receipts(folder).collect(job, tasks);
      }
      if (status.getState() == JobStatus.State.KILLED) {
        throw new IOException("someone killed " + address(status));
      }
      Optional<RemoteFailure> failure = new Receipts(folder).failure();
      if (failure.isPresent()) {
        throw failure.get().in(address(status));
      }
      throw new IOException(address(status) + " failed. " + diagnostics);
    }
  }

  private org.apache.hadoop.mapreduce.Job configure() throws IOException {
    conf.setClassLoader(Thread.currentThread().getContextClassLoader());
    conf.setBoolean(org.apache.hadoop.mapreduce.Job.USED_GENERIC_PARSER, true);
    // The folder's receipts do not outlive a change of application master.
    conf.setBoolean(MRJobConfig.MR_AM_JOB_RECOVERY_ENABLE, false);
    conf.setNumReduceTasks(Sizing.reducers(job, conf));
    var submitted = org.apache.hadoop.mapreduce.Job.getInstance(conf);
    submitted.setJar("file:" + emptyJar().toAbsolutePath());
    submitted.setInputFormatClass(UnitInputFormat.class);
    submitted.setMapperClass(UnitMapper.class);
    submitted.setOutputFormatClass(ReceiptOutputFormat.class);
    if (job.shuffle() != null) {
      submitted.setMapOutputKeyClass(BytesWritable.class);
      submitted.setMapOutputValueClass(BytesWritable.class);
      submitted.setPartitionerClass(ShuffleRecords.ToReducer.class);
      submitted.setReducerClass(PartitionReducer.class);
      submitted
          .getConfiguration()
          .setInt(ShuffleRecords.PARTITIONS, job.shuffle().partitioner().partitions());
    }
    return submitted;
  }

  /** Hadoop warns of a job without a jar, and would upload a real one again for each job. */
  private Path emptyJar() throws IOException {
    Path jar = Files.createDirectories(workspace.scratch()).resolve("job.jar");
    new JarOutputStream(Files.newOutputStream(jar), new Manifest()).close();
    return jar;
  }

  private JobStatus runToItsEnd(org.apache.hadoop.mapreduce.Job submitted)
      throws IOException, InterruptedException, ClassNotFoundException {
    pause(0);
    submitted.submit();
    long start = System.nanoTime();
    try {
      JobStatus status = submitted.getStatus();
      LOG.info("Phase {} is {}", job.name(), address(status));
      for (; !status.isJobComplete(); status = submitted.getStatus()) {
        TaskSizes.report(job, status.getMapProgress(), status.getReduceProgress(), progress);
        pause(runner.pollMillis(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start)));
      }
      return status;
    } catch (IOException | InterruptedException | RuntimeException stopped) {
      try {
        submitted.killJob();
      } catch (IOException | RuntimeException e) {
        LOG.warn("Could not kill {}: {}", submitted.getJobID(), e.toString());
      }
      throw stopped;
    }
  }

  private void pause(long millis) throws InterruptedException {
    if (cancelled.await(millis, TimeUnit.MILLISECONDS)) {
      throw new InterruptedException();
    }
  }

  private String address(JobStatus status) {
    return Configurations.usesLocalRunner(conf)
        ? status.getJobID() + " on Hadoop's local runner"
        : status.getJobID() + " at " + status.getTrackingUrl();
  }

  /** What Hadoop knows of a failure that no task could record, such as a killed container. */
  private String diagnostics(org.apache.hadoop.mapreduce.Job failed) throws InterruptedException {
    if (Configurations.usesLocalRunner(conf)) {
      return "Is the disk of "
          + conf.get(MRConfig.LOCAL_DIR)
          + " full, or the heap too small? Hadoop gives the cause only as a warning to the logger org.apache.hadoop.mapred.LocalJobRunner.";
    }
    String known = "";
    try {
      known = failed.getStatus().getFailureInfo();
      for (TaskCompletionEvent event : failed.getTaskCompletionEvents(0, Integer.MAX_VALUE)) {
        if (event.getStatus() == TaskCompletionEvent.Status.TIPFAILED) {
          known = String.join("\n", failed.getTaskDiagnostics(event.getTaskAttemptId()));
          break;
        }
      }
    } catch (IOException historyIsGone) {
      // The address is all there is to give.
    }
    return known.lines().limit(MOST_DIAGNOSTIC_LINES).collect(Collectors.joining("\n  "));
  }
}
