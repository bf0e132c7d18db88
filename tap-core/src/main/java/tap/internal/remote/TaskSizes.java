package tap.internal.remote;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import tap.internal.exec.Job;
import tap.internal.exec.Progress;

/** Deals a job's work to tasks. This decides only who does the work, never which parts it gives. */
public final class TaskSizes {
  private static final int SHRINKING_BY_COMBINING = 4;
  // Opening a file costs about as much as reading this many bytes.
  private static final long OPENING_BYTES = 128L << 10;

  private TaskSizes() {}

  /** How many map tasks it takes if each reads about so many bytes. */
  public static long maps(Job job, long bytesEach) {
    return tasks(weight(job), bytesEach);
  }

  /** How many reduce tasks it takes if each gets about so many bytes. */
  public static long reducers(Job job, long bytesEach) {
    boolean combines = Objects.requireNonNull(job.shuffle()).grouping().combines();
    return tasks(job.inputBytes(), bytesEach * (combines ? SHRINKING_BY_COMBINING : 1));
  }

  private static long tasks(long bytes, long each) {
    return Math.max(0, bytes - 1) / each + 1;
  }

  /**
   * The first unit of each of at most so many map tasks, and then the number of units. There is
   * always a task.
   */
  public static List<Integer> mapBounds(Job job, long tasks) {
    List<Job.Unit> units = job.units();
    double each = (double) weight(job) / tasks;
    List<Integer> bounds = new ArrayList<>(List.of(0));
    long dealt = 0;
    for (int i = 0; i < units.size(); i++) {
      long weight = weight(units.get(i));
      if (i > 0 && dealt + weight / 2.0 > each * bounds.size()) {
        bounds.add(i);
      }
      dealt += weight;
    }
    bounds.add(units.size());
    return bounds;
  }

  private static long weight(Job job) {
    return job.units().stream().mapToLong(TaskSizes::weight).sum();
  }

  private static long weight(Job.Unit unit) {
    return unit.bytes() + OPENING_BYTES * unit.slices().size();
  }

  /** A reducer takes a run of consecutive partitions. */
  public static int reducerOf(int partition, int partitions, int reducers) {
    return (int) ((long) partition * reducers / partitions);
  }

  /** Reports how far a job has come, from the shares of its map and reduce work that are done. */
  public static void report(Job job, double mapped, double reduced, Progress progress) {
    double mapShare = job.shuffle() == null ? 1 : job.shuffle().grouping().combines() ? 0.9 : 0.5;
    progress.update(
        mapped * mapShare + reduced * (1 - mapShare), (long) (mapped * job.inputBytes()));
  }
}
