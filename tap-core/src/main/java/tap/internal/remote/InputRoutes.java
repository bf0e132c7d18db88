package tap.internal.remote;

import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.internal.files.FilePosition;
import tap.internal.storage.ForwardingStorage;
import tap.internal.storage.LocalStorage;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * How tasks get at the files that they cannot simply open by the path that the client knows. The
 * job keeps those paths, so that messages and {@code inputPath()} are the same on every engine.
 */
public final class InputRoutes implements Serializable {
  private static final long serialVersionUID = 1;

  private final Map<String, String> copies = new HashMap<>();
  private final Map<String, String> deliveries = new HashMap<>();
  private final Map<String, String> mounts = new HashMap<>();

  /** The distinct files that a job, or a piece of one, reads. */
  public static Collection<FilePosition> filesOf(Object part) throws IOException {
    Map<String, FilePosition> files = new LinkedHashMap<>();
    for (FilePosition position : Serial.files(part)) {
      files.putIfAbsent(position.path(), position);
    }
    return files.values();
  }

  /** Tasks read a copy that the client has made. */
  public void copied(String file, String copy) {
    copies.put(file, copy);
  }

  /** The engine brings the file to each task's machine, under a plain name. */
  public void delivered(String file, String name) {
    deliveries.put(file, name);
  }

  /** Tasks find a local file at the same absolute path, on a disk that all machines share. */
  public void mounted(FilePosition file) throws IOException {
    mounts.put(file.path(), "file:" + LocalStorage.toPath(file.location()));
  }

  /** The error for a path that tasks do not see as the client does. */
  static IOException unreachable(String what, String otherwise) {
    return new IOException(
        "the cluster's tasks cannot reach "
            + what
            + ": it is missing or different on their machine. Put it on S3, on HDFS or on a disk"
            + " that all machines share"
            + otherwise);
  }

  /** A task's view of a storage. */
  Storage apply(Storage storage, Storages storages, Path delivered) {
    return new ForwardingStorage(storage) {
      @Override
      public SeekableByteChannel read(String path) throws IOException {
        String other = route(path, delivered);
        return other == null ? super.read(path) : storages.of(other).read(other);
      }

      @Override
      public SeekableByteChannel read(FileEntry file, long end) throws IOException {
        String other = route(file.path(), delivered);
        if (other == null) {
          return storage.read(file, end);
        }
        if (other.equals(mounts.get(file.path()))
            && storages.of(other).stat(other).filter(seen -> isAsListed(seen, file)).isEmpty()) {
          throw unreachable(file.path(), "");
        }
        return read(file.path());
      }
    };
  }

  private @Nullable String route(String file, Path delivered) {
    String name = deliveries.get(file);
    return name != null
        ? "file:" + delivered.resolve(name).toAbsolutePath()
        : copies.getOrDefault(file, mounts.get(file));
  }

  /** A file may grow while it is read. What is appended is left to the next run. */
  private static boolean isAsListed(FileEntry seen, FileEntry listed) {
    return seen.size() > listed.size()
        || (seen.size() == listed.size() && seen.modified() == listed.modified());
  }
}
