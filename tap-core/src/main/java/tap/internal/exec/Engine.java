package tap.internal.exec;

import java.io.IOException;

/** Runs jobs. Several threads may each run a job at once. */
public interface Engine extends AutoCloseable {
  /**
   * Runs a map task over every unit of the job, in runs of consecutive units, and then a reduce
   * task for every partition. Records with equal keys must reach the reducer in the order of their
   * units. Returns, or throws, only when no task can write any more.
   *
   * @throws TaskFailure if a task failed
   * @throws InterruptedException if the calling thread was interrupted, which cancels the job
   */
  StageResult run(Job job, StageWorkspace workspace, Progress progress)
      throws IOException, InterruptedException;

  @Override
  void close() throws IOException;
}
