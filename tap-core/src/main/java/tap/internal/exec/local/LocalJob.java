package tap.internal.exec.local;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import tap.internal.exec.Job;
import tap.internal.exec.Progress;
import tap.internal.exec.StageResult;
import tap.internal.exec.shuffle.PartitionBuffer;
import tap.internal.exec.shuffle.Sorter;
import tap.internal.exec.task.MapTask;
import tap.internal.exec.task.ReduceTask;
import tap.internal.exec.task.TaskHost;

/**
 * One attempt at a job on the embedded engine: map tasks, then each partition sorted and reduced.
 */
final class LocalJob implements Closeable {
  interface Action<T> {
    void run(T item) throws IOException;
  }

  final Job job;
  final TaskHost host;
  private final Executor pool;
  private final int threads;
  private final Progress progress;
  private final int partitions;
  private final long inputBytes;
  private final Map<Integer, PartitionBuffer> mapped = new ConcurrentSkipListMap<>();
  private StageResult result = StageResult.NONE;
  private long bytesRead;
  private int reduced;

  LocalJob(Job job, TaskHost host, Executor pool, int threads, Progress progress) {
    this.job = job;
    this.host = host;
    this.pool = pool;
    this.threads = threads;
    this.progress = progress;
    partitions = job.shuffle() == null ? 0 : job.shuffle().partitioner().partitions();
    inputBytes = job.inputBytes();
  }

  /** Runs the whole job, keeping nothing. */
  StageResult run() throws IOException, InterruptedException {
    forEachStretch(job.units().size(), this::map);
    reduce();
    return result;
  }

  WorkerGroup crew() {
    return new WorkerGroup(pool, threads, host);
  }

  /** Runs an action in parallel on each number below {@code count}. */
  void forEach(int count, Action<Integer> action) throws IOException, InterruptedException {
    AtomicInteger next = new AtomicInteger();
    WorkerGroup.Work work =
        () -> {
          for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
            action.run(i);
          }
        };
    crew().run(count, work);
  }

  /** Runs an action in parallel on stretches that together hold each number below {@code count}. */
  void forEachStretch(int count, Action<Stretches.Stretch> action)
      throws IOException, InterruptedException {
    Stretches stretches = new Stretches(count);
    WorkerGroup.Work work =
        () -> {
          for (var stretch = stretches.take(); stretch != null; stretch = stretches.take()) {
            action.run(stretch);
          }
        };
    crew().run(count, work);
  }

  /** A buffer for the reducers, who take buffers in the order of their ranks. */
  PartitionBuffer newBuffer(int rank) {
    int eighths = Objects.requireNonNull(job.shuffle()).grouping().combines() ? 2 : 7;
    var buffer = new PartitionBuffer(partitions, host.budget().grant(eighths), host.scratch());
    mapped.put(rank, buffer);
    return buffer;
  }

  private void map(Stretches.Stretch stretch) throws IOException {
    PartitionBuffer buffer = job.shuffle() == null ? null : newBuffer(stretch.first);
    try (MapTask task = new MapTask(job, host, buffer)) {
      for (int number = stretch.first; number >= 0; number = stretch.next()) {
        task.run(job.units().get(number), this::read);
      }
      count(task.finish());
    }
    if (buffer != null) {
      buffer.finish();
    }
  }

  void reduce() throws IOException, InterruptedException {
    AtomicInteger next = new AtomicInteger();
    WorkerGroup.Work work =
        () -> {
          try (Sorter sorter = new Sorter(host.budget().grant(7), host.scratch())) {
            for (int i = next.getAndIncrement(); i < partitions; i = next.getAndIncrement()) {
              for (PartitionBuffer buffer : mapped.values()) {
                buffer.drain(i, sorter);
              }
              count(ReduceTask.run(job, host, i, sorter.sorted()));
              advance(0, 1);
              sorter.clear();
            }
          }
        };
    crew().run(partitions, work);
  }

  synchronized void count(StageResult more) {
    result = result.plus(more);
  }

  /** Notes input that is done with. */
  void read(long bytes) {
    advance(bytes, 0);
  }

  private synchronized void advance(long bytes, int parts) {
    bytesRead += bytes;
    reduced += parts;
    double read = inputBytes == 0 ? 1 : (double) bytesRead / inputBytes;
    double mapShare = job.shuffle() == null ? 1 : job.shuffle().grouping().combines() ? 0.9 : 0.5;
    progress.update(
        read * mapShare + (1 - mapShare) * reduced / Math.max(1, partitions), bytesRead);
  }

  /** The counts of a job that read only these splits, and reused the work of the others. */
  synchronized StageResult result(List<Job.Slice> read) {
    int filesRead = files(read);
    int all = files(job.units().stream().flatMap(unit -> unit.slices().stream()).toList());
    return result.withFiles(filesRead, all - filesRead);
  }

  private static int files(List<Job.Slice> slices) {
    return (int) slices.stream().map(Job.Slice::file).distinct().count();
  }

  @Override
  public void close() throws IOException {
    try (host) {
      for (PartitionBuffer buffer : mapped.values()) {
        buffer.close();
      }
    }
  }
}
