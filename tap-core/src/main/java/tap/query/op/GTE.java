package tap.query.op;

/** A filter: each number is at least the next. */
public final class GTE extends Comparison {
  private static final long serialVersionUID = 1;

  @Override
  boolean holds(int order) {
    return order >= 0;
  }
}
