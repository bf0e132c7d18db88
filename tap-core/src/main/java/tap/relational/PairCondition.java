package tap.relational;

import java.io.Serializable;

/** A test of two records. What it captures must be serializable. */
@FunctionalInterface
public interface PairCondition<A, B> extends Serializable {
  /** Whether the two pass. */
  boolean test(A first, B second);
}
