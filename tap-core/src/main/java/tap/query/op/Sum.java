package tap.query.op;

import tap.relational.Aggregates;

/**
 * The sum of each input in each group. Whole numbers give a long, and overflow throws; doubles are
 * added exactly and rounded once. Null is an error.
 */
public final class Sum extends BuiltInAggregator {
  private static final long serialVersionUID = 1;

  /** The aggregator. */
  public Sum() {
    super(Scope.EACH_COLUMN, Aggregates.sum(value -> (Number) value));
  }
}
