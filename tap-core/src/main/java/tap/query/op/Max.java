package tap.query.op;

import tap.relational.Aggregates;

/** The greatest number of each input in each group. Null is an error. */
public final class Max extends BuiltInAggregator {
  private static final long serialVersionUID = 1;

  /** The aggregator. */
  public Max() {
    super(Scope.EACH_COLUMN, Aggregates.max(value -> value));
  }
}
