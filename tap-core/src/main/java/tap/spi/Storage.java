package tap.spi;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Optional;
import tap.internal.storage.BlockDigest;

/**
 * A file system. Paths are local paths or URIs, with {@code /} between segments and no escapes.
 * Implementations are thread-safe, and report a missing path with {@link
 * java.nio.file.NoSuchFileException}.
 *
 * <p>Nothing is assumed to survive a power cut until it is synced: a file's bytes by syncing the
 * file, and a creation, rename or deletion by syncing the folder.
 */
public interface Storage {

  /** Returns the absolute, normalized form of a path, which need not exist. */
  String absolute(String path) throws IOException;

  /** Returns the absolute path with symbolic links resolved, as far as the path exists. */
  default String real(String path) throws IOException {
    return absolute(path);
  }

  /** Describes a path, or returns empty if nothing is there. */
  Optional<FileEntry> stat(String path) throws IOException;

  /** Lists a folder's children, hidden ones included, in no particular order. */
  List<FileEntry> list(String folder) throws IOException;

  /** Opens a file for reading at any position. */
  SeekableByteChannel read(String path) throws IOException;

  /** Reads a small file whole. */
  default byte[] readAll(String path) throws IOException {
    try (InputStream in = Channels.newInputStream(read(path))) {
      return in.readAllBytes();
    }
  }

  /** Returns a digest of a file's bytes. Only digests from the same storage are comparable. */
  default String digest(String path) throws IOException {
    try (SeekableByteChannel in = read(path)) {
      return new BlockDigest(in.size()).complete(in);
    }
  }

  /** Creates or truncates a file, and creates missing folders above it. Writes are unbuffered. */
  OutputStream create(String path) throws IOException;

  /** Creates a folder and those above it, unless they exist. */
  void createFolder(String path) throws IOException;

  /** Makes a closed file's bytes, or a folder's list of names, durable. */
  void sync(String path) throws IOException;

  /**
   * Renames a file, link or folder. The folder above {@code to} must exist. A file replaces a file;
   * otherwise {@code to} must not exist.
   */
  void rename(String from, String to) throws IOException;

  /** Lets just those read {@code to} who may read {@code from}, which it is about to replace. */
  default void copyPermissions(String from, String to) throws IOException {}

  /** Returns whether a rename happens entirely or not at all. Outputs are refused where not. */
  boolean renamesAtomically();

  /** Deletes a file, link or whole folder, if it exists. Symbolic links are never followed. */
  void delete(String path) throws IOException;

  /** Deletes a folder if it exists and is empty. */
  void deleteIfEmpty(String folder) throws IOException;

  /**
   * Takes the lock at a path without waiting, creating missing folders above it. The lock excludes
   * other threads and processes, and one whose holder died must become free without help.
   *
   * @param holder who asks, as shown to those who wait
   * @return empty if someone else holds it
   */
  Optional<Lock> tryLock(String path, String holder) throws IOException;

  /** Returns who holds the lock at a path, or empty if that is not known. */
  Optional<String> lockHolder(String path) throws IOException;

  /**
   * Waits until a further write to a file with this {@link FileEntry#changed change time} would get
   * a later one. File systems stamp writes with a clock that moves in ticks.
   */
  default void awaitTickAfter(long changed) throws IOException {}
}
