package tap.internal.hadoop;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import tap.internal.exec.Job;
import tap.internal.remote.TaskSizes;

/** How many tasks a job gets, by Hadoop's settings. */
final class Sizing {
  private static final String MAP_BYTES = "mapreduce.input.fileinputformat.split.maxsize";

  private static final long BYTES_FOR_A_MAP = 128L << 20;
  private static final long BYTES_FOR_A_REDUCER = 512L << 20;
  private static final long LEAST_FOR_A_CORE = 4L << 20;

  private Sizing() {}

  /** The first unit of each map task, and then the number of units. There is always a task. */
  static List<Integer> mapBounds(Job job, Configuration conf) throws IOException {
    long most = Math.max(1, number(conf, MAP_BYTES, BYTES_FOR_A_MAP));
    return TaskSizes.mapBounds(job, Math.max(TaskSizes.maps(job, most), idleCores(job, conf)));
  }

  /** At most one for each partition. A number in the site's files knows nothing of the input. */
  static int reducers(Job job, Configuration conf) throws IOException {
    Job.Shuffle shuffle = job.shuffle();
    if (shuffle == null) {
      return 0;
    }
    long wanted =
        job.settings().containsKey(MRJobConfig.NUM_REDUCES)
                || job.settings().containsKey("mapred.reduce.tasks")
            ? number(conf, MRJobConfig.NUM_REDUCES, 1)
            : Math.max(TaskSizes.reducers(job, BYTES_FOR_A_REDUCER), idleCores(job, conf));
    return (int) Math.max(1, Math.min(wanted, shuffle.partitioner().partitions()));
  }

  private static long number(Configuration conf, String key, long otherwise) throws IOException {
    try {
      return conf.getLongBytes(key, otherwise);
    } catch (IllegalArgumentException e) {
      throw new IOException(key + " is \"" + conf.get(key) + "\". Give a whole number.", e);
    }
  }

  /** On the local runner a further task costs little, so there is one for each core. */
  private static long idleCores(Job job, Configuration conf) {
    return Configurations.usesLocalRunner(conf)
        ? Math.min(Runtime.getRuntime().availableProcessors(), job.inputBytes() / LEAST_FOR_A_CORE)
        : 0;
  }
}
