package tap;

import java.io.Serializable;

/** A mapper as a lambda. What it captures must be serializable. */
@FunctionalInterface
public interface MapFunction<In, Out> extends Serializable {
  /** Writes any number of records for one record. */
  void map(In in, TapContext<Out> context) throws Exception;
}
