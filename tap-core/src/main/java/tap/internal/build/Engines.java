package tap.internal.build;

import java.io.Closeable;
import java.io.IOException;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.Engine;
import tap.internal.exec.EngineProvider;
import tap.internal.exec.local.LocalEngine;
import tap.internal.plan.Plan;

/** Starts a run's engine when the first stage needs it, so an up-to-date run loads none. */
final class Engines implements Closeable {
  private static final int JOBS_ON_A_CLUSTER = 16;

  private final Plan plan;
  private final Settings settings;
  private @Nullable Engine engine;

  Engines(Plan plan, Settings settings) {
    this.plan = plan;
    this.settings = settings;
  }

  boolean isLocal() {
    return settings.engine().equals("local");
  }

  int stagesAtOnce() {
    return isLocal() ? settings.threads() : JOBS_ON_A_CLUSTER;
  }

  synchronized Engine get() throws IOException {
    if (engine == null) {
      engine = isLocal() ? new LocalEngine(settings.threads(), settings.memory()) : provided();
    }
    return engine;
  }

  private Engine provided() throws IOException {
    try {
      for (EngineProvider provider :
          ServiceLoader.load(EngineProvider.class, Engines.class.getClassLoader())) {
        if (provider.name().equals(settings.engine())) {
          return provider.open(plan.name(), plan.mainClass(), settings.properties());
        }
      }
    } catch (NoClassDefFoundError | ServiceConfigurationError e) {
      throw new IOException(
          "The Hadoop engine needs Hadoop's client. Add the dependencies"
              + " org.apache.hadoop:hadoop-client-api and org.apache.hadoop:hadoop-client-runtime.",
          e);
    }
    throw new IOException("There is no engine " + settings.engine() + ". Use local or hadoop.");
  }

  @Override
  public synchronized void close() throws IOException {
    if (engine != null) {
      engine.close();
    }
  }
}
