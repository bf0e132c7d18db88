package tap.relational;

import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.BaseReducer;
import tap.Phase;
import tap.TapContext;
import tap.type.BoundKey;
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
  private final Relation<Object> rows;
  private final @Nullable Key<Object, K> key;
  private final BoundKey<Object, K> boundKey;
  private final BoundKey<Object, T> member;

  /**
   * Groups of {@code rows}.
   *
   * @param key null for one group that exists even without rows
   * @param member the part of a row that aggregates see
   */
  <S> Aggregable(Relation<S> rows, @Nullable Key<S, K> key, Key<S, T> member) {
    this.rows = Erased.cast(rows);
    this.key = Erased.cast(key);
    Key<S, ?> orNone = key == null ? Key.none() : key;
    this.boundKey = Erased.cast(Declared.key("groupBy", orNone, rows.type()));
    this.member = Erased.cast(member.bind(rows.type()));
  }

  /** Each group's key and aggregate. */
  public final <R> Relation<Pair<K, R>> aggregate(Aggregate<? super T, ?, R> aggregate) {
    RecordType<R> result = bind(aggregate).result();
    return aggregate(aggregate, RecordType.pair(boundKey.type(), result), Pair::new);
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
    Typed<T, R> typed = bind(aggregate);
    String name = typed.name() + " of " + Declared.label(member.type());
    if (aggregate instanceof BuiltIn<?, ?> builtIn && builtIn.distinctValues() != null) {
      Key<T, Object> values = Erased.cast(builtIn.distinctValues());
      return countDistinct(values, result, Erased.cast(finisher)).named(name);
    }
    Aggregate<Object, Object, R> fold =
        member.parts().get(0).isWhole()
            ? Erased.cast(typed.aggregate())
            : new Combinations.Mapped<>(member, typed.aggregate(), false);
    Phase phase = grouped(name);
    if (rows.rewrites().combine()) {
      return rows.result(phase.aggregate(fold, finisher), result);
    }
    return rows.result(phase.reduce(new AfterShuffle<>(boundKey, fold, finisher)), result);
  }

  /** Each group's key and number of records. */
  public final Relation<Pair<K, Long>> count() {
    return aggregate(Aggregates.count());
  }

  /** One record for each group: its records merged by an associative function. */
  public final Relation<T> reduce(PairFunction<T, T, T> merge) {
    return aggregate(Aggregates.reduce(merge), member.type(), (unused, merged) -> merged);
  }

  /** The first {@code n} records of each group, in input order. */
  public final Relation<T> firstN(int n) {
    return firstN(n, Key.none());
  }

  /** The first {@code n} records of each group in an order. Ties keep input order. */
  public final Relation<T> firstN(int n, Key<T, ?> order) {
    return results(Aggregates.firstN(n, order))
        .finishing("(unpack)", member.type(), (records, out) -> records.forEach(out::write));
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
    return aggregate(aggregate, bind(aggregate).result(), (unused, result) -> result);
  }

  final Relation<K> keys(RecordType<K> type) {
    return aggregate(new Combinations.Nothing<T>(), type, (groupKey, unused) -> groupKey);
  }

  final BoundKey<Object, K> boundKey() {
    return boundKey;
  }

  final Phase grouped(String name) {
    return key == null ? rows.step(name).groupAll() : rows.step(name).groupBy(key);
  }

  private <R> Typed<T, R> bind(Aggregate<? super T, ?, R> aggregate) {
    return Declared.checked("aggregate", () -> Typed.of(aggregate, member.type()));
  }

  /** Drops duplicates in a shuffle of their own, so that no group's values must fit in memory. */
  private <O> Relation<O> countDistinct(
      Key<T, Object> values, RecordType<O> result, Aggregate.Finisher<K, Long, O> finisher) {
    BoundKey<Object, K> keyOf = boundKey;
    BoundKey<Object, T> memberOf = member;
    BoundKey<T, Object> valueOf = values.bind(member.type());
    Relation<Pair<K, Object>> pairs =
        rows.<Pair<K, Object>>each(
                "(values)",
                RecordType.pair(keyOf.type(), valueOf.type()),
                (row, out) ->
                    out.write(new Pair<>(keyOf.apply(row), valueOf.apply(memberOf.apply(row)))))
            .distinct()
            .named("distinct values of " + Declared.label(member.type()));
    Key<Pair<K, Object>, K> first = Erased.cast(key == null ? null : Key.field("first"));
    return new Aggregable<>(pairs, first, Key.whole())
        .aggregate(Aggregates.<Pair<K, Object>>count("second"), result, finisher);
  }

  /** Aggregates with no combining before the shuffle. */
  private static final class AfterShuffle<K, R, O> extends BaseReducer<Object, O> {
    private static final long serialVersionUID = 1;
    private final BoundKey<Object, K> key;
    private final Aggregate<Object, Object, R> fold;
    private final Aggregate.Finisher<K, R, O> finisher;

    AfterShuffle(
        BoundKey<Object, K> key,
        Aggregate<Object, Object, R> fold,
        Aggregate.Finisher<K, R, O> finisher) {
      this.key = key;
      this.fold = fold;
      this.finisher = finisher;
    }

    @Override
    public void setup(TapContext<O> context) {
      fold.setup(context::get);
    }

    @Override
    public void reduce(Iterable<Object> rows, TapContext<O> context) {
      Started<Object> group = new Started<>(rows);
      K groupKey = group.key(key);
      Object accumulator = fold.create();
      for (Object row : group) {
        accumulator = fold.add(accumulator, row);
      }
      context.write(finisher.apply(groupKey, fold.finish(accumulator)));
    }
  }
}
