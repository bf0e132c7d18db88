package tap.internal.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tap.spi.FileEntry;
import tap.spi.Lock;
import tap.spi.Storage;

/** This machine's file system, for plain paths and {@code file:} URIs. */
public final class LocalStorage implements Storage {
  private static final boolean WINDOWS = File.separatorChar == '\\';
  private static final char UNDECODED = 0xfffd;
  private static final long SECOND = 1_000_000_000L;

  /** Linux stamps files from a clock that moves at least 100 times a second. */
  private static final long FINE_TICK = 11_000_000L;

  /** If the JVM could not decode this, it puts relative paths in a folder of another name. */
  private static final String CURRENT_FOLDER = System.getProperty("user.dir", "");

  /** Returns the JDK's form of a plain path or a {@code file:} URI. */
  public static Path toPath(String path) throws IOException {
    if (CURRENT_FOLDER.indexOf(UNDECODED) >= 0
        && !path.startsWith("/")
        && !path.startsWith("file:/")) {
      throw unspellable(CURRENT_FOLDER, null);
    }
    try {
      return Path.of(
          path.startsWith("file:/") ? path.substring(PathNames.root(path).length()) : path);
    } catch (InvalidPathException e) {
      throw unspellable(path, e);
    }
  }

  private static IOException unspellable(String path, @Nullable Exception cause) {
    return new IOException(
        "The file name "
            + path
            + " cannot be spelled in this process's encoding, "
            + System.getProperty("sun.jnu.encoding")
            + ". Run with LC_ALL=C.UTF-8, or rename the file",
        cause);
  }

  private static String text(Path path) {
    return WINDOWS ? path.toString().replace('\\', '/') : path.toString();
  }

  private static String spelledLike(String original, Path path) {
    return original.startsWith("file:/") ? "file://" + text(path) : text(path);
  }

  /** Makes a folder if need be, and lets only its owner enter it. */
  public static void makePrivate(Path folder) throws IOException {
    var view =
        Files.getFileAttributeView(Files.createDirectories(folder), PosixFileAttributeView.class);
    Set<PosixFilePermission> ownerOnly = PosixFilePermissions.fromString("rwx------");
    try {
      if (view != null && !view.readAttributes().permissions().equals(ownerOnly)) {
        view.setPermissions(ownerOnly);
      }
    } catch (FileSystemException fixedByTheMount) {
      // On FAT or SMB, say, modes are the mount's, and the output is no better protected.
    }
  }

  @Override
  public String absolute(String path) throws IOException {
    return spelledLike(path, toPath(path).toAbsolutePath().normalize());
  }

  @Override
  public String real(String path) throws IOException {
    return spelledLike(path, real(toPath(path).toAbsolutePath()).normalize());
  }

  private static Path real(Path path) throws IOException {
    Path parent = path.getParent();
    if (parent == null) {
      return path.toRealPath();
    }
    try {
      if (Files.exists(path)) {
        return path.toRealPath();
      }
    } catch (NoSuchFileException justRemoved) {
      // Locks, staging and outputs come and go as other runs work.
    }
    return real(parent).resolve(path.getFileName());
  }

  @Override
  public Optional<FileEntry> stat(String path) throws IOException {
    FileEntry entry = LocalStat.of(toPath(path), path);
    if (entry == null) {
      refuseIfMisspelled(path);
    }
    return Optional.ofNullable(entry);
  }

  /** A name whose bytes are not valid text is listed, but its text then leads nowhere. */
  private void refuseIfMisspelled(String path) throws IOException {
    if (path.indexOf(UNDECODED) >= 0
        && stat(PathNames.parent(path)).filter(FileEntry::isFolder).isPresent()) {
      for (FileEntry sibling : list(PathNames.parent(path))) {
        if (sibling.path().equals(path)) {
          throw unspellable(path, null);
        }
      }
    }
  }

  @Override
  public List<FileEntry> list(String folder) throws IOException {
    List<FileEntry> entries = new ArrayList<>();
    String prefix = folder.isEmpty() || folder.endsWith("/") ? folder : folder.concat("/");
    try (DirectoryStream<Path> children = Files.newDirectoryStream(toPath(folder))) {
      for (Path child : children) {
        FileEntry entry = LocalStat.of(child, prefix.concat(child.getFileName().toString()));
        if (entry != null) {
          entries.add(entry);
        }
      }
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    return entries;
  }

  @Override
  public SeekableByteChannel read(String path) throws IOException {
    try {
      return FileChannel.open(toPath(path), StandardOpenOption.READ);
    } catch (NoSuchFileException e) {
      refuseIfMisspelled(path);
      throw e;
    }
  }

  @Override
  public OutputStream create(String path) throws IOException {
    Path file = toPath(path).toAbsolutePath();
    createFolders(file.getParent());
    return new NamedOutput(Files.newOutputStream(file), path);
  }

  @Override
  public void createFolder(String path) throws IOException {
    createFolders(toPath(path));
  }

  /** Unlike the JDK's method, accepts a symbolic link to a folder. */
  static void createFolders(@Nullable Path folder) throws IOException {
    if (folder != null && !Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
  }

  @Override
  public void sync(String path) throws IOException {
    Path file = toPath(path);
    if (WINDOWS && Files.isDirectory(file)) {
      return; // Windows cannot open a folder.
    }
    try (FileChannel channel =
        FileChannel.open(file, WINDOWS ? StandardOpenOption.WRITE : StandardOpenOption.READ)) {
      channel.force(true);
    }
  }

  @Override
  public void rename(String from, String to) throws IOException {
    Files.move(toPath(from), toPath(to), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void copyPermissions(String from, String to) throws IOException {
    PosixFileAttributeView target =
        Files.getFileAttributeView(toPath(to), PosixFileAttributeView.class);
    if (target != null) {
      PosixFileAttributes wanted = Files.readAttributes(toPath(from), PosixFileAttributes.class);
      Set<PosixFilePermission> permissions = new HashSet<>(wanted.permissions());
      if (!wanted.isDirectory() && Files.isDirectory(toPath(to))) {
        permissions = forFolder(permissions);
      }
      if (Files.isDirectory(toPath(to))) {
        // Without this, the folder could be neither moved into place nor removed.
        permissions.add(PosixFilePermission.OWNER_WRITE);
      }
      try {
        // A needless change would move the change time of a part that is linked from kept work.
        PosixFileAttributes present = target.readAttributes();
        if (!present.permissions().equals(permissions)) {
          target.setPermissions(permissions);
        }
        if (!present.group().equals(wanted.group())) {
          target.setGroup(wanted.group());
        }
      } catch (FileSystemException notOursToSet) {
        // The file system has no permissions, or this user is not in the group.
      }
    }
  }

  /** Lets those enter and list a folder who may read a file. */
  private static Set<PosixFilePermission> forFolder(Set<PosixFilePermission> ofFile) {
    String mode = PosixFilePermissions.toString(ofFile).replaceAll("r(.).", "r$1x");
    return PosixFilePermissions.fromString("rwx" + mode.substring(3));
  }

  @Override
  public boolean renamesAtomically() {
    return true;
  }

  @Override
  public void delete(String path) throws IOException {
    delete(toPath(path));
  }

  private static void delete(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
        for (Path child : children) {
          delete(child);
        }
      } catch (NoSuchFileException gone) {
        return;
      } catch (DirectoryIteratorException e) {
        throw e.getCause();
      }
    }
    Files.deleteIfExists(path);
  }

  @Override
  public void deleteIfEmpty(String folder) throws IOException {
    Path path = toPath(folder);
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      try {
        Files.deleteIfExists(path);
      } catch (DirectoryNotEmptyException inUse) {
        // It stays, as asked.
      }
    }
  }

  @Override
  public Optional<Lock> tryLock(String path, String holder) throws IOException {
    return LocalLock.tryTake(toPath(real(path)), holder);
  }

  @Override
  public Optional<String> lockHolder(String path) throws IOException {
    return LocalLock.holder(toPath(real(path)));
  }

  @Override
  public void awaitTickAfter(long changed) throws IOException {
    long tick = changed % SECOND == 0 ? SECOND + FINE_TICK : FINE_TICK;
    long wait = changed + tick - TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
    try {
      // A file server's clock may be ahead of ours, but one tick is always enough.
      TimeUnit.NANOSECONDS.sleep(Math.min(wait, tick));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted");
    }
  }
}
