package tap.query;

import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import tap.TapContext;

/** A task's settings and counters, as operations see them. */
record TaskProcess(Function<String, @Nullable String> settings, ObjLongConsumer<String> counters)
    implements FlowProcess {

  TaskProcess(TapContext<?> context) {
    this(context::get, context::count);
  }

  @Override
  public @Nullable Object getProperty(String key) {
    return settings.apply(key);
  }

  @Override
  public void increment(String group, String counter, long amount) {
    counters.accept(group + "." + counter, amount);
  }
}
