package tap.query;

import org.jspecify.annotations.Nullable;

/** What an operation may ask of the task that runs it. */
public interface FlowProcess {
  /** A setting from {@link Api#setApplicationConf} or {@code -Dkey=value}, as text, else null. */
  @Nullable Object getProperty(String key);

  /** Adds to the counter named {@code group.counter}. */
  void increment(String group, String counter, long amount);

  /** Adds to the counter named after an enum's class and constant. */
  default void increment(Enum<?> counter, long amount) {
    increment(counter.getDeclaringClass().getSimpleName(), counter.name(), amount);
  }

  /** Has no effect: Tap reports a task's progress itself. */
  default void setStatus(String status) {}

  /** Has no effect: Tap reports a task's progress itself. */
  default void keepAlive() {}
}
