package tap.relational;

import tap.Phase;
import tap.Pipe;
import tap.type.BoundKey;

/**
 * The plans that index a join's small side and shuffle nothing of the other.
 *
 * <p>No one task can tell that a record of the small side has no match anywhere. Where that
 * matters, a first pass over the large side gathers the keys that match, and the small side is then
 * looked up among those.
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
      Probe.Handler<R, Object, O> unmatched =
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
      Probe.Handler<L, Object, O> filter =
          (record, matches, out) -> pairing.alone(record, matches.hasNext(), out);
      Phase shortcut = probing(new Phase(), small, matched(small, pairing.right()), filter);
      join.whenSmall(small.pipe(), maxBytes, shortcut);
    }
  }

  /** The keys that both sides have, each once. */
  private static <S, B> Side<Object> matched(Side<S> small, Side<B> large) {
    BoundKey<B, Object> key = Erased.cast(large.bound());
    Probe.Handler<B, S, Object> keyOfMatch =
        (record, matches, out) -> {
          if (matches.hasNext()) {
            out.write(key.apply(record));
          }
        };
    Pipe<Object> hits = Pipe.of(key.type());
    probing(new Phase(), large, small, keyOfMatch).writes(hits);
    return Side.of("join", Relation.of(hits).distinct(), large.keyOfKeys(), true);
  }

  private static <L, R, O> Phase probing(
      Phase phase, Side<L> read, Side<R> indexed, Probe.Handler<L, R, O> handler) {
    return phase.reads(read.pipe(), new Probe<>(read, indexed, handler)).dependsOn(indexed.pipe());
  }
}
