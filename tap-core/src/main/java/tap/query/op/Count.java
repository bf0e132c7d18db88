package tap.query.op;

/** The number of rows in each group, as a long. */
public final class Count extends Counting {
  private static final long serialVersionUID = 1;

  /** The aggregator. */
  public Count() {
    super(Scope.ROWS);
  }

  @Override
  protected void checkArity(int inputs, int outputs) {
    takes(inputs == 0 && outputs == 1, "no input and has 1 output");
  }
}
