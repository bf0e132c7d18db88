package tap.internal.exec.task;

import org.jspecify.annotations.Nullable;

/** The next stop of a record in a task. It takes its snapshot before it returns. */
@FunctionalInterface
interface Downstream {
  void write(@Nullable Object record) throws Exception;
}
