package tap.relational;

import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.RecordType;

/**
 * The joins of a {@link Relation}. Keys compare by value, an int equal to a long, and a null key
 * matches nothing unless {@link On#matchingNulls} is used. The order of the result is unspecified.
 *
 * <p>When the phase starts, a side of at most 96 MB is indexed and the other is read past it with
 * no shuffle, whatever the kind of join. Otherwise both are sorted and merged. Either way, any key
 * may have more rows than memory.
 */
public sealed interface Joinable<T> permits Relation {
  /** A result for each pair of records with equal keys. */
  default <R, K, L, O> Relation<O> join(
      Relation<R> right,
      KeyFunction<T, K> leftKey,
      KeyFunction<R, L> rightKey,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return join(right, On.keys(leftKey, rightKey), result, function);
  }

  /** A result for each pair of records with equal keys. */
  default <R, O> Relation<O> join(
      Relation<R> right,
      On<? super T, ? super R> on,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return join(right, on, Declared.type(result), function);
  }

  /** A result for each pair of records with equal keys. */
  default <R, O> Relation<O> join(
      Relation<R> right,
      On<? super T, ? super R> on,
      RecordType<O> result,
      PairFunction<T, R, O> function) {
    return Join.of(JoinKind.INNER, self(), right, on, result, function);
  }

  /** A join that also passes each unmatched record of this relation, with null as its partner. */
  default <R, K, L, O> Relation<O> leftJoin(
      Relation<R> right,
      KeyFunction<T, K> leftKey,
      KeyFunction<R, L> rightKey,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return leftJoin(right, On.keys(leftKey, rightKey), result, function);
  }

  /** A join that also passes each unmatched record of this relation, with null as its partner. */
  default <R, O> Relation<O> leftJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return leftJoin(right, on, Declared.type(result), function);
  }

  /** A join that also passes each unmatched record of this relation, with null as its partner. */
  default <R, O> Relation<O> leftJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      RecordType<O> result,
      PairFunction<T, R, O> function) {
    return Join.of(JoinKind.LEFT, self(), right, on, result, function);
  }

  /** A join that also passes each unmatched record of {@code right}, with null as its partner. */
  default <R, K, L, O> Relation<O> rightJoin(
      Relation<R> right,
      KeyFunction<T, K> leftKey,
      KeyFunction<R, L> rightKey,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return rightJoin(right, On.keys(leftKey, rightKey), result, function);
  }

  /** A join that also passes each unmatched record of {@code right}, with null as its partner. */
  default <R, O> Relation<O> rightJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return rightJoin(right, on, Declared.type(result), function);
  }

  /** A join that also passes each unmatched record of {@code right}, with null as its partner. */
  default <R, O> Relation<O> rightJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      RecordType<O> result,
      PairFunction<T, R, O> function) {
    return Join.of(JoinKind.RIGHT, self(), right, on, result, function);
  }

  /** A join that also passes the unmatched records of both sides, with null as their partner. */
  default <R, K, L, O> Relation<O> fullJoin(
      Relation<R> right,
      KeyFunction<T, K> leftKey,
      KeyFunction<R, L> rightKey,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return fullJoin(right, On.keys(leftKey, rightKey), result, function);
  }

  /** A join that also passes the unmatched records of both sides, with null as their partner. */
  default <R, O> Relation<O> fullJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return fullJoin(right, on, Declared.type(result), function);
  }

  /** A join that also passes the unmatched records of both sides, with null as their partner. */
  default <R, O> Relation<O> fullJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      RecordType<O> result,
      PairFunction<T, R, O> function) {
    return Join.of(JoinKind.FULL, self(), right, on, result, function);
  }

  /** The records that have a match, each as often as before however many matches it has. */
  default <R, K, L> Relation<T> semiJoin(
      Relation<R> right, KeyFunction<T, K> leftKey, KeyFunction<R, L> rightKey) {
    return semiJoin(right, On.keys(leftKey, rightKey));
  }

  /** The records that have a match, each as often as before however many matches it has. */
  default <R> Relation<T> semiJoin(Relation<R> right, On<? super T, ? super R> on) {
    return Join.filter(JoinKind.SEMI, self(), right, on);
  }

  /** The records that have no match, as with SQL's {@code NOT EXISTS}. */
  default <R, K, L> Relation<T> antiJoin(
      Relation<R> right, KeyFunction<T, K> leftKey, KeyFunction<R, L> rightKey) {
    return antiJoin(right, On.keys(leftKey, rightKey));
  }

  /** The records that have no match, as with SQL's {@code NOT EXISTS}. */
  default <R> Relation<T> antiJoin(Relation<R> right, On<? super T, ? super R> on) {
    return Join.filter(JoinKind.ANTI, self(), right, on);
  }

  /** A result for every pair of records. */
  default <R, O> Relation<O> crossJoin(
      Relation<R> right, Class<O> result, PairFunction<T, R, O> function) {
    return crossJoin(right, Declared.type(result), function);
  }

  /** A result for every pair of records. */
  default <R, O> Relation<O> crossJoin(
      Relation<R> right, RecordType<O> result, PairFunction<T, R, O> function) {
    On<T, R> always = On.keys(Key.<T>none(), Key.<R>none());
    return Join.of(JoinKind.CROSS, self(), right, always, result, function);
  }

  private Relation<T> self() {
    return (Relation<T>) this;
  }
}
