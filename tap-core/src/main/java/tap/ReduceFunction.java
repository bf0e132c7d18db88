package tap;

import java.io.Serializable;

/** A reducer or combiner as a lambda. What it captures must be serializable. */
@FunctionalInterface
public interface ReduceFunction<In, Out> extends Serializable {
  /** Writes any number of records for one group. */
  void reduce(Iterable<In> in, TapContext<Out> context) throws Exception;
}
