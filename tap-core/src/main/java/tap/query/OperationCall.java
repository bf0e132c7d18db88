package tap.query;

import org.jspecify.annotations.Nullable;

/** One predicate's use of an operation, in one task. */
public interface OperationCall {
  /** What {@link #setContext} was last given; at first null. */
  @Nullable Object getContext();

  /** Keeps state from one call to the next. */
  void setContext(@Nullable Object context);

  /** The names of the inputs. */
  Fields getArgumentFields();
}
