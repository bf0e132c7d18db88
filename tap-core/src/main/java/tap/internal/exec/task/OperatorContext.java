package tap.internal.exec.task;

import java.io.IOException;
import java.util.Iterator;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tap.Lookup;
import tap.Pipe;
import tap.Spool;
import tap.TapContext;
import tap.format.Pushdown;
import tap.internal.codec.Codec;
import tap.internal.exec.Job;
import tap.internal.exec.Misuse;
import tap.internal.exec.SplitFact;
import tap.internal.exec.TaskFailure;
import tap.internal.exec.shuffle.RecordSpool;
import tap.internal.plan.ImplicitSetting;
import tap.internal.plan.Recipe;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.RecordType;

/** The context that a task gives to its copy of a mapper, combiner or reducer. */
abstract class OperatorContext implements TapContext<Object> {
  private final TaskState task;
  private final Job.Scope scope;
  private final RecordType<?> output;
  private final Set<Pipe<?>> writes;
  private final Downstream next;
  private final boolean nullable;

  /** Takes tests of keys for the reader of this code's input, if that may leave records out. */
  Consumer<Pushdown.KeyFilter> scan = filter -> {};

  private boolean usesPath;
  private boolean usesSplit;

  /** {@code writes} are the pipes by which the code may name its main output. */
  OperatorContext(
      TaskState task, Job.Scope scope, RecordType<?> output, Set<Pipe<?>> writes, Downstream next) {
    this.task = task;
    this.scope = scope;
    this.output = output;
    this.writes = writes;
    this.next = next;
    nullable = output.isNullable();
  }

  /** This task's copy of the code. */
  final Object create(Recipe<?> code) {
    try {
      return code.create();
    } catch (RuntimeException | Error e) {
      throw fail(e);
    }
  }

  final TaskFailure fail(Throwable cause) {
    return task.fail(scope.phase(), cause);
  }

  @Override
  public final void write(@Nullable Object record) {
    try {
      next.write(nullable ? record : present(record, output));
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
  public <T> void write(Pipe<T> to, T record) {
    try {
      if (writes.contains(to)) {
        write(record);
        return;
      }
      for (Job.Outlet outlet : task.job.further()) {
        if (outlet.pipes().contains(to)) {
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
  public <T> Iterable<T> read(Pipe<T> pipe) {
    Job.Side side = side(pipe);
    return () -> new SideReader<>(task, scope.phase(), side, 0, side.splits().size());
  }

  @Override
  public <P, T> Lookup<P, T> lookup(
      Pipe<T> pipe, Key<T, ?> key, RecordType<P> probe, Key<P, ?> probeKey) {
    try {
      BoundKey<P, ?> bound = probeKey.bind(probe);
      Lookup<P, T> primitive = LongLookup.of(task, scope.phase(), side(pipe), key, bound, scan);
      return primitive != null
          ? primitive
          : new SideIndex<>(task, side(pipe), read(pipe), key, bound);
    } catch (IOException | RuntimeException e) {
      throw fail(e);
    }
  }

  private Job.Side side(Pipe<?> pipe) {
    for (Job.Side side : scope.sides()) {
      if (side.pipes().contains(pipe)) {
        return side;
      }
    }
    throw fail(
        new Misuse("read a pipe that is not a side input. Add dependsOn(pipe) to the phase"));
  }

  @Override
  public <T> Spool<T> spool(RecordType<T> type) {
    RecordSpool<T> spool =
        task.hold(
            new RecordSpool<>(Codec.of(type), task.host.budget().grant(1), task.host.scratch()));
    return new Spool<>() {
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
    return task.parameter(scope, key);
  }

  @Override
  public @Nullable String inputPath() {
    if (!usesPath) {
      usesPath = true;
      dependOn(ImplicitSetting.INPUT_PATHS);
    }
    task.factsRead.add(SplitFact.PATH);
    return task.inputPath;
  }

  @Override
  public String splitId() {
    readSplit(SplitFact.ID);
    return task.splitId;
  }

  @Override
  public int splitIndex() {
    readSplit(SplitFact.INDEX);
    return task.splitIndex;
  }

  private void readSplit(SplitFact fact) {
    if (!usesSplit) {
      usesSplit = true;
      dependOn(ImplicitSetting.SPLITS);
    }
    task.factsRead.add(fact);
  }

  /** Asking for a setting is what makes the phase depend on it. */
  private void dependOn(ImplicitSetting setting) {
    task.parameter(scope, setting.key());
  }
}
