package tap.internal.build;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.Engine;
import tap.internal.exec.EngineProvider;
import tap.internal.plan.Plan;

/** Starts a run's engine when the first stage needs it, so an up-to-date run loads none. */
final class Engines implements Closeable {
  private final Plan plan;
  private final Settings settings;
  private final EngineProvider provider;
  private @Nullable Engine engine;

  Engines(Plan plan, Settings settings) {
    this.plan = plan;
    this.settings = settings;
    provider = EngineRegistry.named(settings.engine());
  }

  /** What the engine can do. */
  EngineProvider provider() {
    return provider;
  }

  int stagesAtOnce() {
    return provider.phasesAtOnce(settings.threads());
  }

  synchronized Engine get() throws IOException {
    if (engine == null) {
      engine =
          provider.open(
              new EngineProvider.Options(
                  plan.name(),
                  plan.mainClass(),
                  settings.properties(),
                  settings.threads(),
                  settings.memory()));
    }
    return engine;
  }

  @Override
  public synchronized void close() throws IOException {
    if (engine != null) {
      engine.close();
    }
  }
}
