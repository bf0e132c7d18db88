package tap.query.op;

import java.util.Iterator;
import tap.query.BufferCall;
import tap.query.FlowProcess;
import tap.query.Tuple;
import tap.query.TupleEntry;

/** A {@link Limit} with a last output: the rank, as a long from 1. Ties get different ranks. */
public final class LimitRank extends SelectingBuffer {
  private static final long serialVersionUID = 1;

  /** Keeps {@code n} rows. */
  public LimitRank(int n) {
    super(n);
  }

  @Override
  protected void checkArity(int inputs, int outputs) {
    takes(outputs == inputs + 1, "one output for each input, and one for the rank");
    super.checkArity(inputs, inputs);
  }

  @Override
  public void operate(FlowProcess flowProcess, BufferCall call) {
    Iterator<TupleEntry> rows = call.getArgumentsIterator();
    for (long rank = 1; rank <= n && rows.hasNext(); rank++) {
      Tuple ranked = rows.next().getTuple();
      ranked.add(rank);
      call.getOutputCollector().add(ranked);
    }
  }
}
