package tap.query.op;

/** The least number of each input in each group. Null is an error. */
public final class Min extends Extreme {
  private static final long serialVersionUID = 1;

  /** The aggregator. */
  public Min() {
    super(-1);
  }
}
