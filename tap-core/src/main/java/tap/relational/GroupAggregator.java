package tap.relational;

import tap.Aggregate;
import tap.BaseReducer;
import tap.TapContext;
import tap.type.BoundKey;

/** Aggregates each whole group after the shuffle, where a percentile's values can spill to disk. */
final class GroupAggregator<T, K, R, O> extends BaseReducer<T, O> {
  private static final long serialVersionUID = 1;

  private final BoundKey<T, K> key;
  private final Typed<T, R> typed;
  private final Aggregate.Finisher<K, R, O> finisher;

  GroupAggregator(BoundKey<T, K> key, Typed<T, R> typed, Aggregate.Finisher<K, R, O> finisher) {
    this.key = key;
    this.typed = typed;
    this.finisher = finisher;
  }

  @Override
  public void setup(TapContext<O> context) {
    typed.setupToSpill(context);
  }

  @Override
  public void reduce(Iterable<T> records, TapContext<O> context) {
    Started<T> group = new Started<>(records);
    K groupKey = group.key(key);
    Aggregate<T, Object, R> aggregate = typed.aggregate();
    Object accumulator = aggregate.create();
    for (T record : group) {
      accumulator = aggregate.add(accumulator, record);
    }
    context.write(finisher.apply(groupKey, aggregate.finish(accumulator)));
  }
}
