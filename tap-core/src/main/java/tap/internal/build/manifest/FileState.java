package tap.internal.build.manifest;

import tap.internal.storage.Checksum64;
import tap.spi.FileEntry;

/**
 * A file as it was when a phase read or wrote it.
 *
 * @param name its path within the input or output; "" when that is the file itself
 * @param size as in {@link FileEntry}, like the times and the inode
 * @param digest of its bytes; {@link #UNKNOWN} or {@link #TORN} if there is none
 */
public record FileState(
    String name, long size, long modified, long changed, long inode, String digest) {

  /** The digest of a file on a storage where taking one would cost a second reading. */
  public static final String UNKNOWN = "";

  /** The digest of a file that changed while it was being read. */
  public static final String TORN = "changed while read";

  /** Returns the state that an entry describes. A checksum of its version, if any, is its inode. */
  public static FileState of(String name, FileEntry entry, String digest) {
    return entry.version().isEmpty()
        ? new FileState(
            name, entry.size(), entry.modified(), entry.changed(), entry.inode(), digest)
        : new FileState(
            name, entry.size(), 0, 0, new Checksum64().add(entry.version()).value(), digest);
  }

  /** Returns whether an entry is this very file, with no write since. */
  public boolean isUntouched(FileEntry now) {
    return size == now.size() && isStoredAs(of(name, now, digest)) && !digest.equals(TORN);
  }

  /** Returns whether two states of one file have the same times and inode. */
  public boolean isStoredAs(FileState other) {
    return modified == other.modified && changed == other.changed && inode == other.inode;
  }
}
