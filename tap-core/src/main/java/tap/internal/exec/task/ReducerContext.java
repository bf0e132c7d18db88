package tap.internal.exec.task;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.BaseReducer;
import tap.Pipe;
import tap.internal.exec.Job;
import tap.internal.plan.Recipe;
import tap.type.RecordType;

/** One task's copy of a reducer or combiner, and its context. */
class ReducerContext extends OperatorContext {
  private final BaseReducer<Object, Object> reducer;
  private final @Nullable RecordType<?> out;

  @SuppressWarnings("unchecked")
  ReducerContext(
      TaskState task,
      Job.Scope scope,
      Recipe<BaseReducer<?, ?>> code,
      RecordType<?> output,
      Set<Pipe<?>> writes,
      Downstream next) {
    super(task, scope, output, writes, next);
    reducer = (BaseReducer<Object, Object>) create(code);
    out = code.out();
  }

  void open() {
    try {
      reducer.setup(this);
    } catch (Throwable e) {
      throw fail(e);
    }
  }

  void accept(Iterable<Object> in) {
    try {
      if (out == null) {
        reducer.reduce(in, this);
      } else {
        reducer.reduce(in, out.newInstance(), this);
      }
    } catch (Throwable e) {
      throw fail(e);
    }
  }

  void close() {
    try {
      reducer.cleanup(this);
    } catch (Throwable e) {
      throw fail(e);
    }
  }
}
