package tap;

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
}
