package tap.relational;

import java.util.List;
import tap.Phase;
import tap.type.BoundKey;
import tap.type.RecordType;

/** Declares a join: a sort-merge phase, and hash joins that replace it when a side is small. */
final class Join {
  private Join() {}

  static <L, R, O> Relation<O> of(
      JoinKind kind,
      Relation<L> left,
      Relation<R> right,
      On<? super L, ? super R> keys,
      RecordType<O> result,
      PairFunction<L, R, O> function) {
    On<L, R> on = Erased.cast(keys);
    Side<L> leftSide = Side.of(kind.step, left, on.left, on.nullsMatch);
    Side<R> rightSide = Side.of(kind.step, right, on.right, on.nullsMatch);
    leftSide.requireComparable(kind.step, rightSide);
    Declared.takes(kind.step, function, 0, left.type());
    Declared.takes(kind.step, function, 1, right.type());
    Pairing<L, R, O> pairing = new Pairing<>(kind, leftSide, rightSide, function);
    return left.result(phase(name(kind, left, right), left.rewrites(), pairing), result);
  }

  /** A semi-join or anti-join, which needs only the keys of its right side. */
  static <L, R> Relation<L> filter(
      JoinKind kind, Relation<L> left, Relation<R> right, On<? super L, ? super R> given) {
    On<L, R> on = Erased.cast(given);
    Side<R> rightSide = Side.of(kind.step, right, on.right, on.nullsMatch);
    Side.of(kind.step, left, on.left, on.nullsMatch).requireComparable(kind.step, rightSide);
    BoundKey<R, Object> key = Erased.cast(rightSide.bound());
    Relation<Object> keys =
        right.each(
            "(keys of " + Declared.label(right.type()) + ")",
            key.type(),
            (record, out) -> out.write(key.apply(record)));
    On<L, Object> onKeys = On.keys(on.left, rightSide.keyOfKeys());
    return of(
            kind,
            left,
            keys,
            on.nullsMatch ? onKeys.matchingNulls() : onKeys,
            left.type(),
            (record, unused) -> record)
        .named(name(kind, left, right));
  }

  private static <L, R, O> Phase phase(String name, Rewrites rewrites, Pairing<L, R, O> pairing) {
    JoinKind kind = pairing.kind();
    Phase phase = rewrites.phase(name);
    Tagged.read(phase, pairing.right(), MergeJoin.RIGHT, 2, kind.keepsUnmatchedRight);
    Tagged.read(phase, pairing.left(), MergeJoin.LEFT, 2, kind.keepsUnmatchedLeft);
    Tagged.group(phase, List.of(pairing.right(), pairing.left()));
    phase.reduce(new MergeJoin<>(pairing));
    HashJoin.offerRight(phase, pairing, rewrites.smallRight());
    HashJoin.offerLeft(phase, pairing, rewrites.smallLeft());
    return phase;
  }

  private static String name(JoinKind kind, Relation<?> left, Relation<?> right) {
    return kind.step + " " + Declared.label(left.type()) + " with " + Declared.label(right.type());
  }
}
