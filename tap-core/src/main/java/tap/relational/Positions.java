package tap.relational;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.BoundKey;

/** The window functions that depend on a record's position: its ranks, and its neighbours. */
final class Positions {
  private Positions() {}

  /**
   * Numbers records from 1.
   *
   * @param order records that it finds equal share a number; null if none do
   * @param dense whether the numbers go on without a gap after such records
   */
  record Ranking<T>(@Nullable BoundKey<T, ?> order, boolean dense) implements FrameFunction<T> {
    @Override
    public List<Object> reads() {
      return List.of();
    }

    @Override
    public Pass<T> startGroup() {
      return new Pass<>() {
        private @Nullable T previous;
        private long count;
        private long rank;

        @Override
        public Object next(T record, Ahead<T> ahead) {
          count++;
          if (count == 1 || order == null || order.compare(Erased.cast(previous), record) != 0) {
            rank = dense ? rank + 1 : count;
          }
          previous = record;
          return rank;
        }
      };
    }
  }

  /** The value of the record {@code n} places earlier. */
  record Lag<T>(int n, BoundKey<T, ?> value) implements FrameFunction<T> {
    @Override
    public List<Object> reads() {
      return List.of(value);
    }

    @Override
    public Pass<T> startGroup() {
      RingBuffer<T> earlier = new RingBuffer<>();
      return (record, ahead) -> {
        earlier.add(record);
        return earlier.size() > n ? value.apply(earlier.remove()) : null;
      };
    }
  }

  /** The value of the record {@code n} places later. */
  record Lead<T>(int n, BoundKey<T, ?> value) implements FrameFunction<T> {
    @Override
    public List<Object> reads() {
      return List.of(value);
    }

    @Override
    public Pass<T> startGroup() {
      return (record, ahead) -> {
        if (n == 0) {
          return value.apply(record);
        }
        return ahead.has(n - 1) ? value.apply(ahead.get(n - 1)) : null;
      };
    }
  }
}
