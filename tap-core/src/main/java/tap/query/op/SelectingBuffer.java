package tap.query.op;

import tap.query.CascalogBuffer;

/** A buffer that keeps at most {@code n} rows of each group. */
abstract class SelectingBuffer extends CascalogBuffer {
  private static final long serialVersionUID = 1;

  final int n;

  SelectingBuffer(int n) {
    this.n = n;
  }

  @Override
  protected void checkArity(int inputs, int outputs) {
    takes(n >= 0, "a number of rows that is 0 or more, not " + n);
    takes(outputs == inputs, "one output for each input");
  }
}
