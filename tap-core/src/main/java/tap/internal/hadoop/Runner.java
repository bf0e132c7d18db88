package tap.internal.hadoop;

import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;
import tap.internal.exec.Job;
import tap.internal.exec.StageWorkspace;
import tap.internal.remote.JobFolder;

/** What differs between a cluster and Hadoop's local runner. */
interface Runner extends Closeable {
  /** Makes a folder for a new job that its tasks can reach. */
  JobFolder newFolder(Job job, StageWorkspace workspace) throws IOException;

  /** Sets all that the job's tasks need to start. */
  void prepare(Job job, StageWorkspace workspace, JobFolder folder, JobConf conf)
      throws IOException, InterruptedException;

  /** How long to wait between two looks at a job that has run for so long. */
  long pollMillis(long elapsedMillis);

  /** Called once the job has ended or been killed. Returns when its tasks have stopped. */
  void release(JobFolder folder) throws IOException, InterruptedException;
}
