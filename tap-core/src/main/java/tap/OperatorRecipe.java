package tap;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.internal.plan.Frozen;
import tap.internal.plan.Operator;
import tap.internal.plan.Recipe;
import tap.internal.plan.StepContext;
import tap.type.RecordType;

/**
 * Makes each task's copy of a mapper or reducer, from its class or from a snapshot.
 *
 * @param out the type of the {@code out} argument, if the code takes one
 */
record OperatorRecipe(
    Class<?> type, @Nullable Frozen<Object> snapshot, boolean maps, @Nullable RecordType<?> out)
    implements Recipe<Operator<?, ?>> {

  @Override
  public List<Object> code() {
    return List.of(snapshot == null ? type : snapshot.peek());
  }

  @Override
  @SuppressWarnings("unchecked")
  public Operator<?, ?> create() {
    Object code = snapshot == null ? construct() : snapshot.thaw();
    RecordType<Object> fresh = (RecordType<Object>) out;
    if (maps) {
      return new Mapping<>(
          code instanceof BaseMapper<?, ?>
              ? (BaseMapper<Object, Object>) code
              : new LambdaMapper<>((MapFunction<Object, Object>) code),
          fresh);
    }
    return new Reducing<>(
        code instanceof BaseReducer<?, ?>
            ? (BaseReducer<Object, Object>) code
            : new LambdaReducer<>((ReduceFunction<Object, Object>) code),
        fresh);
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

  private abstract static class WithContext<I, O> implements Operator<I, O> {
    private @Nullable TapContext<O> context;

    final TapContext<O> connect(StepContext<O> task) {
      context = new UserContext<>(task);
      return context;
    }

    final TapContext<O> context() {
      return Objects.requireNonNull(context);
    }
  }

  private static final class Mapping<I, O> extends WithContext<I, O> {
    private final BaseMapper<I, O> mapper;
    private final @Nullable RecordType<O> out;

    Mapping(BaseMapper<I, O> mapper, @Nullable RecordType<O> out) {
      this.mapper = mapper;
      this.out = out;
    }

    @Override
    public void open(StepContext<O> task) throws Exception {
      mapper.setup(connect(task));
    }

    @Override
    public void accept(I record) throws Exception {
      if (out == null) {
        mapper.map(record, context());
      } else {
        mapper.map(record, out.newInstance(), context());
      }
    }

    @Override
    public void close() throws Exception {
      mapper.cleanup(context());
    }
  }

  private static final class Reducing<I, O> extends WithContext<Iterable<I>, O> {
    private final BaseReducer<I, O> reducer;
    private final @Nullable RecordType<O> out;

    Reducing(BaseReducer<I, O> reducer, @Nullable RecordType<O> out) {
      this.reducer = reducer;
      this.out = out;
    }

    @Override
    public void open(StepContext<O> task) throws Exception {
      reducer.setup(connect(task));
    }

    @Override
    public void accept(Iterable<I> group) throws Exception {
      if (out == null) {
        reducer.reduce(group, context());
      } else {
        reducer.reduce(group, out.newInstance(), context());
      }
    }

    @Override
    public void close() throws Exception {
      reducer.cleanup(context());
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
