package tap.query;

/** What a {@link CascalogAggregator} is given. */
public interface AggregatorCall extends OperationCall {
  /** The group's keys. */
  TupleEntry getGroup();

  /** The current row's inputs. They may be kept. */
  TupleEntry getArguments();

  /** Takes the outputs. */
  TupleEntryCollector getOutputCollector();
}
