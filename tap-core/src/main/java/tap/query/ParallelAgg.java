package tap.query;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregator that runs before the shuffle as well as after it, so {@link #combine} must be
 * associative. The last combined list holds the outputs.
 */
public interface ParallelAgg extends Serializable {
  /** Runs before a task's first row. */
  default void prepare(FlowProcess flowProcess, OperationCall call) {
    prepare(flowProcess);
  }

  /** The same, for code that has no use for the call. */
  default void prepare(FlowProcess flowProcess) {}

  /** The result for one row's inputs. */
  List<@Nullable Object> init(List<@Nullable Object> input);

  /** The result for two parts of a group, given theirs. */
  List<@Nullable Object> combine(List<@Nullable Object> earlier, List<@Nullable Object> later);
}
