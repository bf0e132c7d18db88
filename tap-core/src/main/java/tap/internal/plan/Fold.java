package tap.internal.plan;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A mergeable aggregate as a task sees it. */
public interface Fold {
  void setup(Function<String, @Nullable String> parameters);

  Object create();

  Object add(Object accumulator, @Nullable Object record);

  Object merge(Object earlier, Object later);

  /** The output record of a group. The key is null for the global group. */
  @Nullable Object finish(@Nullable Object key, Object accumulator);
}
