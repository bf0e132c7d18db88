package tap.query.op;

import java.util.Iterator;
import tap.query.BufferCall;
import tap.query.FlowProcess;
import tap.query.TupleEntry;

/** A buffer: the first rows of each group, in the order of {@code Option.sort}. */
public final class Limit extends SelectingBuffer {
  private static final long serialVersionUID = 1;

  /**
   * Keeps {@code n} rows. Give the outputs new names: an output variable that is bound is a key.
   */
  public Limit(int n) {
    super(n);
  }

  @Override
  public void operate(FlowProcess flowProcess, BufferCall call) {
    Iterator<TupleEntry> rows = call.getArgumentsIterator();
    for (int taken = 0; taken < n && rows.hasNext(); taken++) {
      call.getOutputCollector().add(rows.next());
    }
  }
}
