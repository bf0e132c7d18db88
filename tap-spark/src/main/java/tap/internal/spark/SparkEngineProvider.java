package tap.internal.spark;

import java.io.IOException;
import java.util.Optional;
import tap.internal.exec.Engine;
import tap.internal.exec.EngineProvider;

/** Offers {@code --engine spark}. It names no Spark class, so it loads without them. */
public final class SparkEngineProvider implements EngineProvider {
  @Override
  public String name() {
    return "spark";
  }

  @Override
  public Optional<Launcher> launcher() {
    return SparkLaunch.startedThisProcess() ? Optional.of(new SparkLaunch()) : Optional.empty();
  }

  @Override
  public Engine open(Options options) throws IOException {
    try {
      Class.forName("org.apache.spark.SparkContext", false, getClass().getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IOException(
          "The Spark engine needs Spark. Start the program with spark-submit, or put Spark's jars on"
              + " its class path.",
          e);
    }
    return new SparkEngine(options);
  }
}
