package tap;

import java.util.List;

/**
 * A side input by key, from {@link TapContext#lookup}. Keys compare by value, and null equals null.
 *
 * @param <P> the records whose keys are looked up
 * @param <T> the records of the side input
 */
public interface Lookup<P, T> {
  /** The side input's records with the key of {@code probe}, in input order, as fresh objects. */
  Iterable<T> matches(P probe);

  /** Whether there is any such record. */
  boolean contains(P probe);

  /**
   * Promises, in a mapper's {@code setup}, that the mapper looks up its own input records here and
   * does nothing for those that have no match. Tap may then leave such records out as it reads
   * them.
   */
  default void skipUnmatchedInput() {}

  /** How many probes are best given to {@link #matchesOfEach} at once: 1 for a small index. */
  default int batchSize() {
    return 1;
  }

  /**
   * The matches of each probe. In a large index this is much faster than one search after another,
   * since the waits for memory overlap. The price is that an error names its input line less
   * exactly.
   */
  default List<Iterable<T>> matchesOfEach(List<P> probes) {
    return probes.stream().map(this::matches).toList();
  }
}
