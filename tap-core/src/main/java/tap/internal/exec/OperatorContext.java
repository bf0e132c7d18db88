package tap.internal.exec;

import java.io.IOException;
import java.util.Iterator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.Codec;
import tap.internal.exec.shuffle.RecordSpool;
import tap.internal.plan.Handle;
import tap.internal.plan.Operator;
import tap.internal.plan.StepContext;
import tap.type.Key;
import tap.type.RecordType;

/** One task's copy of a mapper, combiner or reducer, and the context that it is given. */
class OperatorContext implements StepContext<@Nullable Object> {
  private final TaskState task;
  private final Job.Mapping mapping;
  private final Output next;
  private final boolean nullable;
  private final Operator<@Nullable Object, @Nullable Object> operator;

  @SuppressWarnings("unchecked")
  OperatorContext(TaskState task, Job.Mapping mapping, Output next) {
    this.task = task;
    this.mapping = mapping;
    this.next = next;
    nullable = mapping.output().isNullable();
    try {
      operator = (Operator<@Nullable Object, @Nullable Object>) mapping.code().create();
    } catch (RuntimeException | Error e) {
      throw fail(e);
    }
  }

  final TaskFailure fail(Throwable cause) {
    return task.fail(mapping.scope().phase(), cause);
  }

  final void open() {
    try {
      operator.open(this);
    } catch (Throwable e) {
      throw fail(e);
    }
  }

  /** Passes a record, or a group's records, to the user's code. */
  @SuppressWarnings("NullAway") // Null only where the record type allows it.
  final void accept(@Nullable Object input) {
    try {
      operator.accept(input);
    } catch (Throwable e) {
      throw fail(e);
    }
  }

  final void close() {
    try {
      operator.close();
    } catch (Throwable e) {
      throw fail(e);
    }
  }

  @Override
  public final void write(@Nullable Object record) {
    try {
      next.write(nullable ? record : present(record, mapping.output()));
    } catch (Throwable e) {
      throw fail(e);
    }
  }

  static Object present(@Nullable Object record, RecordType<?> type) {
    if (record == null) {
      throw new Misuse(
          "wrote null as a " + type + ". Write nothing instead, or make the RecordType nullable()");
    }
    return record;
  }

  @Override
  public void write(Handle pipe, @Nullable Object record) {
    try {
      if (mapping.writes().contains(pipe)) {
        write(record);
        return;
      }
      for (Job.Outlet outlet : task.job.further()) {
        if (outlet.handles().contains(pipe)) {
          RecordType<?> type = outlet.files().type();
          task.further(outlet).write(type.isNullable() ? record : present(record, type));
          return;
        }
      }
      throw new Misuse(
          "write(pipe, record) needs one of the phase's further outputs. Name the pipe after the"
              + " first in writes(...)");
    } catch (Throwable e) {
      throw fail(e);
    }
  }

  @Override
  public <T> Iterable<T> read(Handle pipe) {
    Job.Side side = side(pipe);
    return () -> new SideReader<>(task, mapping.scope().phase(), side);
  }

  @Override
  public <P, T> Index<P, T> index(
      Handle pipe, Key<T, ?> key, RecordType<P> probe, Key<P, ?> probeKey) {
    try {
      return new SideIndex<>(task, side(pipe), read(pipe), key, probeKey.bind(probe));
    } catch (IOException | RuntimeException e) {
      throw fail(e);
    }
  }

  private Job.Side side(Handle pipe) {
    for (Job.Side side : mapping.scope().sides()) {
      if (side.handles().contains(pipe)) {
        return side;
      }
    }
    throw fail(
        new Misuse("read a pipe that is not a side input. Add dependsOn(pipe) to the phase"));
  }

  @Override
  public <T> Buffer<T> buffer(RecordType<T> type) {
    RecordSpool<T> spool =
        task.hold(
            new RecordSpool<>(Codec.of(type), task.host.budget().grant(1), task.host.scratch()));
    return new Buffer<>() {
      @Override
      public void add(T record) {
        try {
          spool.add(record);
        } catch (IOException | RuntimeException e) {
          throw fail(e);
        }
      }

      @Override
      public long size() {
        return spool.size();
      }

      @Override
      public void clear() {
        spool.clear();
      }

      @Override
      public Iterator<T> iterator() {
        return spool.iterator();
      }
    };
  }

  @Override
  public void count(String name, long amount) {
    task.count(Objects.requireNonNull(name, "a counter's name"), amount);
  }

  @Override
  public @Nullable String get(String key) {
    return task.parameter(mapping.scope(), key);
  }

  @Override
  public @Nullable String inputPath() {
    task.factsRead.add(SplitFact.PATH);
    return task.inputPath;
  }

  @Override
  public String splitId() {
    task.factsRead.add(SplitFact.ID);
    return task.splitId;
  }

  @Override
  public int splitIndex() {
    task.factsRead.add(SplitFact.INDEX);
    return task.splitIndex;
  }
}
