package tap.internal.exec.task;

import java.io.IOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.format.RecordReader;
import tap.format.Split;
import tap.format.WriteContext;
import tap.internal.exec.Job;

/** One pass over a side input. If it is abandoned, the end of the task closes its file. */
final class SideReader<T> implements Iterator<T> {
  private final TaskState task;
  private final String phase;
  private final Job.Side side;
  private final Iterator<Split<?>> splits;
  private @Nullable RecordReader<?> reader;
  private boolean ready;

  /** Reads the splits from {@code first} to before {@code end}. */
  SideReader(TaskState task, String phase, Job.Side side, int first, int end) {
    this.task = task;
    this.phase = phase;
    this.side = side;
    splits = side.splits().subList(first, end).iterator();
  }

  @Override
  public boolean hasNext() {
    task.check();
    try {
      while (!ready && (reader != null || splits.hasNext())) {
        if (reader == null) {
          SplitReading reading =
              new SplitReading(WriteContext.UNCOUNTED, side.skipsBadRecords(), side.pushdown());
          reader = task.hold(splits.next().open(reading));
        }
        ready = reader.next();
        if (!ready) {
          task.release(reader);
          reader = null;
        }
      }
      return ready;
    } catch (IOException | RuntimeException e) {
      throw task.fail(phase, "while reading a side input", e);
    }
  }

  @Override
  @SuppressWarnings("unchecked")
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    ready = false;
    return (T) Objects.requireNonNull(reader).record();
  }
}
