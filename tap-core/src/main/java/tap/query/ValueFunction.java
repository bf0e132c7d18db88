package tap.query;

import org.jspecify.annotations.Nullable;

/**
 * Computes one value from each row, as arithmetic and lambdas do. A predicate's only field list is
 * its inputs, and without an output it keeps the rows whose value is neither null nor false.
 */
public abstract non-sealed class ValueFunction extends Operation {
  private static final long serialVersionUID = 1;

  /** For subclasses. */
  protected ValueFunction() {}

  /**
   * The value. A {@link Tuple}, or a list when there are several outputs, is spread over the
   * outputs. A {@link java.util.stream.Stream} gives one row for each of its elements.
   */
  public abstract @Nullable Object apply(Tuple inputs);
}
