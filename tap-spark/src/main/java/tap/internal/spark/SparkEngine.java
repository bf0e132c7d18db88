package tap.internal.spark;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.api.java.JavaSparkContext;
import tap.internal.exec.Engine;
import tap.internal.exec.EngineProvider;
import tap.internal.exec.Job;
import tap.internal.exec.Progress;
import tap.internal.exec.StageResult;
import tap.internal.exec.StageWorkspace;
import tap.internal.files.FilePosition;
import tap.internal.remote.InputRoutes;
import tap.internal.remote.JobFolder;
import tap.internal.remote.JobPayload;
import tap.internal.remote.OpenedFiles;
import tap.internal.remote.Secrets;
import tap.internal.remote.Statics;
import tap.internal.remote.TaskSizes;
import tap.internal.storage.LocalStorage;
import tap.internal.storage.PathNames;

/**
 * Runs each job as a Spark job of one stage, or of two around a shuffle. Spark places, retries and
 * speculates the tasks; executors read and write the files themselves.
 */
final class SparkEngine implements Engine {
  /** Names the setting for the input of one task. */
  static final String TASK_BYTES = "tap.spark.task.bytes";

  private static final long DEFAULT_TASK_BYTES = 128L << 20;
  private static final long LEAST_FOR_A_CORE = 1L << 20;

  /** Of one job's side inputs. Executors read the files beyond that where they are. */
  private static final long MOST_BROADCAST_BYTES = 64L << 20;

  private final EngineProvider.Options options;

  SparkEngine(EngineProvider.Options options) {
    this.options = options;
  }

  @Override
  public StageResult run(Job job, StageWorkspace workspace, Progress progress)
      throws IOException, InterruptedException {
    if (job.units().isEmpty() && job.shuffle() == null) {
      return StageResult.NONE;
    }
    ClassLoader callers = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(options.programLoader());
    try (JobFolder folder = JobFolder.create(job, workspace.storages(), null)) {
      SparkApplication application = SparkApplication.of(options);
      JavaSparkContext spark = application.spark;
      ProgramLoader.Jars jars = spark.isLocal() ? null : application.ship(options.mainClass());
      Shipment shipment = pack(job, workspace, folder, spark);
      String name = options.pipeline() + ": " + job.name();
      return folder.collect(job, new SparkJob(spark, name, job, shipment, jars).run(progress));
    } finally {
      Thread.currentThread().setContextClassLoader(callers);
    }
  }

  private Shipment pack(Job job, StageWorkspace workspace, JobFolder folder, JavaSparkContext spark)
      throws IOException {
    InputRoutes routes = new InputRoutes();
    for (FilePosition file : InputRoutes.filesOf(job)) {
      if (workspace.storages().isLocal(file.path())) {
        routes.mounted(file);
      }
    }
    Map<String, byte[]> files = sideInputs(job, routes);
    JobPayload payload =
        spark.isLocal()
            ? new JobPayload(job, folder, routes, OpenedFiles.NONE, null)
            : new JobPayload(
                job,
                folder,
                routes,
                OpenedFiles.of(workspace.files(), file -> upload(file, folder)),
                Statics.of(workspace.statics(), options.mainClass()));
    long each = taskBytes();
    long cores = Math.min(spark.defaultParallelism(), 1 + job.inputBytes() / LEAST_FOR_A_CORE);
    long maps = Math.min(ShuffleKey.MOST_MAP_TASKS, inWaves(TaskSizes.maps(job, each), cores));
    long reducers =
        job.shuffle() == null
            ? 0
            : Math.min(
                job.shuffle().partitioner().partitions(),
                inWaves(TaskSizes.reducers(job, each), cores));
    return new Shipment(
        payload.toBytes(), Secrets.of(job), files, TaskSizes.mapBounds(job, maps), (int) reducers);
  }

  /** So many tasks or a few more, so that no core idles during the last ones. */
  private static long inWaves(long tasks, long cores) {
    return (tasks + cores - 1) / cores * cores;
  }

  private long taskBytes() throws IOException {
    String given = options.settings().getOrDefault(TASK_BYTES, Long.toString(DEFAULT_TASK_BYTES));
    if (!given.matches("[1-9]\\d{0,14}")) {
      throw new IOException(TASK_BYTES + " is \"" + given + "\". Give a whole number above 0.");
    }
    return Long.parseLong(given);
  }

  private static Map<String, byte[]> sideInputs(Job job, InputRoutes routes) throws IOException {
    Map<String, byte[]> files = new HashMap<>();
    long room = MOST_BROADCAST_BYTES;
    for (FilePosition side : InputRoutes.filesOf(job.sides())) {
      if (side.file().size() <= room) {
        room -= side.file().size();
        String name = "side-" + files.size();
        try (InputStream in = side.open()) {
          files.put(name, in.readNBytes((int) side.file().size()));
        }
        routes.delivered(side.path(), name);
      }
    }
    return files;
  }

  private static String upload(String file, JobFolder folder) throws IOException {
    String copy = PathNames.child(folder.path(), "opened-" + UUID.randomUUID());
    JobFolder.copy(new LocalStorage(), file, folder.storages().of(copy).create(copy));
    return copy;
  }

  /** The application stays, for the runs that follow in this process. */
  @Override
  public void close() {}
}
