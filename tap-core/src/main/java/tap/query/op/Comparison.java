package tap.query.op;

import tap.query.CascalogFilter;
import tap.query.FilterCall;
import tap.query.FlowProcess;
import tap.query.Tuple;

/** A test of each number against the next, by magnitude. Nothing holds for NaN. */
abstract class Comparison extends CascalogFilter {
  private static final long serialVersionUID = 1;

  /** Whether the test holds for two numbers whose comparison gives this sign. */
  abstract boolean holds(int order);

  @Override
  protected final void checkArity(int inputs, int outputs) {
    takes(inputs > 0, "at least 1 input");
  }

  @Override
  public final boolean isKeep(FlowProcess flowProcess, FilterCall call) {
    Tuple inputs = call.getArguments().getTuple();
    Number previous = Numbers.require(inputs.get(0));
    for (int i = 1; i < inputs.size(); i++) {
      Number next = Numbers.require(inputs.get(i));
      if (!holds(previous, next)) {
        return false;
      }
      previous = next;
    }
    return true;
  }

  private boolean holds(Number a, Number b) {
    return switch (Numbers.wider(a, b)) {
      case LONG -> holds(Long.compare(a.longValue(), b.longValue()));
      case BIG_INTEGER, DECIMAL -> holds(Numbers.exact(a).compareTo(Numbers.exact(b)));
      case DOUBLE -> {
        double x = a.doubleValue();
        double y = b.doubleValue();
        yield !Double.isNaN(x) && !Double.isNaN(y) && holds(x < y ? -1 : x > y ? 1 : 0);
      }
    };
  }
}
