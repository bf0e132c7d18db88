package tap;

import java.io.Serializable;

/**
 * Turns each input record into any number of records. Override exactly one {@code map}: with {@code
 * out} when {@code Out} is a mutable class, without it when {@code Out} is immutable (a Java
 * record, a string, a Protobuf message).
 *
 * <p>Each split of the input gets its own copy of the mapper, so fields need no locking. Each
 * {@code in} is a fresh object that may be kept.
 */
public abstract class BaseMapper<In, Out> implements Serializable {
  private static final long serialVersionUID = 1;

  /** For subclasses. */
  protected BaseMapper() {}

  /** Runs before the first record of a split. */
  public void setup(TapContext<Out> context) throws Exception {}

  /** Maps one record. {@code out} is a fresh object to fill and write, as often as needed. */
  public void map(In in, Out out, TapContext<Out> context) throws Exception {
    map(in, context);
  }

  /** Maps one record to records that this method creates. */
  public void map(In in, TapContext<Out> context) throws Exception {
    throw new UnsupportedOperationException(getClass().getName() + " has no map(in, context)");
  }

  /** Runs after the last record of a split, unless the task failed. It may still write. */
  public void cleanup(TapContext<Out> context) throws Exception {}
}
