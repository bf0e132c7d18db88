package tap.query;

/** Gives any number of tuples for each row. A row for which it gives none is dropped. */
public abstract non-sealed class CascalogFunction extends Operation {
  private static final long serialVersionUID = 1;

  /** For subclasses. */
  protected CascalogFunction() {}

  /** Adds tuples that hold the outputs alone. */
  public abstract void operate(FlowProcess flowProcess, FunctionCall call);
}
