package tap.relational;

import java.io.Serializable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.internal.type.FunctionTypes;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * What {@link Aggregates} returns: a recipe that is fitted to a record type. Called directly, where
 * that type is not known, it works on self-describing values.
 */
final class BuiltIn<T, R> implements Aggregate<T, Object, R> {
  private static final long serialVersionUID = 1;

  /** Makes the aggregate for an input type, or throws {@link TypeException}. */
  interface Recipe<T, R> extends Serializable {
    Typed<T, R> bind(RecordType<T> input);
  }

  private final Recipe<T, R> recipe;
  private transient @Nullable Aggregate<T, Object, R> untyped;

  BuiltIn(Recipe<T, R> recipe) {
    this.recipe = recipe;
  }

  /** A recipe that aggregates a key of each record in place of the record. */
  static <T, V, R> Recipe<T, R> over(Key<T, V> value, boolean skipsNulls, Recipe<V, R> inner) {
    return input -> {
      BoundKey<T, V> bound = FunctionTypes.bind(value, input);
      return Combinations.mapped(bound, inner.bind(bound.type()), skipsNulls);
    };
  }

  Typed<T, R> bind(RecordType<T> input) {
    return recipe.bind(input);
  }

  private Aggregate<T, Object, R> untyped() {
    if (untyped == null) {
      untyped = recipe.bind(Erased.cast(RecordType.any())).aggregate();
    }
    return untyped;
  }

  @Override
  public Aggregate<T, ?, R> fittedTo(RecordType<T> input) {
    return recipe.bind(input).aggregate();
  }

  @Override
  public String describe() {
    try {
      return recipe.bind(Erased.cast(RecordType.any())).name();
    } catch (TypeException e) {
      return ""; // It names fields, which only its input can tell.
    }
  }

  @Override
  public void setup(Function<String, @Nullable String> parameters) {
    untyped().setup(parameters);
  }

  @Override
  public Object create() {
    return untyped().create();
  }

  @Override
  public Object add(Object accumulator, T record) {
    return untyped().add(accumulator, record);
  }

  @Override
  public Object merge(Object earlier, Object later) {
    return untyped().merge(earlier, later);
  }

  @Override
  public R finish(Object accumulator) {
    return untyped().finish(accumulator);
  }

  @Override
  public RecordType<Object> accumulatorType() {
    return untyped().accumulatorType();
  }
}
