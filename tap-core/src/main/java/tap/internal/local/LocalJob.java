package tap.internal.local;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import tap.internal.shuffle.PartitionBuffer;
import tap.internal.shuffle.Sorter;
import tap.internal.task.Job;
import tap.internal.task.MapTask;
import tap.internal.task.Progress;
import tap.internal.task.ReduceTask;
import tap.internal.task.StageResult;
import tap.internal.task.TaskHost;

/** One job on the embedded engine: all map tasks, then each partition sorted and reduced. */
final class LocalJob implements Closeable {
  private final Job job;
  private final TaskHost host;
  private final Supplier<Crew> crews;
  private final Progress progress;
  private final int partitions;
  private final long inputBytes;
  // Map output, by the first unit of its stretch.
  private final Map<Integer, PartitionBuffer> mapped = new ConcurrentSkipListMap<>();
  private StageResult result = StageResult.NONE;
  private long bytesRead;
  private int reduced;

  LocalJob(Job job, TaskHost host, Supplier<Crew> crews, Progress progress) {
    this.job = job;
    this.host = host;
    this.crews = crews;
    this.progress = progress;
    partitions = job.shuffle() == null ? 0 : job.shuffle().partitioner().partitions();
    inputBytes = job.inputBytes();
  }

  StageResult run() throws IOException, InterruptedException {
    Stretches stretches = new Stretches(job.units().size());
    crews.get().run(job.units().size(), () -> map(stretches));
    AtomicInteger next = new AtomicInteger();
    crews.get().run(partitions, () -> reduce(next));
    return result;
  }

  private void map(Stretches stretches) throws IOException {
    for (var stretch = stretches.take(); stretch != null; stretch = stretches.take()) {
      PartitionBuffer buffer = null;
      if (job.shuffle() != null) {
        int eighths = job.shuffle().grouping().combines() ? 2 : 7;
        buffer = new PartitionBuffer(partitions, host.budget().grant(eighths), host.scratch());
        mapped.put(stretch.first, buffer);
      }
      try (MapTask task = new MapTask(job, host, buffer)) {
        for (int number = stretch.first; number >= 0; number = stretch.next()) {
          Job.Unit unit = job.units().get(number);
          task.run(unit);
          advance(StageResult.NONE, unit.bytes(), 0);
        }
        advance(task.finish(), 0, 0);
      }
      if (buffer != null) {
        buffer.finish();
      }
    }
  }

  private void reduce(AtomicInteger next) throws IOException {
    for (int part = next.getAndIncrement(); part < partitions; part = next.getAndIncrement()) {
      try (Sorter sorter = new Sorter(host.budget().grant(7), host.scratch())) {
        for (PartitionBuffer buffer : mapped.values()) {
          buffer.drain(part, sorter);
        }
        advance(ReduceTask.run(job, host, part, sorter.sorted()), 0, 1);
      }
    }
  }

  private synchronized void advance(StageResult more, long bytes, int parts) {
    result = result.plus(more);
    bytesRead += bytes;
    reduced += parts;
    double read = inputBytes == 0 ? 1 : (double) bytesRead / inputBytes;
    double mapShare = job.shuffle() == null ? 1 : job.shuffle().grouping().combines() ? 0.9 : 0.5;
    progress.update(
        read * mapShare + (1 - mapShare) * reduced / Math.max(1, partitions), bytesRead);
  }

  @Override
  public void close() throws IOException {
    for (PartitionBuffer buffer : mapped.values()) {
      buffer.close();
    }
  }
}
