package tap.internal.build.resolve;

import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tap.internal.build.manifest.FileSet;
import tap.internal.build.manifest.FileState;
import tap.internal.commit.OutputLocation;
import tap.internal.storage.BlockDigest;
import tap.internal.storage.ForwardingStorage;
import tap.internal.storage.ListedTree;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * Watches one phase read one listed input. It checks that each file opened is the file that was
 * listed, and takes digests from the bytes as they pass. What is read out of its sight, by a
 * cluster or by the user's own code, is checked and digested afterwards.
 */
public final class ReadWatch {
  private final ListedFiles files;
  private final Storage storage;
  private final Map<String, Watched> byPath = new HashMap<>();
  private volatile @Nullable String replaced;
  private @Nullable String reopened;

  /** Whether Tap opens the files, as opposed to the code of the phase. */
  private volatile boolean isPinned;

  private static final class Watched {
    final FileEntry listed;
    final @Nullable BlockDigest digest;
    volatile boolean opened;

    Watched(FileEntry listed, boolean needsDigest) {
      this.listed = listed;
      this.digest = needsDigest ? new BlockDigest(listed.size()) : null;
    }
  }

  /** Starts watching. */
  public ReadWatch(ListedFiles files) {
    this.files = files;
    this.storage = files.storage();
    List<FileEntry> entries = files.listing().files();
    for (int i = 0; i < entries.size(); i++) {
      FileEntry entry = entries.get(i);
      // Without change times a digest would never be consulted.
      boolean needsDigest =
          entry.changed() != 0 && entry.version().isEmpty() && files.knownDigest(i).isEmpty();
      byPath.put(entry.path(), new Watched(entry, needsDigest));
    }
  }

  /** Returns storages whose reads this watch sees. */
  public Storages over(Storages storages) {
    isPinned = true;
    return storages.decorated(Watching::new);
  }

  private final class Watching extends ForwardingStorage {
    Watching(Storage target) {
      super(target);
    }

    @Override
    public SeekableByteChannel read(FileEntry listed, long end) throws IOException {
      try {
        return super.read(listed, end);
      } catch (NoSuchFileException e) {
        throw replacement(listed.path());
      }
    }

    @Override
    public SeekableByteChannel read(String path) throws IOException {
      Watched file = byPath.get(path);
      if (file == null) {
        return super.read(path);
      }
      SeekableByteChannel channel;
      try {
        channel = super.read(path);
      } catch (NoSuchFileException e) {
        throw replacement(path);
      }
      if (isReplaced(file.listed, stat(path))) {
        channel.close();
        throw replacement(path);
      }
      file.opened = true;
      return file.digest == null
          ? channel
          : new DigestingChannel(channel, file.digest.new Reader());
    }
  }

  private InputReplacedException replacement(String path) {
    replaced = path;
    return new InputReplacedException(path);
  }

  /** Tap never writes into a published file, so there any difference is another version. */
  private boolean isReplaced(FileEntry listed, Optional<FileEntry> now) throws IOException {
    if (now.isPresent() && !now.get().version().isEmpty()) {
      return !FileState.of("", listed, FileState.UNKNOWN).isUntouched(now.get());
    }
    if (now.isEmpty() || now.get().inode() != listed.inode()) {
      return true;
    }
    if (now.get().size() == listed.size() && now.get().modified() == listed.modified()) {
      return false;
    }
    String path = storage.real(listed.path());
    for (int level = 0; level < 3; level++, path = PathNames.parent(path)) {
      if (storage.stat(OutputLocation.metaOf(path)).isPresent()) {
        return true;
      }
    }
    return false;
  }

  /**
   * Throws if the phase may have seen two versions of the input. A file that was replaced only
   * after it had been opened for the last time does no harm.
   */
  public void checkNotReplaced() throws IOException {
    checkNotReplaced(true);
  }

  /**
   * A read that is pinned to a version fails once that is gone, so a success needs no second look.
   */
  private void checkNotReplaced(boolean pinnedToo) throws IOException {
    if (replaced != null) {
      throw new InputReplacedException(replaced);
    }
    Storage now = storage;
    if (pinnedToo && storage.isObjectStore() && byPath.size() > 1) {
      now = new ListedTree(storage); // One listing spares a request for each file.
      now.list(files.listing().base());
    }
    for (Watched file : byPath.values()) {
      boolean unsure = file.listed.version().isEmpty() ? !file.opened : pinnedToo;
      if (unsure && isReplaced(file.listed, now.stat(file.listed.path()))) {
        throw replacement(file.listed.path());
      }
    }
  }

  /**
   * Returns the listing to store, once the phase has ended: with digests, and torn files marked.
   */
  public FileSet finish() throws IOException {
    checkNotReplaced(!isPinned);
    List<FileState> states = new ArrayList<>(byPath.size());
    List<FileEntry> entries = files.listing().files();
    for (int i = 0; i < entries.size(); i++) {
      FileEntry listed = entries.get(i);
      Watched file = byPath.get(listed.path());
      String digest = files.knownDigest(i).orElse(FileState.UNKNOWN);
      if (digest.equals(FileState.UNKNOWN) && file != null && file.digest != null) {
        digest = complete(file.digest, listed);
      }
      Optional<FileEntry> now =
          isPinned && !listed.version().isEmpty()
              ? Optional.of(listed)
              : storage.stat(listed.path());
      boolean still = now.isPresent() && files.states().get(i).isUntouched(now.get());
      if (!still && now.isPresent() && !isPinned && changesWhenOpened(listed.path())) {
        states.add(FileState.of(files.listing().name(listed), now.get(), FileState.UNKNOWN));
        reopened = listed.path();
        continue;
      }
      digest = still ? digest : FileState.TORN;
      files.learn(i, digest);
      states.add(files.state(i, digest));
    }
    return FileSet.of(states);
  }

  /**
   * H2 writes to its file whenever it opens it, so the state that the phase left is what counts.
   */
  private static boolean changesWhenOpened(String path) {
    return path.endsWith(".mv.db");
  }

  /** Returns the database that changed under the phase, presumably because the phase opened it. */
  public Optional<String> reopened() {
    return Optional.ofNullable(reopened);
  }

  private String complete(BlockDigest digest, FileEntry file) throws IOException {
    if (digest.isComplete()) {
      return digest.value();
    }
    try (SeekableByteChannel channel = storage.read(file.path())) {
      return digest.complete(channel);
    } catch (NoSuchFileException | EOFException e) {
      return FileState.TORN;
    }
  }
}
