package tap.relational;

import java.util.Iterator;
import tap.Phase;
import tap.Pipe;
import tap.TapContext;

/**
 * The plans that index a join's small side and shuffle nothing of the other.
 *
 * <p>No one task can tell that a record of the small side has no match anywhere. Where that
 * matters, a first pass over the large side gathers one small record for each key that is matched,
 * and the small side is then looked up among those.
 */
final class HashJoin {
  private HashJoin() {}

  /** Makes this the plan of a join whose right side has at most so many bytes. */
  static <L, R, O> void offerRight(Phase join, Pairing<L, R, O> pairing, long maxBytes) {
    if (maxBytes < 0) {
      return;
    }
    Side<L> large = pairing.left();
    Side<R> small = pairing.right();
    Phase shortcut = probing(new Phase(), large, small, pairing);
    if (pairing.kind().keepsUnmatchedRight) {
      Probe.Handler<R, R, O> unmatched =
          (record, matches, out) -> {
            if (!matches.hasNext()) {
              pairing.unmatchedRight(record, out);
            }
          };
      probing(shortcut, small, matched(small, large), unmatched);
    }
    join.whenSmall(small.pipe(), maxBytes, shortcut);
  }

  /** The same for the left side. */
  static <L, R, O> void offerLeft(Phase join, Pairing<L, R, O> pairing, long maxBytes) {
    if (!pairing.kind().filters()) {
      offerRight(join, pairing.swapped(), maxBytes);
    } else if (maxBytes >= 0) {
      Side<L> small = pairing.left();
      Probe.Handler<L, L, O> filter =
          (record, matches, out) -> pairing.alone(record, matches.hasNext(), out);
      Phase shortcut = probing(new Phase(), small, matched(small, pairing.right()), filter);
      join.whenSmall(small.pipe(), maxBytes, shortcut);
    }
  }

  /** One record of the small side for each of its keys that the large side has. */
  private static <S, B> Side<S> matched(Side<S> small, Side<B> large) {
    Pipe<S> hits = Pipe.of(small.type());
    HashJoin.<B, S, S>probing(new Phase(), large, small, HashJoin::writeFirst).writes(hits);
    Pipe<S> once = Relation.of(hits).groupBy(small.key()).reduce((first, later) -> first).pipe();
    return new Side<>(once, small.type(), small.key(), small.bound(), small.nulls());
  }

  private static <B, S> void writeFirst(B unused, Iterator<S> matches, TapContext<S> out) {
    if (matches.hasNext()) {
      out.write(matches.next());
    }
  }

  private static <L, R, O> Phase probing(
      Phase phase, Side<L> read, Side<R> indexed, Probe.Handler<L, R, O> handler) {
    return phase.reads(read.pipe(), new Probe<>(read, indexed, handler)).dependsOn(indexed.pipe());
  }
}
