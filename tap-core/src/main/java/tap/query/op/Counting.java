package tap.query.op;

import tap.query.MergeableAggregator;
import tap.query.Tuple;

/** Counts the tuples in its scope, as a long. */
abstract class Counting extends MergeableAggregator<Counting.Tally> {
  private static final long serialVersionUID = 1;

  static final class Tally {
    private long count;
  }

  Counting(Scope scope) {
    super(scope);
  }

  @Override
  public final Tally create() {
    return new Tally();
  }

  @Override
  public final Tally add(Tally tally, Tuple inputs) {
    tally.count++;
    return tally;
  }

  @Override
  public final Tally merge(Tally earlier, Tally later) {
    earlier.count += later.count;
    return earlier;
  }

  @Override
  public final Tuple finish(Tally tally) {
    return new Tuple(tally.count);
  }
}
