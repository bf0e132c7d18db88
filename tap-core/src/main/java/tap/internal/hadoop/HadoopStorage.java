package tap.internal.hadoop;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.security.AccessControlException;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Lock;
import tap.spi.Storage;

/** One of Hadoop's file systems. */
final class HadoopStorage implements Storage {
  /** Names further schemes whose renames are atomic. */
  static final String ATOMIC_SCHEMES = "tap.atomic.schemes";

  private static final Set<String> ATOMIC = Set.of("hdfs", "webhdfs", "swebhdfs", "file");

  private final FileSystem fs;

  HadoopStorage(FileSystem fs) {
    this.fs = fs;
  }

  /** The hosts that hold a byte of a file; none if the store is not on the cluster's nodes. */
  List<String> hosts(String path, long offset) throws IOException {
    BlockLocation[] blocks =
        fs instanceof DistributedFileSystem
            ? perform(path, file -> fs.getFileBlockLocations(file, offset, 1))
            : new BlockLocation[0];
    return blocks.length == 0 ? List.of() : List.of(blocks[0].getHosts());
  }

  FileSystem fileSystem() {
    return fs;
  }

  private interface Operation<T> {
    T on(Path path) throws IOException;
  }

  /** Runs an operation, and reports its failure as the JDK would. */
  private <T> T perform(String path, Operation<T> operation) throws IOException {
    try {
      return operation.on(fs.makeQualified(new Path(path.isEmpty() ? "." : path)));
    } catch (FileNotFoundException e) {
      throw caused(new NoSuchFileException(path), e);
    } catch (AccessControlException e) {
      throw caused(new AccessDeniedException(path, null, firstLine(e)), e);
    } catch (ParentNotDirectoryException | org.apache.hadoop.fs.FileAlreadyExistsException e) {
      throw caused(new FileAlreadyExistsException(path, null, firstLine(e)), e);
    } catch (IllegalArgumentException e) {
      throw new IOException(path + " is not a valid path: " + e.getMessage(), e);
    }
  }

  private static IOException caused(IOException failure, Throwable cause) {
    failure.initCause(cause);
    return failure;
  }

  /** A server's message goes on with the server's stack. */
  private static String firstLine(Throwable failure) {
    return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
  }

  @Override
  public String absolute(String path) throws IOException {
    return perform(path, Path::toString);
  }

  @Override
  public Optional<FileEntry> stat(String path) throws IOException {
    try {
      return Optional.of(entry(path, perform(path, fs::getFileStatus)));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    }
  }

  @Override
  public List<FileEntry> list(String folder) throws IOException {
    String self = perform(folder, path -> path.toUri().getPath());
    List<FileEntry> entries = new ArrayList<>();
    for (FileStatus child : perform(folder, fs::listStatus)) {
      if (child.getPath().toUri().getPath().equals(self)) {
        throw new NotDirectoryException(folder);
      }
      entries.add(entry(PathNames.child(folder, child.getPath().getName()), child));
    }
    return entries;
  }

  private static FileEntry entry(String path, FileStatus status) {
    return new FileEntry(
        path,
        status.isDirectory() ? FileEntry.Kind.FOLDER : FileEntry.Kind.FILE,
        false,
        status.getLen(),
        TimeUnit.MILLISECONDS.toNanos(status.getModificationTime()),
        0,
        status instanceof HdfsFileStatus hdfs ? hdfs.getFileId() : 0);
  }

  @Override
  public SeekableByteChannel read(String path) throws IOException {
    return perform(path, file -> new HadoopChannel(fs, file));
  }

  /** The data nodes hold checksums, so the bytes need not come to the client. */
  @Override
  public Optional<String> checksum(String path) throws IOException {
    FileChecksum sum =
        fs instanceof DistributedFileSystem ? perform(path, fs::getFileChecksum) : null;
    // The other kind is a single CRC, which is too short to tell outputs apart.
    return sum != null && sum.getAlgorithmName().startsWith("MD5")
        ? Optional.of(
            HexFormat.of().formatHex(sum.getBytes(), sum.getLength() - 16, sum.getLength()))
        : Optional.empty();
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return perform(path, fs::create);
  }

  /** Creates a file that only its owner can read, from its first byte. */
  OutputStream createPrivate(String path) throws IOException {
    return perform(path, file -> FileSystem.create(fs, file, new FsPermission("600")));
  }

  @Override
  public void createFolder(String path) throws IOException {
    if (!perform(path, fs::mkdirs)) {
      throw new IOException("Cannot create the folder " + path);
    }
  }

  /** Names are durable once changed, and a file's bytes are replicated once it is closed. */
  @Override
  public void sync(String path) {}

  @Override
  public void rename(String from, String to) throws IOException {
    Path target = perform(to, path -> path);
    FileEntry present = stat(to).orElse(null);
    if (present != null && present.isFolder()) {
      throw new FileAlreadyExistsException(to);
    }
    Options.Rename mode = present == null ? Options.Rename.NONE : Options.Rename.OVERWRITE;
    perform(
        from,
        source -> {
          // FileSystem's own rename replaces nothing, and hides why it failed.
          if (fs instanceof DistributedFileSystem hdfs) {
            hdfs.rename(source, target, mode);
          } else if (present != null) {
            FileContext.getFileContext(fs.getUri(), fs.getConf()).rename(source, target, mode);
          } else if (!fs.rename(source, target)) {
            throw fs.exists(source)
                ? new IOException("Cannot rename " + from + " to " + to)
                : new NoSuchFileException(from);
          }
          return target;
        });
  }

  @Override
  public void copyPermissions(String from, String to) throws IOException {
    FileStatus wanted = perform(from, fs::getFileStatus);
    Path target = perform(to, path -> path);
    fs.setPermission(target, wanted.getPermission());
    try {
      if (!wanted.getGroup().equals(fs.getFileStatus(target).getGroup())) {
        fs.setOwner(target, null, wanted.getGroup());
      }
    } catch (AccessControlException notInThatGroup) {
      // The group stays that of the folder above.
    }
  }

  @Override
  public boolean renamesAtomically() {
    FileSystem[] mounted =
        fs.getUri().getScheme().equals("viewfs") ? fs.getChildFileSystems() : null;
    Collection<String> vouchedFor = fs.getConf().getTrimmedStringCollection(ATOMIC_SCHEMES);
    return Stream.of(mounted == null ? new FileSystem[] {fs} : mounted)
        .map(each -> each.getUri().getScheme())
        .allMatch(scheme -> ATOMIC.contains(scheme) || vouchedFor.contains(scheme));
  }

  @Override
  public void delete(String path) throws IOException {
    perform(path, doomed -> fs.delete(doomed, true));
  }

  @Override
  public void deleteIfEmpty(String folder) throws IOException {
    try {
      if (list(folder).isEmpty()) {
        perform(folder, empty -> fs.delete(empty, false));
      }
    } catch (NoSuchFileException | NotDirectoryException | PathIsNotEmptyDirectoryException stays) {
      // It is gone, or no longer empty.
    } catch (IOException e) {
      if (stat(folder).isPresent() && list(folder).isEmpty()) {
        throw e;
      }
    }
  }

  @Override
  public Optional<Lock> tryLock(String path, String holder) throws IOException {
    Optional<Lock> lease = tryLease(path, holder, Lease.term(fs.getConf()));
    if (lease.isEmpty()) {
      // Spares the name node, and parts two runs that got in each other's way.
      try {
        Thread.sleep(ThreadLocalRandom.current().nextInt(100, 600));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
    return lease;
  }

  /** Like {@link #tryLock}, for a caller that will not try again. */
  Optional<Lock> tryLease(String path, String holder, long termMillis) throws IOException {
    return perform(path, folder -> Lease.tryTake(this, folder, holder, termMillis));
  }

  @Override
  public Optional<String> lockHolder(String path) throws IOException {
    try {
      // While others are trying for the lock, there is no telling which claim holds it.
      List<FileEntry> claims = list(path);
      if (claims.size() == 1) {
        return Optional.of(new String(readAll(claims.get(0).path()), StandardCharsets.UTF_8));
      }
    } catch (NoSuchFileException justReleased) {
      // Nobody holds it.
    }
    return Optional.empty();
  }
}
