package tap.query;

/** Options of a query. Use a static method, or {@code .predicate(Option.SORT, "?x")}. */
public enum Option {
  /** See {@link #distinct}. */
  DISTINCT,
  /** See {@link #sort}. */
  SORT,
  /** See {@link #reverse}. */
  REVERSE,
  /** See {@link #trap}. */
  TRAP;

  /** Whether a query without aggregators drops duplicate rows. By default it does. */
  public static Predicate distinct(boolean distinct) {
    return new Predicate(DISTINCT, new Fields(distinct));
  }

  /** The order in which aggregators and buffers see the rows of a group. */
  public static Predicate sort(Fields variables) {
    return new Predicate(SORT, variables);
  }

  /** Whether {@link #sort} is descending, in all its variables. */
  public static Predicate reverse(boolean reverse) {
    return new Predicate(REVERSE, new Fields(reverse));
  }

  /**
   * Sets aside, in a {@link QueryTap} or a {@code Pipe}, each row on which an operation of this
   * query throws. Without a trap the run fails.
   */
  public static Predicate trap(Object sink) {
    return new Predicate(TRAP, new Fields(sink));
  }
}
