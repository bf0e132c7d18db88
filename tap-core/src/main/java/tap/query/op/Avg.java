package tap.query.op;

import tap.query.Tuple;

/** The mean of each input in each group, as a double. Null is an error. */
public final class Avg extends Summing {
  private static final long serialVersionUID = 1;

  @Override
  public Tuple finish(Total total) {
    return new Tuple(total.mean());
  }
}
