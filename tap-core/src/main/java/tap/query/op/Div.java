package tap.query.op;

import tap.query.Tuple;
import tap.query.ValueFunction;

/** The first input divided by the others, as a double; of one, its inverse. Zero throws. */
public final class Div extends ValueFunction {
  private static final long serialVersionUID = 1;

  @Override
  protected void checkArity(int inputs, int outputs) {
    takes(inputs > 0 && outputs <= 1, "at least 1 input and at most 1 output");
  }

  @Override
  public Object apply(Tuple inputs) {
    int next = inputs.size() > 1 ? 1 : 0;
    double result = next == 0 ? 1 : Numbers.require(inputs.get(0)).doubleValue();
    for (; next < inputs.size(); next++) {
      double divisor = Numbers.require(inputs.get(next)).doubleValue();
      if (divisor == 0) {
        throw new ArithmeticException("division by zero");
      }
      result /= divisor;
    }
    return result;
  }
}
