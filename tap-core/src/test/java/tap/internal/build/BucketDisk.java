package tap.internal.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import tap.internal.storage.ForwardingStorage;
import tap.spi.FileEntry;

/**
 * A {@link CrashingDisk} with only the promises of an object store. A file appears when it is
 * closed, folders are prefixes, and a rename is a copy and a deletion, which gives the file a new
 * version.
 */
final class BucketDisk extends ForwardingStorage {
  private final CrashingDisk disk;

  BucketDisk(CrashingDisk disk) {
    super(disk);
    this.disk = disk;
  }

  @Override
  public boolean isObjectStore() {
    return true;
  }

  @Override
  public boolean renamesAtomically() {
    return false;
  }

  @Override
  public Optional<FileEntry> stat(String path) {
    return disk.stat(path)
        .filter(entry -> entry.isFile() || !disk.files(path).isEmpty())
        .map(
            entry ->
                new FileEntry(
                    path,
                    entry.kind(),
                    false,
                    entry.size(),
                    0,
                    0,
                    0,
                    entry.isFile() ? "v" + entry.inode() : ""));
  }

  @Override
  public List<FileEntry> list(String folder) throws IOException {
    return disk.stat(folder).isEmpty()
        ? List.of()
        : disk.list(folder).stream().flatMap(child -> stat(child.path()).stream()).toList();
  }

  @Override
  public Optional<List<FileEntry>> listTree(String folder) {
    return Optional.of(
        disk.files(folder).keySet().stream().flatMap(file -> stat(file).stream()).toList());
  }

  @Override
  public SeekableByteChannel read(FileEntry file, long end) throws IOException {
    if (!file.version().isEmpty()
        && !stat(file.path()).map(FileEntry::version).equals(Optional.of(file.version()))) {
      throw new NoSuchFileException(file.path());
    }
    return disk.read(file.path());
  }

  @Override
  public OutputStream create(String path) {
    return new ByteArrayOutputStream() {
      private boolean closed;

      @Override
      public void close() throws IOException {
        if (!closed) {
          closed = true;
          disk.putWhole(path, toByteArray());
        }
      }
    };
  }

  @Override
  public boolean writeIfAbsent(String path, byte[] content) throws IOException {
    boolean absent = stat(path).isEmpty();
    if (absent) {
      disk.putWhole(path, content);
    }
    return absent;
  }

  @Override
  public void rename(String from, String to) throws IOException {
    assertThat(stat(from).orElseThrow().isFile()).as("%s is a file", from).isTrue();
    disk.putWhole(to, disk.readAll(from));
    disk.delete(from);
  }

  @Override
  public void sync(String path) {}
}
