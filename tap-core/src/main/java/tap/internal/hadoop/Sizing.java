package tap.internal.hadoop;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import tap.internal.exec.Job;

/** How many tasks a job gets. This decides only who does the work, never which parts it gives. */
final class Sizing {
  private static final String MAP_BYTES = "mapreduce.input.fileinputformat.split.maxsize";

  private static final long BYTES_FOR_A_MAP = 128L << 20;
  private static final long BYTES_FOR_A_REDUCER = 512L << 20;
  private static final int SHRINKING_BY_COMBINING = 4;
  private static final long LEAST_FOR_A_CORE = 4L << 20;
  // Opening a file costs about as much as reading this many bytes.
  private static final long OPENING_BYTES = 128L << 10;

  private Sizing() {}

  /** The first unit of each map task, and then the number of units. There is always a task. */
  static List<Integer> mapBounds(Job job, Configuration conf) throws IOException {
    List<Job.Unit> units = job.units();
    long total = units.stream().mapToLong(Sizing::weight).sum();
    long most = Math.max(1, number(conf, MAP_BYTES, BYTES_FOR_A_MAP));
    double each = (double) total / Math.max(tasks(total, most), idleCores(job, conf));
    List<Integer> bounds = new ArrayList<>(List.of(0));
    long packed = 0;
    for (int i = 0; i < units.size(); i++) {
      long weight = weight(units.get(i));
      if (packed > 0 && packed + weight / 2.0 > each) {
        bounds.add(i);
        packed = 0;
      }
      packed += weight;
    }
    bounds.add(units.size());
    return bounds;
  }

  private static long weight(Job.Unit unit) {
    return unit.bytes() + OPENING_BYTES * unit.slices().size();
  }

  /** At most one for each partition. A number in the site's files knows nothing of the input. */
  static int reducers(Job job, Configuration conf) throws IOException {
    Job.Shuffle shuffle = job.shuffle();
    if (shuffle == null) {
      return 0;
    }
    long each = BYTES_FOR_A_REDUCER * (shuffle.grouping().combines() ? SHRINKING_BY_COMBINING : 1);
    long wanted =
        job.settings().containsKey(MRJobConfig.NUM_REDUCES)
                || job.settings().containsKey("mapred.reduce.tasks")
            ? number(conf, MRJobConfig.NUM_REDUCES, 1)
            : Math.max(tasks(job.inputBytes(), each), idleCores(job, conf));
    return (int) Math.max(1, Math.min(wanted, shuffle.partitioner().partitions()));
  }

  private static long number(Configuration conf, String key, long otherwise) throws IOException {
    try {
      return conf.getLongBytes(key, otherwise);
    } catch (IllegalArgumentException e) {
      throw new IOException(key + " is \"" + conf.get(key) + "\". Give a whole number.", e);
    }
  }

  private static long tasks(long bytes, long each) {
    return Math.max(0, bytes - 1) / each + 1;
  }

  /** On the local runner a further task costs little, so there is one for each core. */
  private static long idleCores(Job job, Configuration conf) {
    return Configurations.usesLocalRunner(conf)
        ? Math.min(Runtime.getRuntime().availableProcessors(), job.inputBytes() / LEAST_FOR_A_CORE)
        : 0;
  }
}
