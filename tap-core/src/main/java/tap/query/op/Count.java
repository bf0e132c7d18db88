package tap.query.op;

import tap.relational.Aggregates;

/** The number of rows in each group, as a long. */
public final class Count extends BuiltInAggregator {
  private static final long serialVersionUID = 1;

  /** The aggregator. */
  public Count() {
    super(Scope.ROWS, Aggregates.count());
  }

  @Override
  protected void checkArity(int inputs, int outputs) {
    takes(inputs == 0 && outputs == 1, "no input and has 1 output");
  }
}
