package tap.internal.build.work;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tap.internal.build.manifest.Build;
import tap.internal.storage.LocalStorage;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Lock;
import tap.spi.Storage;

/**
 * A run's local folder for spills. A lock inside it tells a live run's folder from a dead one's. It
 * is in the work folder, or in the system's temporary folder if the work folder is not local.
 */
public final class Scratch implements Closeable {
  private static final String PREFIX = "tap-spills-";

  private final Storage local = new LocalStorage();
  private final String root;
  private final boolean ownsRoot;
  private @Nullable Path folder;
  private @Nullable Lock lock;
  private int handedOut;

  public Scratch(WorkFolder work) {
    this.ownsRoot = work.isLocal();
    this.root = ownsRoot ? work.scratch() : System.getProperty("java.io.tmpdir");
  }

  /** Returns a new, empty folder. */
  public synchronized Path newFolder() throws IOException {
    while (folder == null) {
      String candidate = PathNames.child(local.real(root), PREFIX + Build.newId());
      if (!ownsRoot) {
        // Others can look into the system's folder; this makes one that only its owner can enter.
        candidate = Files.createTempDirectory(Path.of(root), PREFIX).toString();
      }
      lock = local.tryLock(lockOf(candidate), "").orElse(null);
      folder = lock == null ? null : LocalStorage.toPath(candidate).toAbsolutePath();
    }
    LocalStorage.makePrivate(folder);
    return Files.createDirectories(folder.resolve(Integer.toString(handedOut++)));
  }

  public void delete(Path handed) throws IOException {
    local.delete(handed.toString());
  }

  /** Removes the folders of runs that died. */
  public void sweep() throws IOException {
    if (local.stat(root).isEmpty()) {
      return;
    }
    try {
      for (FileEntry entry : local.list(root)) {
        if (entry.name().startsWith(PREFIX) && entry.isFolder() && !entry.link()) {
          sweep(entry.path());
        }
      }
    } catch (NoSuchFileException justRemoved) {
      return;
    }
    tidyRoot();
  }

  private void sweep(String other) throws IOException {
    try {
      Optional<Lock> free = local.tryLock(lockOf(other), "");
      if (free.isPresent()) {
        remove(other, free.get());
      }
    } catch (AccessDeniedException anotherUsers) {
      // Theirs to remove.
    }
  }

  private void remove(String run, Lock held) throws IOException {
    try (held) {
      for (FileEntry entry : local.list(run)) {
        if (!entry.path().equals(lockOf(run))) {
          local.delete(entry.path());
        }
      }
    }
    local.deleteIfEmpty(run);
  }

  private static String lockOf(String run) {
    return PathNames.child(run, "lock");
  }

  private void tidyRoot() throws IOException {
    if (ownsRoot) {
      local.deleteIfEmpty(local.real(root));
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (folder != null && lock != null) {
      remove(folder.toString(), lock);
      tidyRoot();
    }
  }
}
