package tap.query.op;

import tap.query.MergeableAggregator;
import tap.query.Tuple;

/** Adds up each input column exactly. */
abstract class Summing extends MergeableAggregator<Total> {
  private static final long serialVersionUID = 1;

  Summing() {
    super(Scope.EACH_COLUMN);
  }

  @Override
  public final Total create() {
    return new Total();
  }

  @Override
  public final Total add(Total total, Tuple input) {
    total.add(Numbers.require(input.get(0)));
    return total;
  }

  @Override
  public final Total merge(Total earlier, Total later) {
    earlier.merge(later);
    return earlier;
  }
}
