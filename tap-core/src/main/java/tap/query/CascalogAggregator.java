package tap.query;

/**
 * Goes through each group after the shuffle, with its state in the call's context. Several may
 * share a query; a group then gives every combination of their tuples.
 */
public abstract non-sealed class CascalogAggregator extends Operation {
  private static final long serialVersionUID = 1;

  /** For subclasses. */
  protected CascalogAggregator() {}

  /** Runs before a group's rows. */
  public abstract void start(FlowProcess flowProcess, AggregatorCall call);

  /** Runs for each row, in the order of {@link Option#sort}. */
  public abstract void aggregate(FlowProcess flowProcess, AggregatorCall call);

  /** Runs after a group's rows, and adds its tuples. */
  public abstract void complete(FlowProcess flowProcess, AggregatorCall call);
}
