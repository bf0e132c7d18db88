package tap.query.op;

import tap.query.Tuple;

/**
 * The sum of each input in each group. Whole numbers give a long, and overflow throws; doubles are
 * added exactly and rounded once. Null is an error.
 */
public final class Sum extends Summing {
  private static final long serialVersionUID = 1;

  @Override
  public Tuple finish(Total total) {
    return new Tuple(total.sum());
  }
}
