package tap.spi;

import java.io.IOException;
import java.util.Map;

/** Opens storages for URIs other than {@code file:}. Found by {@link java.util.ServiceLoader}. */
public interface StorageProvider {

  /**
   * Opens a file system.
   *
   * @param root its scheme and authority, such as {@code hdfs://namenode:8020}
   * @param properties the run's {@code -D} settings
   */
  Storage open(String root, Map<String, String> properties) throws IOException;

  /** Returns the root of the file system in which a cluster keeps paths with no scheme. */
  default String defaultRoot(Map<String, String> properties) throws IOException {
    return "";
  }
}
