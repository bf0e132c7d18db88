package tap.spi;

import java.io.Serializable;

/**
 * What a storage knows of one path.
 *
 * @param path the path, spelled as the caller spelled it or its folder
 * @param kind what is there; for a symbolic link, what it leads to
 * @param link whether the path itself is a symbolic link
 * @param size the length in bytes
 * @param modified the modification time, in nanoseconds since 1970
 * @param changed the change time, which a user cannot set, in nanoseconds; 0 if there is none
 * @param inode a number that stays with the file when it is renamed; 0 if there is none
 * @param version a text that changes whenever the bytes do, such as an ETag; "" if there is none.
 *     With the size it stands for the bytes, and the times and the inode are then ignored
 */
public record FileEntry(
    String path,
    Kind kind,
    boolean link,
    long size,
    long modified,
    long changed,
    long inode,
    String version)
    implements Serializable {

  /** Describes a path on a storage that gives its files no versions. */
  public FileEntry(
      String path, Kind kind, boolean link, long size, long modified, long changed, long inode) {
    this(path, kind, link, size, modified, changed, inode, "");
  }

  /** What a path holds. */
  public enum Kind {
    FILE,
    FOLDER,
    /** A symbolic link that leads nowhere. */
    BROKEN_LINK,
    /** A device, socket or named pipe. */
    OTHER
  }

  /** Returns the last segment of the path. */
  public String name() {
    int end = path.length();
    while (end > 1 && path.charAt(end - 1) == '/') {
      end--;
    }
    return path.substring(path.lastIndexOf('/', end - 1) + 1, end);
  }

  /** Returns the same description under another path. */
  public FileEntry at(String otherPath) {
    return new FileEntry(otherPath, kind, link, size, modified, changed, inode, version);
  }

  /** Returns whether this is a regular file, or a link to one. */
  public boolean isFile() {
    return kind == Kind.FILE;
  }

  /** Returns whether this is a folder, or a link to one. */
  public boolean isFolder() {
    return kind == Kind.FOLDER;
  }
}
