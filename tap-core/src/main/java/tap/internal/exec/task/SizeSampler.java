package tap.internal.exec.task;

import java.io.IOException;
import java.nio.file.Path;
import tap.internal.codec.ByteSink;
import tap.internal.codec.Codec;
import tap.internal.exec.Job;
import tap.internal.exec.shuffle.MemoryBudget;

/** Estimates how large the output of a map-only job is, by mapping one of its splits. */
public final class SizeSampler {
  private static final long MEMORY_BYTES = 64 << 20;

  private long bytes;

  private SizeSampler() {}

  /**
   * The estimate, in encoded bytes. It is {@link Long#MAX_VALUE} if it would be above {@code most},
   * if the split has no record, or if mapping it fails.
   */
  @SuppressWarnings("NullAway") // A record is null only where its type allows it.
  public static long estimate(Job job, long most, Path scratch) throws IOException {
    if (job.units().isEmpty()) {
      return 0;
    }
    Job.Slice slice = job.units().get(job.units().size() / 2).slices().get(0);
    double share = (double) Math.max(1, slice.split().bytes()) / Math.max(1, job.inputBytes());
    Codec<Object> codec = Codec.of(job.output().type().erased());
    ByteSink encoded = new ByteSink(256);
    SizeSampler sample = new SizeSampler();
    long heap = Runtime.getRuntime().maxMemory();
    try (TaskHost host =
        new TaskHost(new MemoryBudget(Math.min(MEMORY_BYTES, heap / 8), 1), scratch)) {
      TaskState task = new TaskState(job, host, true);
      Downstream measure =
          record -> {
            encoded.clear();
            codec.write(record, encoded);
            sample.bytes += encoded.size();
          };
      long allowed = (long) (most * share);
      try {
        MapTask.map(
            task,
            slice,
            measure,
            () -> sample.bytes > allowed || Thread.currentThread().isInterrupted(),
            done -> {});
      } catch (Exception leftToTheJob) {
        return Long.MAX_VALUE;
      } finally {
        task.closeResources();
      }
      return task.recordsIn == 0 || sample.bytes > allowed
          ? Long.MAX_VALUE
          : (long) (sample.bytes / share);
    }
  }
}
