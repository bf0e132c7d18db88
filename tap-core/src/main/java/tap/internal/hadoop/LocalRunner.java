package tap.internal.hadoop;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import tap.internal.exec.Job;
import tap.internal.exec.StageWorkspace;
import tap.internal.exec.shuffle.MemoryBudget;
import tap.internal.exec.task.TaskHost;
import tap.internal.remote.InputRoutes;
import tap.internal.remote.JobFolder;
import tap.internal.remote.JobPayload;
import tap.internal.remote.OpenedFiles;
import tap.internal.storage.PathNames;

/** Hadoop's local job runner, whose tasks are threads of this process and share its heap. */
final class LocalRunner implements Runner {
  /** Names a job of this runner. An uber task also calls its framework "local". */
  static final String IN_CLIENT = "tap.job.in.client";

  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final int BUFFER_MEGABYTES =
      (int) Math.max(4, Math.min(1 << 20, Runtime.getRuntime().maxMemory() >> 22));
  private static final Map<String, Tasks> JOBS = new ConcurrentHashMap<>();

  // A quarter of the heap for Tap's tables, and a quarter for Hadoop's buffers.
  private final MemoryBudget budget = new MemoryBudget((long) BUFFER_MEGABYTES << 20, CORES);
  private final Semaphore buffers = new Semaphore(BUFFER_MEGABYTES, true);

  /** The running tasks of one job. Hadoop neither stops them nor waits for them. */
  static final class Tasks {
    private final byte[] payload;
    private final MemoryBudget budget;
    private final Path scratch;
    private final int megabytes;
    private final Set<TaskHost> running = new HashSet<>();
    private boolean stopped;

    private Tasks(byte[] payload, MemoryBudget budget, Path scratch, int megabytes) {
      this.payload = payload;
      this.budget = budget;
      this.scratch = scratch;
      this.megabytes = megabytes;
    }

    /** A task's own copy, as on a cluster. */
    JobPayload payload() throws IOException {
      return JobPayload.read(payload, scratch);
    }

    synchronized TaskHost begin() {
      if (stopped) {
        throw new CancellationException();
      }
      TaskHost host = new TaskHost(budget, scratch);
      running.add(host);
      return host;
    }

    synchronized void end(TaskHost host) {
      running.remove(host);
      notifyAll();
    }

    synchronized void stop() {
      stopped = true;
      running.forEach(TaskHost::cancel);
    }

    private synchronized void await() throws InterruptedException {
      while (!running.isEmpty()) {
        wait();
      }
    }
  }

  /** The tasks of a job that is still wanted. */
  static Tasks tasksOf(Configuration conf) {
    Tasks tasks = JOBS.get(conf.get(IN_CLIENT));
    if (tasks == null) {
      throw new CancellationException();
    }
    return tasks;
  }

  @Override
  public JobFolder newFolder(Job job, StageWorkspace workspace) throws IOException {
    return JobFolder.create(job, workspace.storages(), null);
  }

  @Override
  public void prepare(Job job, StageWorkspace workspace, JobFolder folder, JobConf conf)
      throws IOException, InterruptedException {
    conf.set(IN_CLIENT, PathNames.name(folder.path()));
    Configurations.prefer(conf, "mapreduce.local.map.tasks.maximum", CORES);
    Configurations.prefer(conf, "mapreduce.local.reduce.tasks.maximum", CORES);
    long wanted = Math.max(4, Math.min(100, job.inputBytes() >> 19));
    long each = Math.max(1, Math.min(wanted, BUFFER_MEGABYTES / CORES));
    Configurations.prefer(conf, MRJobConfig.IO_SORT_MB, each);
    Configurations.prefer(conf, MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES, each << 20);
    Configurations.prefer(conf, "fs.file.impl", QuickLocalFileSystem.class.getName());
    Configurations.prefer(conf, "fs.file.impl.disable.cache", true);
    String scratch = workspace.scratch().toAbsolutePath().toString();
    // The local runner loses its files under a name with a space, a comma or the like.
    if (scratch.matches("[\\w./-]+")) {
      Configurations.prefer(conf, MRConfig.LOCAL_DIR, scratch + "/tasks");
      Configurations.prefer(conf, "mapreduce.jobtracker.staging.root.dir", scratch + "/staging");
    }
    byte[] payload =
        new JobPayload(job, folder, new InputRoutes(), OpenedFiles.NONE, null).toBytes();
    int megabytes = (int) Math.min(BUFFER_MEGABYTES, each * CORES);
    buffers.acquire(megabytes);
    JOBS.put(
        PathNames.name(folder.path()), new Tasks(payload, budget, workspace.scratch(), megabytes));
  }

  @Override
  public long pollMillis(long elapsedMillis) {
    return Math.min(50, 5 + elapsedMillis / 100);
  }

  @Override
  public void release(JobFolder folder) throws InterruptedException {
    Tasks tasks = JOBS.remove(PathNames.name(folder.path()));
    if (tasks != null) {
      tasks.stop();
      tasks.await();
      buffers.release(tasks.megabytes);
    }
  }

  @Override
  public void close() {}
}
