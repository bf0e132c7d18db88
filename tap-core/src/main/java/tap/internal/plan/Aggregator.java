package tap.internal.plan;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;

/**
 * An aggregate with its finisher. They are copied into a task together, since they may share
 * objects. The methods here refuse a null accumulator.
 */
@SuppressWarnings("NullAway") // Records and keys are null only where their type allows it.
public record Aggregator(
    Aggregate<@Nullable Object, Object, Object> aggregate,
    Aggregate.@Nullable Finisher<@Nullable Object, Object, Object> finisher)
    implements Serializable {
  private static final String NEVER_NULL = "an aggregate's accumulator must not be null";

  @SuppressWarnings("unchecked")
  public static Aggregator of(
      Aggregate<?, ?, ?> aggregate, Aggregate.@Nullable Finisher<?, ?, ?> finisher) {
    return new Aggregator(
        (Aggregate<@Nullable Object, Object, Object>) aggregate,
        (Aggregate.Finisher<@Nullable Object, Object, Object>) finisher);
  }

  public Object create() {
    return Objects.requireNonNull(aggregate.create(), NEVER_NULL);
  }

  public Object add(Object accumulator, @Nullable Object record) {
    return Objects.requireNonNull(aggregate.add(accumulator, record), NEVER_NULL);
  }

  public Object merge(Object earlier, Object later) {
    return Objects.requireNonNull(aggregate.merge(earlier, later), NEVER_NULL);
  }

  /** The output record of a group. The key is null for the global group. */
  public @Nullable Object finish(@Nullable Object key, Object accumulator) {
    Object result = aggregate.finish(accumulator);
    return finisher == null ? result : finisher.apply(key, result);
  }

  List<Object> code() {
    return finisher == null ? List.of(aggregate) : List.of(aggregate, finisher);
  }
}
