package tap.internal.exec.local;

import java.time.Duration;
import tap.internal.exec.Engine;
import tap.internal.exec.EngineProvider;

/** Offers the embedded engine. */
public final class LocalEngineProvider implements EngineProvider {
  @Override
  public String name() {
    return "local";
  }

  @Override
  public boolean runsInThisProcess() {
    return true;
  }

  @Override
  public boolean keepsWork() {
    return true;
  }

  @Override
  public boolean runsAsThisUser() {
    return true;
  }

  @Override
  public boolean usesClusterPaths() {
    return false;
  }

  @Override
  public int phasesAtOnce(int threads) {
    return threads;
  }

  @Override
  public Duration timeToStop() {
    return Duration.ofSeconds(2);
  }

  @Override
  public Engine open(Options options) {
    return new LocalEngine(options.threads(), options.memory());
  }
}
