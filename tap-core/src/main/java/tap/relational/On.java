package tap.relational;

import tap.type.Key;
import tap.type.KeyFunction;

/**
 * The keys of a join. A key is null if it, or any part of a composite key, is: one of several
 * fields, or a field or element of the record, pair, row or list that a function returns.
 *
 * @param <L> the records on the left
 * @param <R> the records on the right
 */
public final class On<L, R> {
  final Key<L, ?> left;
  final Key<R, ?> right;
  final boolean nullsMatch;

  private On(Key<L, ?> left, Key<R, ?> right, boolean nullsMatch) {
    this.left = left;
    this.right = right;
    this.nullsMatch = nullsMatch;
  }

  /** Two keys, compared part by part. */
  public static <L, R> On<L, R> keys(Key<L, ?> left, Key<R, ?> right) {
    return new On<>(left, right, false);
  }

  /** The values of two functions. */
  public static <L, R, A, B> On<L, R> keys(KeyFunction<L, A> left, KeyFunction<R, B> right) {
    return keys(Key.of(left), Key.of(right));
  }

  /** Fields of each side, as in {@code fields("from, day", "id, day")}. */
  public static <L, R> On<L, R> fields(String left, String right) {
    return keys(Key.<L>fields(left), Key.<R>fields(right));
  }

  /** Fields that have the same names on both sides. */
  public static <L, R> On<L, R> fields(String both) {
    return fields(both, both);
  }

  /** These keys, and the values of two more functions. */
  public <A, B> On<L, R> and(KeyFunction<L, A> leftPart, KeyFunction<R, B> rightPart) {
    return new On<>(left.then(Key.of(leftPart)), right.then(Key.of(rightPart)), nullsMatch);
  }

  /** The same keys, with null equal to null. */
  public On<L, R> matchingNulls() {
    return new On<>(left, right, true);
  }
}
