package tap.internal.exec;

import org.jspecify.annotations.Nullable;

/** The next stop of a record in a task. It takes its snapshot before it returns. */
@FunctionalInterface
interface Output {
  void write(@Nullable Object record) throws Exception;
}
