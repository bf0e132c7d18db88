package tap.relational;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tap.Aggregate;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.Pair;
import tap.type.RecordType;

/**
 * Gathers different values by Tap's equality, not Java's. The accumulator is a list and the length
 * of its sorted, duplicate-free start; new values wait behind that until they are as many.
 */
record DistinctValues<V, R>(BoundKey<V, V> order, KeyFunction<List<V>, R> result)
    implements Aggregate<V, Pair<Integer, List<V>>, R> {
  private static final int SLACK = 8;

  static <V> Typed<V, Long> count(RecordType<V> type) {
    DistinctValues<V, Long> aggregate =
        new DistinctValues<>(Key.<V>whole().bind(type), values -> (long) values.size());
    return Typed.named("distinct count", aggregate, RecordType.of(Long.class)).keepingValues();
  }

  static <V> Typed<V, Set<V>> set(RecordType<V> type) {
    DistinctValues<V, Set<V>> aggregate =
        new DistinctValues<>(Key.<V>whole().bind(type), LinkedHashSet::new);
    return Typed.named("set", aggregate, RecordType.setOf(type)).keepingValues();
  }

  @Override
  public Pair<Integer, List<V>> create() {
    return new Pair<>(0, new ArrayList<>());
  }

  @Override
  public Pair<Integer, List<V>> add(Pair<Integer, List<V>> seen, V value) {
    int sorted = seen.first();
    List<V> values = seen.second();
    if (Collections.binarySearch(values.subList(0, sorted), value, order) >= 0) {
      return seen;
    }
    values.add(value);
    return values.size() < 2L * sorted + SLACK ? seen : compact(values);
  }

  @Override
  public Pair<Integer, List<V>> merge(
      Pair<Integer, List<V>> earlier, Pair<Integer, List<V>> later) {
    Pair<Integer, List<V>> seen = earlier;
    for (V value : later.second()) {
      seen = add(seen, value);
    }
    return seen;
  }

  @Override
  public R finish(Pair<Integer, List<V>> seen) {
    return result.apply(compact(seen.second()).second());
  }

  @Override
  public RecordType<Pair<Integer, List<V>>> accumulatorType() {
    return RecordType.pair(RecordType.of(Integer.class), RecordType.listOf(order.type()));
  }

  private Pair<Integer, List<V>> compact(List<V> values) {
    values.sort(order);
    int kept = 0;
    for (int i = 0; i < values.size(); i++) {
      if (kept == 0 || order.compare(values.get(kept - 1), values.get(i)) != 0) {
        values.set(kept++, values.get(i));
      }
    }
    values.subList(kept, values.size()).clear();
    return new Pair<>(kept, values);
  }
}
