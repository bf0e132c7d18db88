package tap.relational;

import java.util.ArrayList;
import java.util.List;
import tap.Aggregate;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.Pair;
import tap.type.RecordType;

/**
 * Groups that can be summed up. Aggregates run before the shuffle as well as after it, and see a
 * group's records in input order.
 *
 * @param <K> the key of a group
 * @param <T> the records in it
 */
public sealed class Aggregable<K, T> permits Grouped {
  /** How the groups are formed. */
  interface Groups<K, T> {
    /** Adds the step that gives one record for each group. */
    <R, O> Relation<O> aggregate(
        String name, Typed<T, R> aggregate, RecordType<O> result, Aggregate.Finisher<K, R, O> end);
  }

  private final RecordType<K> keyType;
  private final RecordType<T> type;
  private final Groups<K, T> groups;

  Aggregable(RecordType<K> keyType, RecordType<T> type, Groups<K, T> groups) {
    this.keyType = keyType;
    this.type = type;
    this.groups = groups;
  }

  /**
   * One record for each group. The parts of its key, and then the results of the aggregates, fill
   * the fields in order. A part that is a record, such as a {@link Window}, fills either one field
   * of its own class or one field for each of its own.
   *
   * @throws TapException if the fields do not match in number or in type
   */
  @SafeVarargs
  @SuppressWarnings("varargs")
  public final <O> Relation<O> aggregate(
      Class<O> result, Aggregate<? super T, ?, ?>... aggregates) {
    return filling(Declared.type(result), List.of(aggregates));
  }

  /** One record for each group, filled by the parts of its key and then the results. */
  @SafeVarargs
  @SuppressWarnings("varargs")
  public final <O> Relation<O> aggregate(
      RecordType<O> result, Aggregate<? super T, ?, ?>... aggregates) {
    return filling(result, List.of(aggregates));
  }

  /** Each group's key and aggregate. */
  public final <R> Relation<Pair<K, R>> aggregate(Aggregate<? super T, ?, R> aggregate) {
    Typed<T, R> typed = bind(aggregate);
    return add(typed, RecordType.pair(keyType, typed.result()), Pair::new);
  }

  /** One record for each group, made from its key and its aggregate. */
  public final <R, O> Relation<O> aggregate(
      Aggregate<? super T, ?, R> aggregate, Class<O> result, Aggregate.Finisher<K, R, O> finisher) {
    return aggregate(aggregate, Declared.type(result), finisher);
  }

  /** One record for each group, made from its key and its aggregate. */
  public final <R, O> Relation<O> aggregate(
      Aggregate<? super T, ?, R> aggregate,
      RecordType<O> result,
      Aggregate.Finisher<K, R, O> finisher) {
    return add(bind(aggregate), result, finisher);
  }

  /** Each group's key and number of records. */
  public final Relation<Pair<K, Long>> count() {
    return aggregate(Aggregates.count());
  }

  /** One record for each group: its records merged by an associative function. */
  public final Relation<T> reduce(PairFunction<T, T, T> merge) {
    return aggregate(Aggregates.reduce(merge), type, (unused, merged) -> merged);
  }

  /** The first {@code n} records of each group, in input order. */
  public final Relation<T> firstN(int n) {
    return firstN(n, Key.none());
  }

  /** The first {@code n} records of each group in an order. Ties keep input order. */
  public final Relation<T> firstN(int n, Key<T, ?> order) {
    return results(Aggregates.firstN(n, order))
        .finishing("(unpack)", type, (records, out) -> records.forEach(out::write));
  }

  /** The {@code n} records of each group with the least values of a function. */
  public final <V> Relation<T> firstN(int n, KeyFunction<T, V> order) {
    return firstN(n, Key.of(order));
  }

  /** The first {@code n} records of each group in the order of fields, as in {@code "ts desc"}. */
  public final Relation<T> firstN(int n, String fields) {
    return firstN(n, Key.fields(fields));
  }

  /** Each group's aggregate, without its key. */
  final <R> Relation<R> results(Aggregate<? super T, ?, R> aggregate) {
    Typed<T, R> typed = bind(aggregate);
    return add(typed, typed.result(), (unused, result) -> result);
  }

  final Relation<K> keys(RecordType<K> result) {
    return add(Combinations.nothing(), result, (groupKey, unused) -> groupKey);
  }

  final <O> Relation<O> filling(RecordType<O> result, List<Aggregate<? super T, ?, ?>> aggregates) {
    List<Typed<T, ?>> parts = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Aggregate<? super T, ?, ?> aggregate : aggregates) {
      Typed<T, ?> part = bind(aggregate);
      parts.add(part);
      names.add(part.name());
    }
    Typed<T, Object> all =
        Erased.cast(parts.size() == 1 ? parts.get(0) : Combinations.all(parts, type));
    RecordFiller<K, Object, O> filler =
        Declared.checked(
            "aggregate to " + Declared.label(result),
            () -> FieldMatching.inOrder(result, keyType, all.result(), names));
    return parts.size() <= Declared.MOST_NAMED
        ? add(all, result, filler)
        : groups.aggregate(
            "aggregate " + Declared.label(type) + " to " + Declared.label(result),
            all,
            result,
            filler);
  }

  private <R, O> Relation<O> add(
      Typed<T, R> aggregate, RecordType<O> result, Aggregate.Finisher<K, R, O> finisher) {
    String name = aggregate.name() + " of " + Declared.label(type);
    return groups.aggregate(name, aggregate, result, finisher);
  }

  private <R> Typed<T, R> bind(Aggregate<? super T, ?, R> aggregate) {
    return Declared.checked("aggregate", () -> Typed.of(aggregate, type));
  }
}
