package tap.relational;

import java.util.ArrayList;
import java.util.List;
import tap.Aggregate;
import tap.type.BoundKey;
import tap.type.Field;
import tap.type.Key;
import tap.type.KeyPart;
import tap.type.RecordType;
import tap.type.Row;

/**
 * Groups of rows with equal keys.
 *
 * @param global whether there is one group, which exists even without rows
 * @param member the part of a row that aggregates see
 */
record KeyedGroups<S, K, T>(Relation<S> rows, GroupKey<S, K> key, boolean global, Key<S, T> member)
    implements Aggregable.Groups<K, T> {

  @Override
  public <R, O> Relation<O> aggregate(
      String name, Typed<T, R> aggregate, RecordType<O> result, Aggregate.Finisher<K, R, O> end) {
    BoundKey<S, T> memberOf = member.bind(rows.type());
    boolean whole = memberOf.parts().get(0).isWhole();
    Key<T, ?> distinct = aggregate.distinctValues();
    if (distinct != null) {
      BoundKey<T, Object> value = Erased.cast(distinct.bind(memberOf.type()));
      Key<S, ?> values =
          whole && value.parts().size() == 1
              ? Erased.cast(distinct)
              : Key.<S, Object>of(row -> value.apply(memberOf.apply(row)), value.type());
      return countDistinct(name, values, memberOf.type(), result, Erased.cast(key.before(end)));
    }
    Typed<?, R> fold = whole ? aggregate : Combinations.mapped(memberOf, aggregate, false);
    Key<S, ?> parts = global ? null : key.parts();
    return rows.then(
        name,
        result,
        (origin, input) ->
            new RelNode.Aggregation(origin, input, result, parts, fold, key.before(end)));
  }

  /** Drops duplicates in a shuffle of their own, so that no group's values must fit in memory. */
  private <O> Relation<O> countDistinct(
      String name,
      Key<S, ?> value,
      RecordType<T> members,
      RecordType<O> result,
      Aggregate.Finisher<Object, Long, O> finisher) {
    List<KeyPart<S>> parts = key.parts().then(value).bind(rows.type()).parts();
    List<RecordType<?>> types = new ArrayList<>();
    parts.forEach(part -> types.add(part.type()));
    RecordType<Row> columns = Combinations.columns(types);
    Relation<Row> distinct =
        Projections.pick(rows, "(values)", parts, columns)
            .distinct()
            .named("distinct values of " + Declared.label(members));
    Key<Row, ?> groups = Key.none();
    for (Field column : columns.fields().subList(0, parts.size() - 1)) {
      groups = groups.then(Key.field(column.name()));
    }
    GroupKey<Row, Object> byKey = GroupKey.of(Erased.cast(groups), columns);
    String last = columns.fields().get(parts.size() - 1).name();
    return new KeyedGroups<>(distinct, byKey, global, Key.whole())
        .aggregate(name, Typed.of(Aggregates.<Row>count(last), columns), result, finisher);
  }
}
