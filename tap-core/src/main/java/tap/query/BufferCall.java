package tap.query;

import java.util.Iterator;

/** What a {@link CascalogBuffer} is given for each group. */
public interface BufferCall extends OperationCall {
  /** The group's keys. */
  TupleEntry getGroup();

  /** The inputs of the group's rows, in one pass. They may be kept. */
  Iterator<TupleEntry> getArgumentsIterator();

  /** Takes the outputs. */
  TupleEntryCollector getOutputCollector();
}
