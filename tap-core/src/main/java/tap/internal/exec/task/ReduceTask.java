package tap.internal.exec.task;

import java.io.IOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import tap.internal.codec.ByteSource;
import tap.internal.exec.Job;
import tap.internal.exec.Misuse;
import tap.internal.exec.StageResult;
import tap.internal.exec.shuffle.RecordCursor;
import tap.internal.plan.Aggregator;
import tap.internal.plan.Grouping;

/** Turns one partition's sorted records into one part of the job's output. */
public final class ReduceTask {
  private static final Object[] NO_FIELDS = {};

  private final TaskState task;
  private final Job.Shuffle shuffle;
  private final Grouping grouping;
  private final ShuffleCodec codec;
  private final Groups groups;
  private long groupNumber;

  private ReduceTask(TaskState task, Job.Shuffle shuffle, RecordCursor sorted) throws IOException {
    this.task = task;
    this.shuffle = shuffle;
    grouping = shuffle.grouping();
    codec = new ShuffleCodec(grouping);
    groups = new Groups(sorted, codec, grouping);
  }

  /** Reduces a partition, which may be empty, and closes the parts that it wrote. */
  public static StageResult run(Job job, TaskHost host, int partition, RecordCursor sorted) {
    Job.Shuffle shuffle = Objects.requireNonNull(job.shuffle());
    host.spareSlots.clear();
    TaskState task = new TaskState(job, host, false);
    task.splitId = "partition " + partition;
    task.splitIndex = partition;
    task.beginPart(job.units().size() + partition);
    try {
      ReduceTask reduce = new ReduceTask(task, shuffle, sorted);
      reduce.writeTo(task.openPart(job.output(), partition));
      task.closeResources(); // Writers may count as they close.
      return task.result(reduce.groups.heaviest());
    } catch (Exception | Error e) {
      throw task.fail(shuffle.scope().phase(), e);
    } finally {
      task.closeResources();
    }
  }

  private void writeTo(Downstream part) throws Exception {
    Chain after = new Chain(task, shuffle.output(), shuffle.after(), part);
    task.where = () -> "before its first group";
    after.open();
    if (grouping.aggregation() != null) {
      aggregate(task.aggregator(shuffle), after.head());
    } else if (grouping.reducer() != null) {
      reduce(
          new ReducerContext(
              task,
              shuffle.scope(),
              grouping.reducer(),
              shuffle.output(),
              shuffle.writes(),
              after.head()));
    } else {
      copy(after.head());
    }
    after.close();
  }

  private interface GroupAction {
    void run(Object[] fields) throws Exception;
  }

  private void forEachGroup(GroupAction action) throws Exception {
    task.where = () -> grouping.key() == null ? "" : ShuffleCodec.inGroup(groups.key());
    while (groups.nextGroup()) {
      action.run(groups.fields());
      groupNumber++;
      task.check();
    }
    if (groupNumber == 0 && grouping.key() == null) {
      action.run(NO_FIELDS);
    }
    task.where = () -> "after its last group";
  }

  private void copy(Downstream output) throws Exception {
    forEachGroup(
        fields -> {
          while (groups.hasValue()) {
            output.write(codec.readValue(fields, groups.takeValue()));
            task.check();
          }
        });
  }

  private void reduce(ReducerContext reducer) throws Exception {
    reducer.open();
    forEachGroup(fields -> reducer.accept(new Values(fields)));
    reducer.close();
  }

  private void aggregate(Aggregator aggregator, Downstream output) throws Exception {
    forEachGroup(
        fields -> {
          Object key = null;
          Object total = null;
          while (groups.hasValue()) {
            ByteSource value = groups.takeValue();
            Object itsKey = codec.readKeyValue(value);
            Object partial = codec.readValue(fields, value);
            key = total == null ? itsKey : key;
            total = total == null ? partial : aggregator.merge(total, partial);
          }
          Object record = aggregator.finish(key, total == null ? aggregator.create() : total);
          output.write(
              shuffle.output().isNullable()
                  ? record
                  : OperatorContext.present(record, shuffle.output()));
        });
  }

  /** A group as the reducer sees it. */
  private final class Values implements Iterable<Object> {
    private final Object[] fields;
    private final long number = groupNumber;
    private boolean iterated;

    Values(Object[] fields) {
      this.fields = fields;
    }

    @Override
    public Iterator<Object> iterator() {
      if (iterated) {
        throw new Misuse(
            "a group can be iterated only once, as it may be larger than memory. Keep its records"
                + " in a list or a context.spool(...) to go over them again");
      }
      iterated = true;
      return new Iterator<>() {
        @Override
        public boolean hasNext() {
          if (number != groupNumber) {
            throw new Misuse(
                "a group's records were asked for after its reduce call. Keep the records"
                    + " themselves instead");
          }
          try {
            task.check();
            return groups.hasValue();
          } catch (IOException e) {
            throw task.fail(shuffle.scope().phase(), e);
          }
        }

        @Override
        public Object next() {
          if (!hasNext()) {
            throw new NoSuchElementException();
          }
          return codec.readValue(fields, groups.takeValue());
        }
      };
    }
  }
}
