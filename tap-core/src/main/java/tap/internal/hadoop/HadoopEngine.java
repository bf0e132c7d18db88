package tap.internal.hadoop;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import tap.internal.exec.CallerIdentity;
import tap.internal.exec.Engine;
import tap.internal.exec.EngineProvider;
import tap.internal.exec.Job;
import tap.internal.exec.Progress;
import tap.internal.exec.StageResult;
import tap.internal.exec.StageWorkspace;

/** Runs each job as a MapReduce job, on a cluster or on Hadoop's local runner. */
final class HadoopEngine implements Engine {
  private final EngineProvider.Options options;
  private final Map<String, String> settings;
  private final Runner runner;

  HadoopEngine(EngineProvider.Options options) throws IOException {
    this.options = options;
    settings = options.settings();
    runner =
        Configurations.usesLocalRunner(Configurations.with(settings))
            ? new LocalRunner()
            : new ClusterRunner(options.mainClass(), settings);
  }

  /** Hadoop's client loses interrupts, so the job is driven by a thread that never gets one. */
  @Override
  public StageResult run(Job job, StageWorkspace workspace, Progress progress)
      throws IOException, InterruptedException {
    if (job.units().isEmpty() && job.shuffle() == null) {
      return StageResult.NONE;
    }
    JobConf conf = Configurations.forJob(settings);
    String name = (options.pipeline() + ": " + job.name()).replaceAll("\\p{Cntrl}", " ");
    Configurations.prefer(conf, MRJobConfig.JOB_NAME, name);
    Submission submission = new Submission(runner, job, workspace, conf, progress);
    FutureTask<StageResult> outcome = new FutureTask<>(submission::run);
    Thread driver = new Thread(CallerIdentity.keep(outcome), "tap-job-" + job.name());
    driver.setDaemon(true);
    driver.setContextClassLoader(options.programLoader());
    driver.start();
    try {
      return outcome.get();
    } catch (InterruptedException e) {
      submission.cancel();
      driver.join();
      throw e;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      if (e.getCause() instanceof Error failure) {
        throw failure;
      }
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    }
  }

  @Override
  public void close() throws IOException {
    runner.close();
  }
}
