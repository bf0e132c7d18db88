package tap.internal.hadoop;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Opens file systems. A client holds threads and sockets, so runs of one user with like settings
 * share one.
 */
final class HadoopStorages {
  private static final Pattern OF_FILE_SYSTEMS =
      Pattern.compile("(fs|dfs|hadoop|ipc|io|tap\\.atomic|tap\\.lease)\\.");
  private static final Map<List<Object>, HadoopStorage> OPEN = new HashMap<>();

  private HadoopStorages() {}

  /** The storage of a root such as {@code hdfs://host:8020}. */
  static synchronized HadoopStorage at(String root, Map<String, String> settings)
      throws IOException {
    // The site's files come first, since they say how users log in.
    Configurations.site();
    Map<String, String> relevant = new TreeMap<>(settings);
    relevant.keySet().removeIf(key -> !OF_FILE_SYSTEMS.matcher(key).lookingAt());
    List<Object> key = List.of(root, relevant, UserGroupInformation.getCurrentUser().getUserName());
    HadoopStorage storage = OPEN.get(key);
    if (storage == null) {
      storage = open(root, settings);
      OPEN.put(key, storage);
    }
    return storage;
  }

  private static HadoopStorage open(String root, Map<String, String> settings) throws IOException {
    Configuration conf = Configurations.with(settings);
    if (root.matches("hdfs:/*") && !"hdfs".equals(FileSystem.getDefaultUri(conf).getScheme())) {
      throw new IOException(
          "An hdfs: path names no host, and the default file system is not HDFS. Set HADOOP_CONF_DIR, or write hdfs://HOST:PORT/path.");
    }
    try {
      return new HadoopStorage(FileSystem.newInstance(new Path(root + "/").toUri(), conf));
    } catch (UnsupportedFileSystemException | RuntimeException e) {
      boolean unknown =
          e instanceof UnsupportedFileSystemException
              || e.getCause() instanceof ClassNotFoundException;
      String library = root.startsWith("s3:") ? "tap:tap-s3" : "its Hadoop connector";
      String fix = unknown ? ". Put " + library + " on the class path." : "";
      throw new IOException("Cannot open " + root + ": " + e.getMessage() + fix, e);
    }
  }
}
