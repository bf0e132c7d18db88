package tap.query.op;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import tap.query.BufferCall;
import tap.query.FlowProcess;
import tap.query.TupleEntry;

/** A buffer: rows of each group chosen at random. The same input gives the same rows. */
public final class FixedSample extends SelectingBuffer {
  private static final long serialVersionUID = 1;

  /** Keeps {@code n} rows. */
  public FixedSample(int n) {
    super(n);
  }

  @Override
  public void operate(FlowProcess flowProcess, BufferCall call) {
    SplittableRandom random = new SplittableRandom(call.getGroup().getTuple().hashCode());
    List<TupleEntry> reservoir = new ArrayList<>();
    Iterator<TupleEntry> rows = call.getArgumentsIterator();
    for (long seen = 1; rows.hasNext(); seen++) {
      TupleEntry row = rows.next();
      if (seen <= n) {
        reservoir.add(row);
      } else if (random.nextLong(seen) < n) {
        reservoir.set(random.nextInt(n), row);
      }
    }
    reservoir.forEach(call.getOutputCollector()::add);
  }
}
