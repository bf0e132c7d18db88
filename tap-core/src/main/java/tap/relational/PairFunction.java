package tap.relational;

import java.io.Serializable;

/** Makes one value from two. What it captures must be serializable. */
@FunctionalInterface
public interface PairFunction<A, B, O> extends Serializable {
  /** The result for two values. */
  O apply(A first, B second);
}
