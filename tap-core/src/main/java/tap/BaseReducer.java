package tap;

import java.io.Serializable;

/**
 * Turns each group of records into any number of records. Override exactly one {@code reduce}: with
 * {@code out} when {@code Out} is a mutable class, without it when {@code Out} is immutable.
 *
 * <p>A group's records come in the order of {@code sortBy}, then in input order, each a fresh
 * object that may be kept. A group may be larger than memory, so it can be iterated only once; to
 * go over it again, add it to a {@link TapContext#spool spool}.
 *
 * <p>As a combiner, a reducer runs zero or more times on parts of a group. It must then be
 * associative and commutative, and write records with the group's key.
 */
public abstract class BaseReducer<In, Out> implements Serializable {
  private static final long serialVersionUID = 1;

  /** For subclasses. */
  protected BaseReducer() {}

  /** Runs before the first group of a partition. */
  public void setup(TapContext<Out> context) throws Exception {}

  /** Reduces one group. {@code out} is a fresh object to fill and write, as often as needed. */
  public void reduce(Iterable<In> in, Out out, TapContext<Out> context) throws Exception {
    reduce(in, context);
  }

  /** Reduces one group to records that this method creates. */
  public void reduce(Iterable<In> in, TapContext<Out> context) throws Exception {
    throw new UnsupportedOperationException(getClass().getName() + " has no reduce(in, context)");
  }

  /** Runs after the last group of a partition, unless the task failed. It may still write. */
  public void cleanup(TapContext<Out> context) throws Exception {}
}
