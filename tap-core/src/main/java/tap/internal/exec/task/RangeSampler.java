package tap.internal.exec.task;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import tap.internal.codec.ByteSink;
import tap.internal.exec.Job;
import tap.internal.exec.shuffle.MemoryBudget;
import tap.internal.exec.shuffle.Partitioner;

/** Finds the bounds of range partitions by mapping the first records of evenly spaced units. */
public final class RangeSampler {
  private static final int MAX_UNITS = 512;
  private static final int KEYS = 30_000;
  // A prefix of a key is as good a bound as the key.
  private static final int MAX_KEY_BYTES = 128;

  private RangeSampler() {}

  public static Partitioner ranges(Job job, int partitions, Path scratch) throws IOException {
    ShuffleCodec codec = new ShuffleCodec(Objects.requireNonNull(job.shuffle()).grouping());
    List<Job.Unit> units = job.units();
    int sampled = Math.min(MAX_UNITS, units.size());
    List<byte[]> keys = new ArrayList<>();
    ByteSink key = new ByteSink(64);
    try (TaskHost host = new TaskHost(new MemoryBudget(1 << 22, 1), scratch)) {
      TaskState task = new TaskState(job, host, true);
      for (int i = 0; i < sampled; i++) {
        Job.Slice slice = units.get((int) ((long) i * units.size() / sampled)).slices().get(0);
        int wanted = keys.size() + KEYS / sampled;
        Downstream keep =
            record -> {
              if (keys.size() < wanted) {
                key.clear();
                codec.writeGroupKey(record, key);
                keys.add(Arrays.copyOf(key.array(), Math.min(key.size(), MAX_KEY_BYTES)));
              }
            };
        try {
          MapTask.map(
              task,
              slice,
              keep,
              () -> keys.size() >= wanted || Thread.currentThread().isInterrupted(),
              bytes -> {});
        } catch (Exception e) {
          throw task.fail(job.name(), e);
        } finally {
          task.closeResources();
        }
      }
    }
    return Partitioner.Range.of(keys, partitions);
  }
}
