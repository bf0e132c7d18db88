package tap.query.op;

import tap.relational.Aggregates;

/** The least number of each input in each group. Null is an error. */
public final class Min extends BuiltInAggregator {
  private static final long serialVersionUID = 1;

  /** The aggregator. */
  public Min() {
    super(Scope.EACH_COLUMN, Aggregates.min(value -> value));
  }
}
