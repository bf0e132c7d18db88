package tap.query.op;

import tap.relational.Aggregates;

/** The mean of each input in each group, as a double. Null is an error. */
public final class Avg extends BuiltInAggregator {
  private static final long serialVersionUID = 1;

  /** The aggregator. */
  public Avg() {
    super(Scope.EACH_COLUMN, Aggregates.average(value -> (Number) value));
  }
}
