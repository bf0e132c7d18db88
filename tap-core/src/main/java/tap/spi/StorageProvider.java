package tap.spi;

import java.io.IOException;
import java.util.Map;
import java.util.Set;

/** Opens storages for URIs other than {@code file:}. Found by {@link java.util.ServiceLoader}. */
public interface StorageProvider {
  /**
   * Returns the URI schemes that this provider opens, in lower case. One that names none is tried
   * for the schemes that no other names. Every provider is asked, so this must load no large
   * library.
   */
  default Set<String> schemes() {
    return Set.of();
  }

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

  /**
   * Returns what this process has from its environment that a task on another machine needs to open
   * the same storage, such as an endpoint or keys. Engines send these privately. In the task, they
   * are among the {@code properties} of {@link #open}, unless the run sets the same keys.
   */
  default Map<String, String> settingsForTasks() throws IOException {
    return Map.of();
  }
}
