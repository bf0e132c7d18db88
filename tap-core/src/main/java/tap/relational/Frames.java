package tap.relational;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.type.BoundKey;
import tap.type.Kind;
import tap.type.RecordType;

/** The window functions that aggregate a frame of records. */
final class Frames {
  private Frames() {}

  private interface Aggregating<T> extends FrameFunction<T> {
    Typed<T, ?> typed();

    @Override
    default @Nullable List<Object> reads() {
      return typed().reads();
    }

    @Override
    default void setup(Function<String, @Nullable String> parameters) {
      typed().aggregate().setup(parameters);
    }
  }

  /** From the group's first record to the current one. */
  record Running<T>(Typed<T, ?> typed, RecordType<T> input, RecordType<Object> accumulators)
      implements Aggregating<T> {
    @Override
    public Pass<T> startGroup() {
      Aggregate<T, Object, ?> aggregate = typed.aggregate();
      boolean copies = typed.changesRecords();
      return new Pass<>() {
        private Object total = aggregate.create();

        @Override
        public @Nullable Object next(T record, Ahead<T> ahead) {
          total = aggregate.add(total, copies ? input.copy(record) : record);
          return aggregate.finish(copies ? accumulators.copy(total) : total);
        }
      };
    }
  }

  /** The number of different values so far, without sorting them all again for each record. */
  record RunningDistinct<T, V>(BoundKey<T, V> value) implements FrameFunction<T> {
    @Override
    public List<Object> reads() {
      return List.of(value);
    }

    @Override
    public Pass<T> startGroup() {
      Set<V> seen = new TreeSet<>(value.type().order());
      return (record, ahead) -> {
        V next = value.apply(record);
        if (next != null) {
          seen.add(next);
        }
        return (long) seen.size();
      };
    }
  }

  /** The current record and the {@code n - 1} before it. */
  record ByRows<T>(int n, Typed<T, ?> typed, RecordType<T> input, RecordType<Object> accumulators)
      implements Aggregating<T> {
    @Override
    public Pass<T> startGroup() {
      SlidingAggregate<T, ?> frame = new SlidingAggregate<>(typed, input, accumulators);
      return (record, ahead) -> {
        frame.add(record);
        if (frame.size() > n) {
          frame.removeOldest();
        }
        return frame.result();
      };
    }
  }

  /** The records at the current one's time, and those up to {@code range} before it. */
  record ByTime<T>(
      Duration range,
      BoundKey<T, ?> time,
      Typed<T, ?> typed,
      RecordType<T> input,
      RecordType<Object> accumulators)
      implements Aggregating<T> {
    @Override
    public @Nullable List<Object> reads() {
      return Combinations.together(List.of(time), typed.reads());
    }

    @Override
    public Pass<T> startGroup() {
      return new TimedPass<>(this, new SlidingAggregate<>(typed, input, accumulators));
    }
  }

  private static final class TimedPass<T> implements FrameFunction.Pass<T> {
    private final ByTime<T> spec;
    private final SlidingAggregate<T, ?> frame;
    private int tiesAhead;
    private @Nullable Object result;
    private @Nullable Instant previous;
    private int direction;

    TimedPass(ByTime<T> spec, SlidingAggregate<T, ?> frame) {
      this.spec = spec;
      this.frame = frame;
    }

    @Override
    public @Nullable Object next(T record, FrameFunction.Ahead<T> ahead) {
      if (tiesAhead > 0) {
        tiesAhead--;
        return result;
      }
      Instant now = timeOf(record);
      requireInOrder(now);
      while (frame.size() > 0 && !inRange(timeOf(frame.oldest()), now)) {
        frame.removeOldest();
      }
      frame.add(record);
      while (ahead.has(tiesAhead) && Objects.equals(timeOf(ahead.get(tiesAhead)), now)) {
        frame.add(ahead.get(tiesAhead++));
      }
      result = frame.result();
      return result;
    }

    private boolean inRange(@Nullable Instant then, @Nullable Instant now) {
      return then != null
          && now != null
          && Duration.between(then, now).abs().compareTo(spec.range()) <= 0;
    }

    private void requireInOrder(@Nullable Instant now) {
      if (previous != null && now != null) {
        int step = Integer.signum(now.compareTo(previous));
        if (step == -direction) {
          throw new IllegalArgumentException(
              "rolling: %s follows %s, so the group is not in order of time. Sort it by that time"
                  .formatted(now, previous));
        }
        direction = step;
      }
      previous = now;
    }

    private @Nullable Instant timeOf(T record) {
      return instant(spec.time().parts().get(0).get(record));
    }
  }

  /** A value of a {@linkplain #isTime kind of time} as an instant. A local one counts as UTC. */
  static @Nullable Instant instant(@Nullable Object time) {
    if (time instanceof LocalDate date) {
      return date.atStartOfDay().toInstant(ZoneOffset.UTC);
    } else if (time instanceof LocalDateTime local) {
      return local.toInstant(ZoneOffset.UTC);
    }
    return time == null ? null : Instant.from((TemporalAccessor) time);
  }

  /** Whether a range can be measured between values of a kind. */
  static boolean isTime(Kind kind) {
    return switch (kind) {
      case INSTANT, LOCAL_DATE, LOCAL_DATE_TIME, OFFSET_DATE_TIME, ZONED_DATE_TIME -> true;
      default -> false;
    };
  }
}
