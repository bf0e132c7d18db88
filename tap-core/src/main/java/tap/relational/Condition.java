package tap.relational;

import java.io.Serializable;

/** A test of one record. What it captures must be serializable. */
@FunctionalInterface
public interface Condition<T> extends Serializable {
  /** Whether the record passes. */
  boolean test(T record);
}
