package tap.internal.exec.task;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import tap.format.Pushdown;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.internal.exec.Job;
import tap.internal.exec.SplitFact;
import tap.internal.exec.StageResult;
import tap.internal.exec.shuffle.RecordCursor;
import tap.internal.exec.shuffle.RecordSink;
import tap.internal.plan.Grouping;

/**
 * Maps consecutive units of a job on one thread. Each split gets new copies of the mappers, so rows
 * never depend on how units were dealt to tasks; the combining table lasts for all of them.
 */
public final class MapTask implements AutoCloseable {
  private final Job job;
  private final TaskState task;
  private final @Nullable Collector collector;

  /** {@code sink} gets the shuffle's records, and is null for a map-only job. */
  public MapTask(Job job, TaskHost host, @Nullable RecordSink sink) {
    this(job, host, sink, false);
  }

  /** A task whose output only {@link #merge} reads, so that it may be left less combined. */
  public static MapTask partial(Job job, TaskHost host, RecordSink sink) {
    return new MapTask(job, host, sink, true);
  }

  private MapTask(Job job, TaskHost host, @Nullable RecordSink sink, boolean partial) {
    this.job = job;
    task = new TaskState(job, host, false);
    try {
      collector =
          job.shuffle() == null
              ? null
              : collector(job.shuffle(), Objects.requireNonNull(sink), partial);
    } catch (IOException | RuntimeException e) {
      throw task.fail(job.name(), e);
    }
  }

  private Collector collector(Job.Shuffle shuffle, RecordSink sink, boolean partial)
      throws IOException {
    Grouping grouping = shuffle.grouping();
    if (grouping.aggregation() != null) {
      return new AggregatingCollector(task, shuffle, sink);
    }
    return grouping.combiner() != null
        ? new CombiningCollector(task, shuffle, sink, partial)
        : new Collector(shuffle, sink);
  }

  /**
   * Maps one unit, and closes the parts that it wrote. {@code done} is given its bytes, bit by bit.
   */
  public void run(Job.Unit unit, LongConsumer done) {
    task.beginPart(unit.part());
    try {
      Downstream end = collector != null ? collector : task.openPart(job.output(), unit.part());
      for (Job.Slice slice : unit.slices()) {
        ReadMeter meter = new ReadMeter(slice.split().bytes(), done);
        map(task, slice, end, () -> false, meter);
        meter.finish();
      }
    } catch (Exception | Error e) {
      throw task.fail(job.name(), e);
    } finally {
      task.closeResources();
    }
  }

  /** Maps a split into {@code end}, until there is {@code enough}. */
  static void map(
      TaskState task,
      Job.Slice slice,
      Downstream end,
      BooleanSupplier enough,
      LongConsumer progress)
      throws Exception {
    Job.Branch branch = task.job.branches().get(slice.branch());
    String path = slice.split().path();
    task.inputPath = path;
    task.splitId = SplitFact.ID.of(slice);
    task.splitIndex = slice.index();
    task.where = () -> "at the start of " + path;
    boolean rejecting = branch.maxRejects() >= 0;
    Chain chain = new Chain(task, null, branch.chain(), rejecting ? record -> {} : end);
    List<Pushdown.KeyFilter> keyFilters = new ArrayList<>();
    if (branch.filters() >= 0) {
      chain.offerKeyFilters(branch.filters(), keyFilters::add);
    }
    chain.open();
    Pushdown pushdown = branch.pushdown();
    for (Pushdown.KeyFilter filter : keyFilters) {
      pushdown = pushdown.with(filter);
    }
    ReadContext reading =
        rejecting
            ? new Rejecting(task, end, branch.maxRejects())
            : new SplitReading(task, branch.skipsBadRecords(), pushdown, progress);
    RecordReader<?> reader = task.hold(slice.split().open(reading));
    task.where = () -> "at " + path + ", " + reader.position();
    Downstream head = chain.head();
    long count = 0;
    for (; !enough.getAsBoolean() && reader.next(); count++) {
      head.write(reader.record());
      task.check();
    }
    task.recordsIn += count;
    task.where = () -> "at the end of " + path;
    task.release(reader);
    chain.close();
    task.check();
  }

  /** Combines what earlier tasks of a combining job sent, in place of mapping their input again. */
  public void merge(RecordCursor partials) {
    try {
      while (partials.next()) {
        table().merge(partials);
      }
    } catch (IOException | RuntimeException | Error e) {
      throw task.fail(job.name(), e);
    }
    task.check();
  }

  /** How many records the mappers of a combining job have written. */
  public long recordsCollected() {
    return table().collected();
  }

  /** How many of them are left after combining. */
  public long recordsLeft() {
    return table().left();
  }

  private TableCollector table() {
    return (TableCollector) Objects.requireNonNull(collector);
  }

  /** What user code has asked about its splits. */
  public Set<SplitFact> factsRead() {
    return task.factsRead;
  }

  /** Sends the records still held back, and gives the task's counts. */
  public StageResult finish() {
    task.where = () -> "";
    try {
      if (collector != null) {
        collector.finish();
      }
    } catch (IOException | RuntimeException | Error e) {
      throw task.fail(job.name(), e);
    } finally {
      task.closeResources();
    }
    return task.result(Map.of());
  }

  @Override
  public void close() {
    if (collector != null) {
      collector.close();
    }
  }
}
