package tap.query;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an operation of any kind is handed. Whoever runs it sets the fields before each call. */
final class CallState implements FilterCall, FunctionCall, AggregatorCall, BufferCall {
  private static final TupleEntry NONE = new TupleEntry(List.of(), new Tuple());

  private final List<String> names;
  private final TupleEntryCollector collector;
  private @Nullable Object context;
  TupleEntry arguments = NONE;
  TupleEntry group = NONE;
  Iterator<TupleEntry> rows = Collections.emptyIterator();

  CallState(List<String> names, TupleEntryCollector collector) {
    this.names = names;
    this.collector = collector;
  }

  @Override
  public @Nullable Object getContext() {
    return context;
  }

  @Override
  public void setContext(@Nullable Object context) {
    this.context = context;
  }

  @Override
  public Fields getArgumentFields() {
    return new Fields(names);
  }

  @Override
  public TupleEntry getArguments() {
    return arguments;
  }

  @Override
  public TupleEntry getGroup() {
    return group;
  }

  @Override
  public Iterator<TupleEntry> getArgumentsIterator() {
    return rows;
  }

  @Override
  public TupleEntryCollector getOutputCollector() {
    return collector;
  }
}
