package tap.internal.commit;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;
import tap.spi.Lock;
import tap.spi.Storage;

/**
 * The locks on all that a run may write. Every run takes them at its start and in the order of
 * their real paths, so no two can wait for each other.
 */
public final class Locks implements Closeable {
  private static final long POLL_MILLIS = 50;

  private final String pipeline;
  private final Storages storages;
  private final Listener listener;
  private final Map<String, Lock> held = new TreeMap<>();

  /** Folders that exist for the sake of a lock; the deepest first. */
  private final TreeSet<String> made = new TreeSet<>(Comparator.reverseOrder());

  /** Hears that a run must wait. */
  public interface Listener {
    void waiting(String output, String holder);
  }

  /** No lock can be made beside an output, as when its folder is read-only. */
  public static final class Unwritable extends IOException {
    private static final long serialVersionUID = 1L;

    Unwritable(String message, Throwable cause) {
      super(message, cause);
    }
  }

  public Locks(String pipeline, Storages storages, Listener listener) {
    this.pipeline = pipeline;
    this.storages = storages;
    this.listener = listener;
  }

  /** Returns how this run is described to those who wait for it. */
  public String holder() {
    String host = System.getenv("HOSTNAME");
    return "process "
        + ProcessHandle.current().pid()
        + (host == null ? "" : " on " + host)
        + " (pipeline "
        + pipeline
        + ", user "
        + System.getProperty("user.name")
        + ")";
  }

  /**
   * Takes the outputs' locks and further ones, given as labels by path. Waits as long as it must.
   */
  public void takeAll(List<OutputLocation> outputs, Map<String, String> further)
      throws IOException, InterruptedException {
    Map<String, String> labels = new TreeMap<>(further);
    for (OutputLocation output : outputs) {
      labels.put(output.lock(), output.label());
    }
    String holder = holder();
    for (Map.Entry<String, String> wanted : labels.entrySet()) {
      try {
        held.put(wanted.getKey(), take(wanted.getKey(), wanted.getValue(), holder));
      } catch (FileSystemException e) {
        String cause =
            e instanceof AccessDeniedException
                ? "permission denied"
                : e instanceof FileAlreadyExistsException
                    ? "not a folder"
                    : String.valueOf(e.getReason());
        throw new Unwritable(
            "Cannot write " + wanted.getValue() + ": " + e.getFile() + ": " + cause, e);
      }
    }
  }

  private Lock take(String path, String label, String holder)
      throws IOException, InterruptedException {
    Storage storage = storages.of(path);
    String folder = PathNames.parent(path);
    made.add(folder);
    while (!storage.isObjectStore()
        && storage.stat(folder).isEmpty()
        && !PathNames.parent(folder).equals(folder)) {
      made.add(folder);
      folder = PathNames.parent(folder);
    }
    boolean told = false;
    for (int attempt = 0; ; attempt++) {
      Optional<Lock> lock = storage.tryLock(path, holder);
      if (lock.isPresent()) {
        return lock.get();
      }
      if (!told) {
        // The holder may be just about to write its name.
        Optional<String> other = storage.lockHolder(path);
        told = other.isPresent() || attempt == 2;
        if (told) {
          listener.waiting(label, other.orElse("another run"));
        }
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  /** Throws if a lock on one of these outputs, which may be a lease, has been lost. */
  public void check(List<OutputLocation> outputs) throws IOException {
    for (OutputLocation output : outputs) {
      Lock lock = held.get(output.lock());
      if (lock == null) {
        throw new IOException("The lock on " + output.label() + " is not held");
      }
      lock.check();
    }
  }

  /** Releases the locks, and removes the folders in which nothing came to be written. */
  @Override
  public void close() throws IOException {
    List<IOException> failures = new ArrayList<>();
    for (Lock lock : held.values()) {
      try {
        lock.close();
      } catch (IOException e) {
        failures.add(e);
      }
    }
    for (String folder : made) {
      try {
        storages.of(folder).deleteIfEmpty(folder);
      } catch (FileSystemException notOursToRemove) {
        // This run cannot have made it either.
      }
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }
}
