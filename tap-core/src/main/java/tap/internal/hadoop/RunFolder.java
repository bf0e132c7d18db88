package tap.internal.hadoop;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.SocketException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.jspecify.annotations.Nullable;
import tap.internal.remote.UserClassPath;
import tap.internal.storage.LocalStorage;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Lock;

/**
 * A run's folder in the user's private staging area on the cluster: its libraries, uploaded once
 * for all its jobs. A lease tells a live run's folder from a dead one's.
 */
final class RunFolder implements Closeable {
  private static final String PREFIX = "tap-run-";

  // Nobody waits for this lease, and a client that only pauses must not lose its libraries.
  private static final long TERM_MILLIS = Duration.ofMinutes(15).toMillis();

  private final HadoopStorage storage;
  private final String path;
  private final Lock lease;
  private @Nullable List<String> libraries;

  private RunFolder(HadoopStorage storage, String path, Lock lease) {
    this.storage = storage;
    this.path = path;
    this.lease = lease;
  }

  /** Makes a new folder, and removes those of runs that died. */
  static RunFolder create(Map<String, String> settings) throws IOException {
    String area = stagingArea(Configurations.with(settings));
    String root = PathNames.root(area);
    HadoopStorage storage =
        HadoopStorages.at(root.isEmpty() ? Configurations.defaultRoot(settings) : root, settings);
    for (FileEntry other : storage.list(area)) {
      if (other.name().startsWith(PREFIX)) {
        removeIfDead(storage, other.path());
      }
    }
    while (true) {
      String path = storage.absolute(PathNames.child(area, PREFIX + UUID.randomUUID()));
      Optional<Lock> lease = storage.tryLease(lockOf(path), "", TERM_MILLIS);
      if (lease.isPresent()) {
        return new RunFolder(storage, path, lease.get());
      }
    }
  }

  private static void removeIfDead(HadoopStorage storage, String path) {
    try {
      Optional<Lock> free = storage.tryLease(lockOf(path), "", TERM_MILLIS);
      if (free.isPresent()) {
        new RunFolder(storage, path, free.get()).close();
      }
    } catch (IOException beingRemoved) {
      // Its own run or a third got there first. If not, the next run tries again.
    }
  }

  /** Also finds out whether the cluster answers; a job would keep trying for 15 minutes. */
  private static String stagingArea(JobConf conf) throws IOException {
    Configurations.prefer(conf, "yarn.resourcemanager.connect.max-wait.ms", 10_000);
    Configurations.prefer(conf, "yarn.resourcemanager.connect.retry-interval.ms", 1_000);
    Configurations.prefer(conf, "ipc.client.connect.max.retries", 0);
    Cluster cluster = new Cluster(conf);
    try {
      cluster.getClusterStatus();
      return JobSubmissionFiles.getStagingDir(cluster, conf).toString();
    } catch (SocketException e) {
      throw new IOException(
          "the cluster does not answer. Check that it is up, and the addresses in HADOOP_CONF_DIR. "
              + e.getMessage(),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } finally {
      cluster.close();
    }
  }

  private static String lockOf(String folder) {
    return PathNames.child(folder, "lock");
  }

  String path() {
    return path;
  }

  /** The URIs of the class path's jars on the cluster, in order. */
  synchronized List<String> upload(UserClassPath classPath, Path scratch) throws IOException {
    if (libraries == null) {
      List<String> uploaded = new ArrayList<>();
      for (Path jar : classPath.jarsToShip(RunFolder::isHadoops, scratch)) {
        // Hadoop adds files named .jar by a wildcard, which loses their order.
        String name = "tap-library-" + uploaded.size() + ".zip";
        uploaded.add(uri(upload(jar.toString(), name)));
      }
      libraries = uploaded;
    }
    return libraries;
  }

  private static boolean isHadoops(Path entry) {
    String name = String.valueOf(entry.getFileName());
    String site = System.getenv("HADOOP_CONF_DIR");
    return name.matches("hadoop-(client|common|auth|hdfs|yarn|mapreduce|shaded)(-.*)?-\\d.*\\.jar")
        || entry.toString().matches(".*/share/hadoop/(common|hdfs|yarn|mapreduce)(/.*)?")
        || (site != null
            && !site.isEmpty()
            && entry.equals(Path.of(site).toAbsolutePath().normalize()));
  }

  /** Copies a local file here and gives the path of the copy. */
  String upload(String file, String name) throws IOException {
    try (InputStream in = Channels.newInputStream(new LocalStorage().read(file))) {
      return write(in, name);
    }
  }

  /** Writes a file that only its owner can read, and gives its path. */
  String write(InputStream content, String name) throws IOException {
    String copy = PathNames.child(path, name);
    try (OutputStream out = storage.createPrivate(copy)) {
      new BufferedInputStream(content, 1 << 18).transferTo(out);
    }
    return copy;
  }

  /** A path as the distributed cache wants it: with special characters escaped. */
  static String uri(String path) {
    return new org.apache.hadoop.fs.Path(path).toUri().toString();
  }

  void delete(String name) throws IOException {
    storage.delete(PathNames.child(path, name));
  }

  @Override
  public void close() throws IOException {
    try (lease) {
      storage.delete(path);
    }
  }
}
