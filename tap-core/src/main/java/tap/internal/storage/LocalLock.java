package tap.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import tap.spi.FileEntry;
import tap.spi.Lock;

/**
 * An operating-system lock on a file that names its holder. The system frees it when the process
 * dies.
 *
 * <p>Closing any descriptor of a file drops the whole process's lock on it, so a file that this
 * process holds is never opened again: {@link #HELD} answers for it.
 */
final class LocalLock implements Lock {
  private static final Map<Path, String> HELD = new HashMap<>();

  /** The locked byte lies past the holder's name, which Windows could otherwise not read. */
  private static final long LOCKED_BYTE = 1 << 20;

  private static final long ABSENT = -1;
  private static final int MOST_ATTEMPTS = 100;

  private final Path file;
  private final FileChannel channel;
  private final long inode;
  private boolean released;

  private LocalLock(Path file, FileChannel channel, long inode) {
    this.file = file;
    this.channel = channel;
    this.inode = inode;
  }

  static Optional<Lock> tryTake(Path file, String holder) throws IOException {
    synchronized (HELD) {
      for (int attempt = 1; !HELD.containsKey(file); attempt++) {
        // A holder deletes the file as it leaves. A lock on a deleted file excludes nobody, so it
        // counts only if the path led to the same file before it was opened and after it was taken.
        long inode = inode(file);
        FileChannel channel;
        try {
          LocalStorage.createFolders(file.getParent());
          channel = FileChannel.open(file, CREATE, WRITE, NOFOLLOW_LINKS);
        } catch (NoSuchFileException | FileAlreadyExistsException folderJustRemoved) {
          // The second is thrown when another run makes the folder first and then removes it.
          if (attempt < MOST_ATTEMPTS) {
            continue;
          }
          throw folderJustRemoved;
        }
        try {
          if (channel.tryLock(LOCKED_BYTE, 1, false) == null) {
            break;
          }
          if (inode != ABSENT && inode == inode(file)) {
            sign(channel, holder);
            HELD.put(file, holder);
            return Optional.of(new LocalLock(file, channel, inode));
          }
        } catch (OverlappingFileLockException heldInAnotherClassLoader) {
          break;
        } finally {
          if (!HELD.containsKey(file)) {
            channel.close();
          }
        }
      }
      return Optional.empty();
    }
  }

  private static void sign(FileChannel channel, String holder) throws IOException {
    try {
      channel.truncate(0).write(ByteBuffer.wrap(holder.getBytes(UTF_8)));
    } catch (IOException e) {
      // On a full disk the lock must still be had: its holder is the one who frees dead runs'
      // space.
      if (!channel.isOpen()) {
        throw e;
      }
    }
  }

  static Optional<String> holder(Path file) throws IOException {
    synchronized (HELD) {
      try {
        String name = HELD.get(file);
        name = name != null ? name : new String(Files.readAllBytes(file), UTF_8);
        return name.isEmpty() ? Optional.empty() : Optional.of(name);
      } catch (NoSuchFileException released) {
        return Optional.empty();
      }
    }
  }

  private static long inode(Path file) throws IOException {
    FileEntry entry = LocalStat.of(file, "");
    return entry == null ? ABSENT : entry.inode();
  }

  @Override
  public void check() throws IOException {
    if (!channel.isOpen() || inode(file) != inode) {
      throw new IOException("The lock " + file + " was removed while this run held it. Run again.");
    }
  }

  @Override
  public void close() throws IOException {
    synchronized (HELD) {
      if (released) {
        return;
      }
      released = true;
      HELD.remove(file);
      try (channel) {
        if (inode(file) == inode) {
          Files.deleteIfExists(file);
        }
      }
    }
  }
}
