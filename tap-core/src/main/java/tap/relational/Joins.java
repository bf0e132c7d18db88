package tap.relational;

import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.TapException;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.Kind;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.Row;

/** Checks a join as it is declared, and adds its node. */
final class Joins {
  private Joins() {}

  static <L, R, O> Relation<O> of(
      JoinKind kind,
      Relation<L> left,
      Relation<R> right,
      On<? super L, ? super R> on,
      RecordType<O> result,
      PairFunction<L, R, O> function) {
    return add(left, right, result, pairing(kind.step, kind, left, right, on, function, null));
  }

  static <L, R> Relation<Pair<L, R>> toPairs(
      JoinKind kind, Relation<L> left, Relation<R> right, On<? super L, ? super R> on) {
    return of(kind, left, right, on, RecordType.pair(left.type(), right.type()), Pair::new);
  }

  static <L, R, O> Relation<O> byName(
      JoinKind kind,
      Relation<L> left,
      Relation<R> right,
      On<? super L, ? super R> on,
      RecordType<O> result) {
    return of(kind, left, right, on, result, filler(kind.step, kind, left, right, on, result));
  }

  /** Fills a join's result by the names of its fields. */
  static <L, R, O> PairFunction<L, R, O> filler(
      String step,
      JoinKind kind,
      Relation<L> left,
      Relation<R> right,
      On<? super L, ? super R> keys,
      RecordType<O> result) {
    On<L, R> on = Erased.cast(keys);
    BoundKey<L, ?> leftKey = Declared.key(step, on.left, left.type());
    BoundKey<R, ?> rightKey = Declared.key(step, on.right, right.type());
    return Declared.checked(
        step + " to " + Declared.label(result),
        () -> FieldMatching.joined(result, kind, left.type(), leftKey, right.type(), rightKey));
  }

  /** A semi-join or anti-join. */
  static <L, R> Relation<L> filter(
      JoinKind kind,
      Relation<L> left,
      Relation<R> right,
      On<? super L, ? super R> on,
      @Nullable PairCondition<? super L, ? super R> condition) {
    PairFunction<L, R, L> keep = (record, unused) -> record;
    return add(
        left,
        right,
        left.type(),
        pairing(kind.step, kind, left, right, on, keep, Erased.cast(condition)));
  }

  static <L, R, O> Relation<O> asOf(
      Relation<L> left,
      Relation<R> right,
      On<? super L, ? super R> on,
      Key<L, ?> leftTime,
      Key<R, ?> rightTime,
      RecordType<O> result,
      PairFunction<L, R, O> function) {
    String step = AsOfJoin.STEP;
    Pairing<L, R, O> pairing = pairing(step, JoinKind.LEFT, left, right, on, function, null);
    Side<L> at = timeOf(left, leftTime);
    Side<R> since = timeOf(right, rightTime);
    if (!at.bound().canEqual(since.bound())) {
      throw TapException.declaration(
          "%s: the time of %s is %s, but that of %s is %s. Convert one to the other's type"
              .formatted(step, left.type(), at.bound().type(), right.type(), since.bound().type()));
    }
    Key<Row, ?> order = Tagged.commonKey(List.of(since, at)).then(Tagged.bySide());
    List<Side<?>> sides = List.of(pairing.right(), pairing.left());
    AsOfJoin<L, R, O> reducer = new AsOfJoin<>(pairing, at, since);
    return Relation.add(
        name(step, left, right),
        result,
        List.of(right, left),
        (origin, inputs) -> new RelNode.Merge(origin, inputs, result, sides, order, reducer));
  }

  /** A side's time. Times with an offset or a zone count by their instants alone. */
  private static <T> Side<T> timeOf(Relation<T> side, Key<T, ?> time) {
    BoundKey<T, ?> bound = Declared.key(AsOfJoin.STEP, time, side.type());
    Kind kind = bound.type().kind();
    Key<T, ?> compared = time;
    if (kind == Kind.OFFSET_DATE_TIME || kind == Kind.ZONED_DATE_TIME) {
      compared =
          Key.of(
              record -> Erased.<Instant>cast(Frames.instant(bound.apply(record))),
              RecordType.of(Instant.class));
    }
    return Side.of(AsOfJoin.STEP, side.type(), compared, false);
  }

  static <T> Relation<T> upsert(Relation<T> base, Relation<T> changes, Key<T, ?> key) {
    RecordType<T> type = Multisets.commonType("upsert", List.of(base, changes));
    Side<T> side = Side.of("upsert", type, key, false);
    String name = "upsert " + Declared.label(type);
    Relation<T> latest =
        changes
            .groupBy(key)
            .<T>mapGroups(
                type,
                (unused, group, out) -> {
                  for (Iterator<T> records = group.iterator(); records.hasNext(); ) {
                    T record = records.next();
                    if (!records.hasNext() || side.matchesNothing(record)) {
                      out.write(record);
                    }
                  }
                })
            .named("latest changes of " + Declared.label(type));
    return base.antiJoin(latest, On.keys(key, key))
        .named("(unchanged " + Declared.label(type) + ")")
        .unionAll(latest)
        .named(name);
  }

  private static <L, R, O> Pairing<L, R, O> pairing(
      String step,
      JoinKind kind,
      Relation<L> left,
      Relation<R> right,
      On<? super L, ? super R> keys,
      PairFunction<L, R, O> function,
      @Nullable PairCondition<L, R> condition) {
    On<L, R> on = Erased.cast(keys);
    Side<L> leftSide = Side.of(step, left.type(), on.left, on.nullsMatch);
    Side<R> rightSide = Side.of(step, right.type(), on.right, on.nullsMatch);
    leftSide.requireComparable(step, rightSide);
    Object code = condition == null ? function : condition;
    Declared.takes(step, code, 0, left.type());
    Declared.takes(step, code, 1, right.type());
    return new Pairing<>(kind, leftSide, rightSide, function, condition);
  }

  private static <L, R, O> Relation<O> add(
      Relation<L> left, Relation<R> right, RecordType<O> result, Pairing<L, R, O> pairing) {
    return Relation.add(
        name(pairing.kind().step, left, right),
        result,
        List.of(left, right),
        (origin, inputs) ->
            new RelNode.Join(origin, inputs.get(0), inputs.get(1), result, pairing));
  }

  private static String name(String step, Relation<?> left, Relation<?> right) {
    return step + " " + Declared.label(left.type()) + " with " + Declared.label(right.type());
  }
}
