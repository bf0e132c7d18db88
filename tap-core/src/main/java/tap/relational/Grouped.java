package tap.relational;

import tap.BaseReducer;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.Pair;
import tap.type.RecordType;

/** A relation grouped by a key, from {@link Relation#groupBy(Key)}. */
public final class Grouped<K, T> extends Aggregable<K, T> {
  private final Relation<T> relation;
  private final GroupKey<T, K> key;

  Grouped(Relation<T> relation, GroupKey<T, K> key) {
    super(key.type(), relation.type(), new KeyedGroups<>(relation, key, false, Key.whole()));
    this.relation = relation;
    this.key = key;
  }

  /** Puts each group in an order. Ties keep input order. */
  public SortedGroups<K, T> sortBy(Key<T, ?> order) {
    Declared.key("sortBy", order, relation.type());
    return new SortedGroups<>(relation, key, order);
  }

  /** Puts each group in the order of a function's values. */
  public <V> SortedGroups<K, T> sortBy(KeyFunction<T, V> order) {
    return sortBy(Key.of(order));
  }

  /** Puts each group in the order of fields, as in {@code "ts desc"}. */
  public SortedGroups<K, T> sortBy(String fields) {
    return sortBy(Key.fields(fields));
  }

  /** What a function writes for each group, in input order. Every record is shuffled. */
  public <O> Relation<O> mapGroups(Class<O> result, GroupFunction<K, T, O> function) {
    return mapGroups(Declared.type(result), function);
  }

  /** What a function writes for each group, in input order. Every record is shuffled. */
  public <O> Relation<O> mapGroups(RecordType<O> result, GroupFunction<K, T, O> function) {
    return inInputOrder().mapGroups(result, function);
  }

  /** What a reducer, with its {@code setup} and {@code cleanup}, writes for each group. */
  public <O> Relation<O> process(RecordType<O> result, BaseReducer<T, O> reducer) {
    return inInputOrder().process(result, reducer);
  }

  /** Divides each group by the windows that hold its records' times. */
  public Aggregable<Pair<K, Window>, T> window(Windows<T> windows) {
    return windows.divide(
        relation, key, RecordType.pair(key.type(), RecordType.of(Window.class)), Pair::new);
  }

  /** Groups another relation together with this one. */
  public Cogroup<K> cogroup(Grouped<? extends K, ?> other) {
    return inInputOrder().cogroup(other);
  }

  /** Groups another relation, whose records come in its order, together with this one. */
  public Cogroup<K> cogroup(SortedGroups<? extends K, ?> other) {
    return inInputOrder().cogroup(other);
  }

  SortedGroups<K, T> inInputOrder() {
    return new SortedGroups<>(relation, key, null);
  }
}
