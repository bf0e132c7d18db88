package tap.internal.plan;

/** A mapper, combiner or reducer as a task sees it. Its input is a record or a group's records. */
public interface Operator<I, O> {
  void open(StepContext<O> context) throws Exception;

  void accept(I input) throws Exception;

  void close() throws Exception;
}
