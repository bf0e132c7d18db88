package tap.internal.exec;

import java.io.IOException;
import java.util.Map;

/** An engine other than the embedded one, found by {@link java.util.ServiceLoader}. */
public interface EngineProvider {
  /** The value of {@code --engine} that chooses it. */
  String name();

  /** Starts the engine for one run, with the run's {@code -D} settings. */
  Engine open(String pipeline, Class<?> mainClass, Map<String, String> settings) throws IOException;
}
