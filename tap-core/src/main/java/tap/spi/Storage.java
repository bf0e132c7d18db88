package tap.spi;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A file system. Paths are local paths or URIs, with {@code /} between segments and no escapes.
 * Implementations are thread-safe, and report a missing path with {@link
 * java.nio.file.NoSuchFileException}.
 *
 * <p>Nothing is assumed to survive a power cut until it is synced: a file's bytes by syncing the
 * file, and a creation, rename or deletion by syncing the folder.
 *
 * <p>Tap stages, commits, inspects and recovers outputs with these operations alone. It can do so
 * on a storage that {@linkplain #renamesAtomically renames atomically}, and on an {@linkplain
 * #isObjectStore object store}. Any other storage holds inputs only.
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

  /**
   * Lists the files at any depth below a folder, hidden ones included, in no particular order.
   *
   * @return empty if that would be no quicker than listing folder by folder
   */
  default Optional<List<FileEntry>> listTree(String folder) throws IOException {
    return Optional.empty();
  }

  /** Opens a file for reading at any position. */
  SeekableByteChannel read(String path) throws IOException;

  /**
   * Opens a listed file. If the entry has a {@linkplain FileEntry#version version}, only that
   * version is read: once it is gone, this call or a read throws {@link
   * java.nio.file.NoSuchFileException}.
   *
   * @param end where the reader expects to stop, although it may read further
   */
  default SeekableByteChannel read(FileEntry file, long end) throws IOException {
    return read(file.path());
  }

  /** Reads a small file whole. */
  default byte[] readAll(String path) throws IOException {
    try (InputStream in = Channels.newInputStream(read(path))) {
      return in.readAllBytes();
    }
  }

  /**
   * Returns a checksum of a file's bytes, if the storage has one that spares reading them. Only
   * checksums from the same storage are compared.
   */
  default Optional<String> checksum(String path) throws IOException {
    return Optional.empty();
  }

  /** Creates or truncates a file, and creates missing folders above it. Writes are unbuffered. */
  OutputStream create(String path) throws IOException;

  /**
   * Creates a small file in one conditional write, unless it exists. This is the write that decides
   * a commit, and is asked only of an {@linkplain #isObjectStore object store}.
   *
   * @return false if the file exists
   */
  default boolean writeIfAbsent(String path, byte[] content) throws IOException {
    throw new IOException("The storage of " + path + " has no conditional write");
  }

  /** Creates a folder and those above it, unless they exist. */
  void createFolder(String path) throws IOException;

  /** Makes a closed file's bytes, or a folder's list of names, durable. */
  void sync(String path) throws IOException;

  /**
   * Renames a file, link or folder. The folder above {@code to} must exist. A file replaces a file;
   * otherwise {@code to} must not exist.
   */
  void rename(String from, String to) throws IOException;

  /** Renames each key to its value, in any order or in parallel. All of them are files. */
  default void renameAll(Map<String, String> files) throws IOException {
    for (Map.Entry<String, String> file : files.entrySet()) {
      rename(file.getKey(), file.getValue());
    }
  }

  /** Lets just those read {@code to} who may read {@code from}, which it is about to replace. */
  default void copyPermissions(String from, String to) throws IOException {}

  /** Returns whether a rename happens entirely or not at all. */
  boolean renamesAtomically();

  /**
   * Returns whether this is a store of objects, such as S3. Such a store promises that a file from
   * {@link #create} appears whole and durably when it is closed, and has {@link #writeIfAbsent}.
   * Its folders may be mere prefixes. It is asked to rename only files, which it may do by a copy
   * and then a deletion.
   */
  default boolean isObjectStore() {
    return false;
  }

  /** Deletes a file, link or whole folder, if it exists. Symbolic links are never followed. */
  void delete(String path) throws IOException;

  /** Deletes those of some files that exist, in any order or in parallel. */
  default void deleteAll(List<String> files) throws IOException {
    for (String file : files) {
      delete(file);
    }
  }

  /**
   * Drops what the store holds of files below a folder that were {@linkplain #create created} but
   * never closed, and so appear in no listing.
   */
  default void abortUploads(String folder) throws IOException {}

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
