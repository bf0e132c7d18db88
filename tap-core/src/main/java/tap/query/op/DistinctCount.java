package tap.query.op;

import tap.relational.Aggregates;

/** The number of different tuples of its inputs in each group, as a long. */
public final class DistinctCount extends BuiltInAggregator {
  private static final long serialVersionUID = 1;

  /** The aggregator. */
  public DistinctCount() {
    super(Scope.DISTINCT_ROWS, Aggregates.count());
  }

  @Override
  protected void checkArity(int inputs, int outputs) {
    takes(inputs > 0 && outputs == 1, "at least 1 input and has 1 output");
  }
}
