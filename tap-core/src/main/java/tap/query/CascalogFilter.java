package tap.query;

/** Decides which rows to keep. Given an output, it keeps them all and binds its answer instead. */
public abstract non-sealed class CascalogFilter extends Operation {
  private static final long serialVersionUID = 1;

  /** For subclasses. */
  protected CascalogFilter() {}

  /** Whether to keep the row. */
  public abstract boolean isKeep(FlowProcess flowProcess, FilterCall call);
}
