package tap.relational;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import tap.TapContext;

/**
 * What a join writes for a record, once a strategy has found the records with its key.
 *
 * @param condition for a semi-join or anti-join, what such a record must also pass to be a match
 */
record Pairing<L, R, O>(
    JoinKind kind,
    Side<L> left,
    Side<R> right,
    PairFunction<L, R, O> function,
    @Nullable PairCondition<L, R> condition)
    implements Probe.Handler<L, R, O> {

  Pairing<R, L, O> swapped() {
    PairFunction<L, R, O> original = function;
    return new Pairing<>(
        kind.swapped(), right, left, (second, first) -> original.apply(first, second), null);
  }

  @Override
  public void accept(L record, Iterator<R> matches, TapContext<O> out) {
    if (matches.hasNext() && !kind.filters()) {
      matched(record, matches, out);
    } else {
      alone(record, anyPasses(record, matches), out);
    }
  }

  @Override
  public boolean dropsUnmatched() {
    return !kind.keepsUnmatchedLeft;
  }

  private boolean anyPasses(L record, Iterator<R> candidates) {
    if (condition == null) {
      return candidates.hasNext();
    }
    while (candidates.hasNext()) {
      if (condition.test(record, candidates.next())) {
        return true;
      }
    }
    return false;
  }

  private void matched(L record, Iterator<R> matches, TapContext<O> out) {
    while (matches.hasNext()) {
      R match = matches.next();
      // The function may change its arguments, so each call gets its own.
      out.write(function.apply(matches.hasNext() ? left.type().copy(record) : record, match));
    }
  }

  /** Handles a record that is unmatched, or whose matches do not matter. */
  void alone(L record, boolean hasMatch, TapContext<O> out) {
    if (hasMatch ? kind == JoinKind.SEMI : kind.keepsUnmatchedLeft) {
      out.write(function.apply(record, Erased.cast(null)));
    }
  }

  void unmatchedRight(R record, TapContext<O> out) {
    out.write(function.apply(Erased.cast(null), record));
  }
}
