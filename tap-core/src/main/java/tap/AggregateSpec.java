package tap;

import java.io.Serializable;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tap.internal.declare.CodeSpec;
import tap.internal.declare.JavaTypes;
import tap.internal.declare.Problems;
import tap.internal.declare.Snapshots;
import tap.internal.plan.CallSite;
import tap.internal.plan.Fold;
import tap.internal.plan.Frozen;
import tap.internal.plan.Grouping;
import tap.internal.plan.Recipe;
import tap.type.RecordType;
import tap.type.TypeException;

/** An aggregate as it was passed to a phase. */
final class AggregateSpec implements CodeSpec<Grouping.Aggregation> {
  private final CallSite site = CallSite.here();
  private final UserFold fold;

  @SuppressWarnings("unchecked")
  AggregateSpec(Aggregate<?, ?, ?> aggregate, Aggregate.@Nullable Finisher<?, ?, ?> finisher) {
    fold =
        new UserFold(
            (Aggregate<@Nullable Object, Object, Object>) aggregate,
            (Aggregate.Finisher<@Nullable Object, Object, Object>) finisher);
  }

  @Override
  public CallSite site() {
    return site;
  }

  @Override
  public @Nullable String className() {
    String name = fold.aggregate().describe();
    return name.isEmpty() ? null : name;
  }

  @Override
  public @Nullable Type input() {
    return JavaTypes.argument(fold.aggregate().getClass(), Aggregate.class, 0);
  }

  @Override
  public @Nullable Type output() {
    return fold.finisher() == null
        ? JavaTypes.argument(fold.aggregate().getClass(), Aggregate.class, 2)
        : null;
  }

  @Override
  public Grouping.@Nullable Aggregation prepare(@Nullable RecordType<?> input, Problems problems) {
    try {
      UserFold fitted = input == null ? fold : fold.fittedTo(input);
      RecordType<?> accumulator = fitted.aggregate().accumulatorType();
      Frozen<UserFold> snapshot = Snapshots.take(fitted, label("aggregate"), site, problems);
      return snapshot == null
          ? null
          : new Grouping.Aggregation(new FoldRecipe(snapshot), accumulator);
    } catch (TypeException e) {
      problems.add(site, label("aggregate") + ": " + e.getMessage());
      return null;
    }
  }

  private record FoldRecipe(Frozen<UserFold> snapshot) implements Recipe<Fold> {
    @Override
    public Fold create() {
      return snapshot.thaw();
    }

    @Override
    public List<Object> code() {
      UserFold copy = snapshot.peek();
      return copy.finisher() == null
          ? List.of(copy.aggregate())
          : List.of(copy.aggregate(), copy.finisher());
    }
  }

  @SuppressWarnings("NullAway") // Null only where the record type allows it.
  private record UserFold(
      Aggregate<@Nullable Object, Object, Object> aggregate,
      Aggregate.@Nullable Finisher<@Nullable Object, Object, Object> finisher)
      implements Fold, Serializable {
    private static final String NEVER_NULL = "an aggregate's accumulator must not be null";

    @SuppressWarnings("unchecked")
    UserFold fittedTo(RecordType<?> input) {
      Aggregate<?, ?, Object> fitted = aggregate.fittedTo(input.erased());
      return new UserFold((Aggregate<@Nullable Object, Object, Object>) fitted, finisher);
    }

    @Override
    public void setup(Function<String, @Nullable String> parameters) {
      aggregate.setup(parameters);
    }

    @Override
    public Object create() {
      return Objects.requireNonNull(aggregate.create(), NEVER_NULL);
    }

    @Override
    public Object add(Object accumulator, @Nullable Object record) {
      return Objects.requireNonNull(aggregate.add(accumulator, record), NEVER_NULL);
    }

    @Override
    public Object merge(Object earlier, Object later) {
      return Objects.requireNonNull(aggregate.merge(earlier, later), NEVER_NULL);
    }

    @Override
    public @Nullable Object finish(@Nullable Object key, Object accumulator) {
      Object result = aggregate.finish(accumulator);
      return finisher == null ? result : finisher.apply(key, result);
    }
  }
}
