package tap.internal.hadoop;

import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.Job;
import tap.internal.storage.ForwardingStorage;
import tap.internal.storage.Storages;
import tap.spi.Storage;

/**
 * All that a job's tasks are told. It may hold passwords, so it travels in a file that only its
 * owner can read, and never in the job's configuration.
 *
 * @param copies where the tasks find each file that only the client can see
 * @param links the name under which the distributed cache offers each file of a side input
 * @param statics null if the tasks run in the client's process
 */
record JobPayload(
    Job job,
    Map<String, String> copies,
    Map<String, String> links,
    OpenedFiles opened,
    @Nullable Statics statics)
    implements Serializable {
  /** The file's name in a container's working folder. */
  static final String LINK = "tap-job";

  /** Reads a cargo whose job opens the copies in place of the originals. */
  static JobPayload read(byte[] bytes) throws IOException {
    Map<String, String> elsewhere = new HashMap<>();
    UnaryOperator<Object> redirect =
        object ->
            object instanceof Storages storages
                ? storages.decorated(storage -> new Redirected(storage, storages, elsewhere))
                : object;
    JobPayload cargo =
        (JobPayload) Serial.read(bytes, Thread.currentThread().getContextClassLoader(), redirect);
    elsewhere.putAll(cargo.copies);
    cargo.links.forEach(
        (file, link) -> elsewhere.put(file, "file:" + Path.of(link).toAbsolutePath()));
    return cargo;
  }

  private static final class Redirected extends ForwardingStorage {
    private final Storages storages;
    private final Map<String, String> elsewhere;

    Redirected(Storage storage, Storages storages, Map<String, String> elsewhere) {
      super(storage);
      this.storages = storages;
      this.elsewhere = elsewhere;
    }

    @Override
    public SeekableByteChannel read(String path) throws IOException {
      String copy = elsewhere.get(path);
      return copy == null ? super.read(path) : storages.of(copy).read(copy);
    }
  }
}
