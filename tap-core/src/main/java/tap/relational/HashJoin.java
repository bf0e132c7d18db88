package tap.relational;

import tap.Phase;
import tap.Pipe;
import tap.type.BoundKey;
import tap.type.Key;

/**
 * The plans that index a join's small side and shuffle nothing of the other.
 *
 * <p>No one task can tell that a record of the small side has no match anywhere. Where that
 * matters, a first pass over the large side gathers what matches, and the small side is then looked
 * up in that.
 */
final class HashJoin {
  private HashJoin() {}

  /** Makes this the plan of a join whose right side has at most so many bytes. */
  static <L, R, O> void offerRight(
      Phase join, Pipe<L> large, Pipe<R> small, Pairing<L, R, O> pairing, long maxBytes) {
    if (maxBytes < 0) {
      return;
    }
    Phase shortcut = join.helper("hash join");
    probe(shortcut, large, pairing.left(), small, pairing.right(), pairing);
    if (pairing.kind().keepsUnmatchedRight) {
      Probe.Handler<R, Object, O> unmatched =
          (record, matches, out) -> {
            if (!matches.hasNext()) {
              pairing.unmatchedRight(record, out);
            }
          };
      Pipe<Object> keys = matchedKeys(join, large, pairing.left(), small, pairing.right());
      probe(shortcut, small, pairing.right(), keys, pairing.left().keys(), unmatched);
    }
    join.whenSmall(small, maxBytes, shortcut);
  }

  /** The same for the left side. */
  static <L, R, O> void offerLeft(
      Phase join, Pipe<L> small, Pipe<R> large, Pairing<L, R, O> pairing, long maxBytes) {
    if (!pairing.kind().filters()) {
      offerRight(join, large, small, pairing.swapped(), maxBytes);
      return;
    } else if (maxBytes < 0) {
      return;
    }
    Phase shortcut = join.helper("hash join");
    if (pairing.condition() == null) {
      Probe.Handler<L, Object, O> filter =
          (record, matches, out) -> pairing.alone(record, matches.hasNext(), out);
      Pipe<Object> keys = matchedKeys(join, large, pairing.right(), small, pairing.left());
      probe(shortcut, small, pairing.left(), keys, pairing.right().keys(), filter);
    } else {
      Probe.Handler<R, L, R> matching = new Probe.IfMatched<>(record -> record);
      Pipe<R> candidates = Pipe.of(pairing.right().type());
      Phase first = join.helper("matching records").writes(candidates);
      probe(first, large, pairing.right(), small, pairing.left(), matching);
      probe(shortcut, small, pairing.left(), candidates, pairing.right(), pairing);
    }
    join.whenSmall(small, maxBytes, shortcut);
  }

  /** The keys that both sides have, each once. */
  private static <B, S> Pipe<Object> matchedKeys(
      Phase join, Pipe<B> large, Side<B> largeSide, Pipe<S> small, Side<S> smallSide) {
    BoundKey<B, Object> key = Erased.cast(largeSide.bound());
    Probe.Handler<B, S, Object> keyOfMatch = new Probe.IfMatched<>(key::apply);
    Pipe<Object> keys = Pipe.of(key.type());
    Phase phase = join.helper("matching keys").shuffles(key.type()).groupBy(Key.whole());
    phase.aggregate(new Combinations.Nothing<>(), (distinct, unused) -> distinct).writes(keys);
    probe(phase, large, largeSide, small, smallSide, keyOfMatch);
    return keys;
  }

  private static <L, R, O> void probe(
      Phase phase,
      Pipe<L> read,
      Side<L> readSide,
      Pipe<R> indexed,
      Side<R> indexedSide,
      Probe.Handler<L, R, O> handler) {
    phase.reads(read, new Probe<>(readSide, indexed, indexedSide, handler)).dependsOn(indexed);
  }
}
