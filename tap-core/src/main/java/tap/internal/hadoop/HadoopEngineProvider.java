package tap.internal.hadoop;

import java.io.IOException;
import java.util.Map;
import tap.internal.exec.Engine;
import tap.internal.exec.EngineProvider;

/** Offers {@code --engine hadoop}. It names no Hadoop class, so it loads without them. */
public final class HadoopEngineProvider implements EngineProvider {
  @Override
  public String name() {
    return "hadoop";
  }

  @Override
  public Engine open(String pipeline, Class<?> mainClass, Map<String, String> settings)
      throws IOException {
    return new HadoopEngine(pipeline, mainClass, settings);
  }
}
