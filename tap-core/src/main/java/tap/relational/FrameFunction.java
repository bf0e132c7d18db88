package tap.relational;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tap.type.RecordType;

/** A window function that knows its input. It goes through one group after another, in order. */
interface FrameFunction<T> extends Serializable {
  /**
   * A function, with what a declaration needs to know of it.
   *
   * @param nullAtEdge whether it is sure to give null for some record of every group
   */
  record Bound<T>(
      String name, RecordType<?> result, boolean nullAtEdge, FrameFunction<T> function) {}

  /** One pass over one group. */
  interface Pass<T> {
    /** The result for the next record. */
    @Nullable Object next(T record, Ahead<T> ahead);
  }

  /** The records of a group that are still to come. They are read only when asked for. */
  final class Ahead<T> {
    private final RingBuffer<T> read = new RingBuffer<>();
    private final Iterator<T> unread;

    Ahead(Iterator<T> unread) {
      this.unread = unread;
    }

    /** Whether there is a record at a position, from 0 for the next one. */
    boolean has(int index) {
      while (read.size() <= index && unread.hasNext()) {
        read.add(unread.next());
      }
      return index < read.size();
    }

    /** A record that {@link #has} has found. */
    T get(int index) {
      return read.get(index);
    }

    T take() {
      return read.remove();
    }
  }

  /** Runs once in each task. */
  default void setup(Function<String, @Nullable String> parameters) {}

  /** What it looks at besides the group's order, in the form of {@link Typed#reads}. */
  @Nullable List<Object> reads();

  Pass<T> startGroup();
}
