package tap.query;

import tap.Aggregate;

/**
 * An {@link Aggregate} from tuples of inputs to a tuple of outputs. It runs before the shuffle as
 * well as after it, unless the query has a sort or an aggregator that cannot. There its counters
 * are dropped and {@code cleanup} is not called.
 *
 * @param <A> the accumulator
 */
public abstract non-sealed class MergeableAggregator<A> extends Operation
    implements Aggregate<Tuple, A, Tuple> {
  private static final long serialVersionUID = 1;

  /** What is added to the accumulator. */
  public enum Scope {
    /** The inputs of each row. */
    ROWS,
    /** Each different tuple of inputs once. No group's tuples need fit in memory. */
    DISTINCT_ROWS,
    /** One input: a predicate with several has an accumulator, and an output, for each. */
    EACH_COLUMN
  }

  private final Scope scope;

  /** For subclasses. */
  protected MergeableAggregator(Scope scope) {
    this.scope = scope;
  }

  final Scope scope() {
    return scope;
  }
}
