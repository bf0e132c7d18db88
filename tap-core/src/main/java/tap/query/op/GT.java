package tap.query.op;

/** A filter: each number is greater than the next. */
public final class GT extends Comparison {
  private static final long serialVersionUID = 1;

  @Override
  boolean holds(int order) {
    return order > 0;
  }
}
