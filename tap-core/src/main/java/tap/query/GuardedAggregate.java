package tap.query;

import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.Row;

/**
 * An aggregate that gives up on a group when it throws, so that only such groups need be shuffled
 * to find what to trap. The flag of an accumulator or a result says whether all has gone well.
 */
record GuardedAggregate(MergedAggregates inner)
    implements Aggregate<Row, Pair<Boolean, Object>, Pair<Boolean, Row>> {
  @Override
  public void setup(Function<String, @Nullable String> parameters) {
    inner.setup(parameters);
  }

  @Override
  public RecordType<Pair<Boolean, Object>> accumulatorType() {
    return RecordType.pair(RecordType.of(Boolean.class), inner.accumulatorType());
  }

  @Override
  public Pair<Boolean, Object> create() {
    return new Pair<>(true, inner.create());
  }

  @Override
  public Pair<Boolean, Object> add(Pair<Boolean, Object> held, Row row) {
    return held.first() ? attempt(() -> inner.add(held.second(), row)) : held;
  }

  @Override
  public Pair<Boolean, Object> merge(Pair<Boolean, Object> earlier, Pair<Boolean, Object> later) {
    if (!earlier.first() || !later.first()) {
      return earlier.first() ? later : earlier;
    }
    return attempt(() -> inner.merge(earlier.second(), later.second()));
  }

  @Override
  public Pair<Boolean, Row> finish(Pair<Boolean, Object> held) {
    Pair<Boolean, Object> end = held.first() ? attempt(() -> inner.finish(held.second())) : held;
    return new Pair<>(end.first(), end.first() ? (Row) end.second() : Row.of());
  }

  private Pair<Boolean, Object> attempt(Supplier<Object> work) {
    try {
      return new Pair<>(true, work.get());
    } catch (Exception | AssertionError thrownAgainAfterTheShuffle) {
      return new Pair<>(false, inner.create());
    }
  }
}
