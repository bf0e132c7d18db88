package tap;

import java.io.Serializable;
import java.lang.reflect.Type;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tap.internal.generics.TypeArguments;
import tap.type.RecordType;

/**
 * Sums up a group in an accumulator. Parts of a group are summed up apart, before the shuffle, and
 * then merged, so these laws must hold:
 *
 * <ul>
 *   <li>{@code merge} is associative, and {@code create()} is its identity;
 *   <li>{@code add(a, x)} equals {@code merge(a, add(create(), x))}.
 * </ul>
 *
 * <p>Records are added and accumulators merged in input order, so {@code merge} need only be
 * commutative if the result should not depend on that order. Methods may change and return their
 * first argument. Each task has its own copy of the aggregate.
 *
 * @param <In> the records added
 * @param <Acc> the accumulator: a record type, never null
 * @param <Out> the result
 */
public interface Aggregate<In, Acc, Out> extends Serializable {
  /** Runs first on each task's copy. {@code parameters} answers as {@link TapContext#get} does. */
  default void setup(Function<String, @Nullable String> parameters) {}

  /**
   * What to run on records of a type, asked when the pipeline is planned. A generic aggregate finds
   * its fields and its accumulator's type here.
   *
   * @throws tap.type.TypeException if it cannot work on such records
   */
  default Aggregate<In, ?, Out> fittedTo(RecordType<In> input) {
    return this;
  }

  /** The accumulator of no records. */
  Acc create();

  /** Adds a record, which may be kept. */
  Acc add(Acc accumulator, In record);

  /** Merges the accumulators of two parts of a group. */
  Acc merge(Acc earlier, Acc later);

  /** The result for a whole group. */
  Out finish(Acc accumulator);

  /** How accumulators are stored. By default, as the class's own type argument says. */
  @SuppressWarnings("unchecked")
  default RecordType<Acc> accumulatorType() {
    Type type = TypeArguments.argument(getClass(), Aggregate.class, 1);
    return (RecordType<Acc>) (type == null ? RecordType.any() : RecordType.of(type));
  }

  /** What messages and unnamed phases call it: by default its class's name, which may be empty. */
  default String describe() {
    return getClass().getSimpleName();
  }

  /** Makes a group's output record from its key and its result. */
  @FunctionalInterface
  interface Finisher<K, R, Out> extends Serializable {
    /** The key is a function's value, a single field's value, or a {@code Row} of several. */
    Out apply(K key, R result);
  }
}
