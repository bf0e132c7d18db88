package tap.internal.hadoop;

import java.io.IOException;
import java.util.Optional;
import tap.internal.exec.Engine;
import tap.internal.exec.EngineProvider;

/** Offers {@code --engine hadoop}. It names no Hadoop class, so it loads without them. */
public final class HadoopEngineProvider implements EngineProvider {
  @Override
  public String name() {
    return "hadoop";
  }

  @Override
  public Optional<Launcher> launcher() {
    return HadoopJar.startedThisProcess() ? Optional.of(new HadoopJar()) : Optional.empty();
  }

  @Override
  public Engine open(Options options) throws IOException {
    try {
      return new HadoopEngine(options);
    } catch (NoClassDefFoundError e) {
      throw new IOException(
          "The Hadoop engine needs Hadoop's client. Add the dependency tap:tap-hadoop.", e);
    }
  }
}
