package tap.query;

/** Gives any number of tuples for each group. It must be the query's only aggregator. */
public abstract non-sealed class CascalogBuffer extends Operation {
  private static final long serialVersionUID = 1;

  /** For subclasses. */
  protected CascalogBuffer() {}

  /** Goes through one group, in the order of {@link Option#sort}, and adds its tuples. */
  public abstract void operate(FlowProcess flowProcess, BufferCall call);
}
