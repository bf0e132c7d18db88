package tap.relational;

import org.jspecify.annotations.Nullable;
import tap.BaseReducer;
import tap.Phase;
import tap.ReduceFunction;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.RecordType;

/** Groups whose records are in an order, from {@link Grouped#sortBy(Key)}. */
public final class SortedGroups<K, T> {
  private final Grouped<K, T> groups;
  private final @Nullable Key<T, ?> order;

  SortedGroups(Grouped<K, T> groups, @Nullable Key<T, ?> order) {
    this.groups = groups;
    this.order = order;
  }

  /** The first {@code n} records of each group. */
  public Relation<T> firstN(int n) {
    return order == null ? groups.firstN(n) : groups.firstN(n, order);
  }

  /** What a function writes for each group. */
  public <O> Relation<O> mapGroups(Class<O> result, GroupFunction<K, T, O> function) {
    return mapGroups(Declared.type(result), function);
  }

  /** What a function writes for each group. */
  public <O> Relation<O> mapGroups(RecordType<O> result, GroupFunction<K, T, O> function) {
    BoundKey<Object, K> key = groups.boundKey();
    ReduceFunction<T, O> reducer =
        (records, out) -> {
          Started<T> group = new Started<>(records);
          function.apply(group.key(key), group, out);
        };
    return groups.relation().result(phase(result).reduce(reducer), result);
  }

  /** What a reducer, with its {@code setup} and {@code cleanup}, writes for each group. */
  public <O> Relation<O> process(RecordType<O> result, BaseReducer<T, O> reducer) {
    return groups.relation().result(phase(result).reduce(reducer), result);
  }

  private Phase phase(RecordType<?> result) {
    Phase phase = groups.grouped("map groups to " + Declared.label(result));
    return order == null ? phase : phase.sortBy(order);
  }
}
