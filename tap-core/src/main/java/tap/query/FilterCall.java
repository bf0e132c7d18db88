package tap.query;

/** What a {@link CascalogFilter} is given for each row. */
public interface FilterCall extends OperationCall {
  /** The row's inputs. They may be kept. */
  TupleEntry getArguments();
}
