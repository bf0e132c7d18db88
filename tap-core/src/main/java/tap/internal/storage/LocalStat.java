package tap.internal.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tap.spi.FileEntry;
import tap.spi.FileEntry.Kind;

/** Describes a local path with one system call, or two for a symbolic link. */
final class LocalStat {
  private static final boolean UNIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");
  private static final int TYPE_BITS = 0xf000;
  private static final int REGULAR = 0x8000;
  private static final int DIRECTORY = 0x4000;
  private static final int SYMBOLIC_LINK = 0xa000;

  private LocalStat() {}

  /** Returns the entry for {@code file} under the given spelling, or null if nothing is there. */
  static @Nullable FileEntry of(Path file, String spelling) throws IOException {
    FileEntry own;
    try {
      own = read(file, spelling, false, NOFOLLOW_LINKS);
    } catch (NoSuchFileException absent) {
      return null;
    } catch (AccessDeniedException e) {
      throw e;
    } catch (FileSystemException e) {
      Path parent = file.getParent();
      if (parent != null && !Files.isDirectory(parent)) {
        return null;
      }
      throw e;
    }
    return own.kind() == Kind.BROKEN_LINK && Files.exists(file) ? read(file, spelling, true) : own;
  }

  private static FileEntry read(Path file, String spelling, boolean followed, LinkOption... options)
      throws IOException {
    if (!UNIX) {
      BasicFileAttributes basic = Files.readAttributes(file, BasicFileAttributes.class, options);
      Kind kind =
          basic.isSymbolicLink()
              ? Kind.BROKEN_LINK
              : basic.isDirectory() ? Kind.FOLDER : basic.isRegularFile() ? Kind.FILE : Kind.OTHER;
      boolean link = followed || basic.isSymbolicLink();
      return new FileEntry(
          spelling, kind, link, basic.size(), nanos(basic.lastModifiedTime()), 0, 0);
    }
    Map<String, Object> unix =
        Files.readAttributes(file, "unix:mode,size,lastModifiedTime,ctime,ino", options);
    Kind kind =
        switch ((Integer) requireNonNull(unix.get("mode")) & TYPE_BITS) {
          case REGULAR -> Kind.FILE;
          case DIRECTORY -> Kind.FOLDER;
          case SYMBOLIC_LINK -> Kind.BROKEN_LINK;
          default -> Kind.OTHER;
        };
    return new FileEntry(
        spelling,
        kind,
        followed || kind == Kind.BROKEN_LINK,
        (Long) requireNonNull(unix.get("size")),
        nanos((FileTime) requireNonNull(unix.get("lastModifiedTime"))),
        nanos((FileTime) requireNonNull(unix.get("ctime"))),
        (Long) requireNonNull(unix.get("ino")));
  }

  private static long nanos(FileTime time) {
    return time.to(TimeUnit.NANOSECONDS);
  }
}
