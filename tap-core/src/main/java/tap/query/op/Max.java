package tap.query.op;

/** The greatest number of each input in each group. Null is an error. */
public final class Max extends Extreme {
  private static final long serialVersionUID = 1;

  /** The aggregator. */
  public Max() {
    super(1);
  }
}
