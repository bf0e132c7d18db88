package tap.query.op;

/** A filter: each number is less than the next. */
public final class LT extends Comparison {
  private static final long serialVersionUID = 1;

  @Override
  boolean holds(int order) {
    return order < 0;
  }
}
