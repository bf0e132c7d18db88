package tap.internal.hadoop;

import java.io.IOException;
import java.util.Map;
import tap.spi.Storage;
import tap.spi.StorageProvider;

/** Offers Hadoop's file systems. It names no Hadoop class, so it loads without them. */
public final class HadoopStorageProvider implements StorageProvider {
  @Override
  public Storage open(String root, Map<String, String> properties) throws IOException {
    return HadoopStorages.at(root, properties);
  }

  @Override
  public Map<String, String> settingsForTasks() throws IOException {
    return Configurations.ofSitesFileSystems();
  }

  @Override
  public String defaultRoot(Map<String, String> properties) throws IOException {
    return Configurations.defaultRoot(properties);
  }
}
