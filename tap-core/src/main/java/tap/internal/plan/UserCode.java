package tap.internal.plan;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.BaseMapper;
import tap.BaseReducer;
import tap.MapFunction;
import tap.ReduceFunction;
import tap.TapContext;
import tap.type.RecordType;

/**
 * A mapper, reducer or aggregate, which each task constructs or copies from a snapshot. A lambda is
 * given to the task as a {@link BaseMapper} or a {@link BaseReducer}.
 *
 * @param type the class to construct or, with a snapshot, the type as which the code was passed
 */
public record UserCode<T>(Class<?> type, @Nullable Frozen<?> snapshot, @Nullable RecordType<?> out)
    implements Recipe<T> {

  @Override
  public List<Object> code() {
    Object code = snapshot == null ? type : snapshot.peek();
    return code instanceof Aggregator aggregator ? aggregator.code() : List.of(code);
  }

  @Override
  @SuppressWarnings("unchecked")
  public T create() {
    Object code = snapshot == null ? construct() : snapshot.thaw();
    if (type == MapFunction.class) {
      return (T) new LambdaMapper<>((MapFunction<?, ?>) code);
    }
    return (T)
        (type == ReduceFunction.class ? new LambdaReducer<>((ReduceFunction<?, ?>) code) : code);
  }

  /** The method through which the code gets its records. */
  public java.lang.reflect.Method entryPoint() {
    boolean maps = type == MapFunction.class || BaseMapper.class.isAssignableFrom(type);
    Class<?> base = type.isInterface() ? type : maps ? BaseMapper.class : BaseReducer.class;
    Class<?> input = maps ? Object.class : Iterable.class;
    try {
      if (type == Aggregate.class) {
        return type.getMethod("add", Object.class, Object.class);
      }
      String name = maps ? "map" : "reduce";
      return out == null
          ? base.getMethod(name, input, TapContext.class)
          : base.getMethod(name, input, Object.class, TapContext.class);
    } catch (NoSuchMethodException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private Object construct() {
    try {
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      throw cause instanceof RuntimeException unchecked
          ? unchecked
          : new IllegalStateException("cannot create " + type.getName() + ": " + cause, cause);
    }
  }

  private static final class LambdaMapper<I, O> extends BaseMapper<I, O> {
    private static final long serialVersionUID = 1;
    private final MapFunction<I, O> function;

    LambdaMapper(MapFunction<I, O> function) {
      this.function = function;
    }

    @Override
    public void map(I in, TapContext<O> context) throws Exception {
      function.map(in, context);
    }
  }

  private static final class LambdaReducer<I, O> extends BaseReducer<I, O> {
    private static final long serialVersionUID = 1;
    private final ReduceFunction<I, O> function;

    LambdaReducer(ReduceFunction<I, O> function) {
      this.function = function;
    }

    @Override
    public void reduce(Iterable<I> in, TapContext<O> context) throws Exception {
      function.reduce(in, context);
    }
  }
}
