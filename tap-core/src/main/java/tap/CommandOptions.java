package tap;

import java.util.Map;
import tap.internal.cli.Arguments;

/** Gives a {@link Tap} the options of a command line that it has methods for. */
final class CommandOptions {
  private CommandOptions() {}

  static void apply(Arguments arguments, Tap tap) {
    for (Map.Entry<String, String> setting : arguments.settings.entrySet()) {
      tap.set(setting.getKey(), setting.getValue());
    }
    if (arguments.zone != null) {
      tap.zone(arguments.zone);
    }
    if (arguments.engine != null) {
      tap.engine(arguments.engine);
    }
    if (arguments.threads > 0) {
      tap.threads(arguments.threads);
    }
    if (arguments.memory > 0) {
      tap.memory(arguments.memory);
    }
    if (arguments.keep != null) {
      tap.keep(arguments.keep);
    }
    if (arguments.workDir != null) {
      tap.workDir(arguments.workDir);
    }
  }
}
