package tap.query;

/** What a {@link CascalogFunction} is given for each row. */
public interface FunctionCall extends OperationCall {
  /** The row's inputs. They may be kept. */
  TupleEntry getArguments();

  /** Takes the outputs. */
  TupleEntryCollector getOutputCollector();
}
