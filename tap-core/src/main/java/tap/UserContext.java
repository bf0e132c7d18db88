package tap;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.internal.plan.ImplicitSetting;
import tap.internal.plan.StepContext;
import tap.type.Key;
import tap.type.RecordType;

/** A task's context, in the user's vocabulary. */
final class UserContext<Out> implements TapContext<Out> {
  private final StepContext<Out> task;
  private boolean usesPath;
  private boolean usesSplit;

  UserContext(StepContext<Out> task) {
    this.task = task;
  }

  @Override
  public void write(Out out) {
    task.write(out);
  }

  @Override
  public <T> void write(Pipe<T> pipe, T record) {
    task.write(pipe.handle(), record);
  }

  @Override
  public <T> Iterable<T> read(Pipe<T> pipe) {
    return task.read(pipe.handle());
  }

  @Override
  public <P, T> Lookup<P, T> lookup(
      Pipe<T> pipe, Key<T, ?> key, RecordType<P> probeType, Key<P, ?> probeKey) {
    StepContext.Index<P, T> index = task.index(pipe.handle(), key, probeType, probeKey);
    return new Lookup<>() {
      @Override
      public Iterable<T> matches(P probe) {
        return index.matches(probe);
      }

      @Override
      public boolean contains(P probe) {
        return index.contains(probe);
      }

      @Override
      public int batchSize() {
        return index.batchSize();
      }

      @Override
      public List<Iterable<T>> matchesOfEach(List<P> probes) {
        return index.matchesOfEach(probes);
      }
    };
  }

  @Override
  public <T> Spool<T> spool(RecordType<T> type) {
    StepContext.Buffer<T> buffer = task.buffer(type);
    return new Spool<>() {
      @Override
      public void add(T record) {
        buffer.add(record);
      }

      @Override
      public long size() {
        return buffer.size();
      }

      @Override
      public void clear() {
        buffer.clear();
      }

      @Override
      public Iterator<T> iterator() {
        return buffer.iterator();
      }
    };
  }

  @Override
  public void count(String name, long n) {
    task.count(name, n);
  }

  @Override
  public @Nullable String get(String key) {
    return task.get(key);
  }

  @Override
  public @Nullable String inputPath() {
    if (!usesPath) {
      usesPath = true;
      // Asking is what makes the phase depend on it.
      task.get(ImplicitSetting.INPUT_PATHS.key());
    }
    return task.inputPath();
  }

  @Override
  public String splitId() {
    dependOnSplit();
    return task.splitId();
  }

  @Override
  public int splitIndex() {
    dependOnSplit();
    return task.splitIndex();
  }

  private void dependOnSplit() {
    if (!usesSplit) {
      usesSplit = true;
      task.get(ImplicitSetting.SPLITS.key());
    }
  }
}
