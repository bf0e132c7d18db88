package tap.query;

import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.internal.type.FunctionTypes;
import tap.internal.type.ScalarCasts;
import tap.type.RecordType;

/** Calls a {@link Lambda}, with numbers converted to the classes of its parameters. */
final class LambdaFunction extends ValueFunction {
  private static final long serialVersionUID = 1;

  private final Lambda lambda;
  private final int arity;
  private transient List<Class<?>> parameters = List.of();

  LambdaFunction(Lambda lambda) {
    this.lambda = lambda;
    this.arity = lambda instanceof Lambda.One<?> ? 1 : lambda instanceof Lambda.Two<?, ?> ? 2 : 3;
  }

  @Override
  protected void checkArity(int inputs, int outputs) {
    takes(inputs == arity, arity == 1 ? "1 input" : arity + " inputs");
  }

  @Override
  public void prepare(FlowProcess flowProcess, OperationCall call) {
    parameters = new ArrayList<>();
    while (parameters.size() < arity) {
      parameters.add(FunctionTypes.parameter(lambda, parameters.size()));
    }
  }

  @Override
  @SuppressWarnings({
    "unchecked",
    "NullAway"
  }) // It does not see that the type arguments allow null.
  public @Nullable Object apply(Tuple inputs) {
    try {
      return switch (arity) {
        case 1 -> ((Lambda.One<@Nullable Object>) lambda).apply(input(inputs, 0));
        case 2 ->
            ((Lambda.Two<@Nullable Object, @Nullable Object>) lambda)
                .apply(input(inputs, 0), input(inputs, 1));
        default ->
            ((Lambda.Three<@Nullable Object, @Nullable Object, @Nullable Object>) lambda)
                .apply(input(inputs, 0), input(inputs, 1), input(inputs, 2));
      };
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new UndeclaredThrowableException(e, e.toString());
    }
  }

  private @Nullable Object input(Tuple inputs, int position) {
    Object value = inputs.get(position);
    Class<?> wanted = parameters.get(position);
    if (value == null || wanted.isInstance(value)) {
      return value;
    } else if (value instanceof Number && Number.class.isAssignableFrom(wanted)) {
      return ScalarCasts.cast(value, RecordType.of(wanted));
    }
    throw new IllegalArgumentException(
        "parameter %d is declared as %s, but the value is of class %s"
            .formatted(position + 1, wanted.getSimpleName(), value.getClass().getSimpleName()));
  }

  @Override
  String label() {
    return "lambda";
  }
}
