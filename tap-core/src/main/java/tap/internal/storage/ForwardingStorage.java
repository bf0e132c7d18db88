package tap.internal.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Optional;
import tap.spi.FileEntry;
import tap.spi.Lock;
import tap.spi.Storage;

/**
 * A storage that passes every call on, for decorators to extend. A decorator of {@link #list} sees
 * every listing, since {@link #listTree} is not passed on.
 */
public abstract class ForwardingStorage implements Storage {
  private final Storage target;

  /** Forwards to {@code target}. */
  protected ForwardingStorage(Storage target) {
    this.target = target;
  }

  @Override
  public String absolute(String path) throws IOException {
    return target.absolute(path);
  }

  @Override
  public String real(String path) throws IOException {
    return target.real(path);
  }

  @Override
  public Optional<FileEntry> stat(String path) throws IOException {
    return target.stat(path);
  }

  @Override
  public List<FileEntry> list(String folder) throws IOException {
    return target.list(folder);
  }

  @Override
  public SeekableByteChannel read(String path) throws IOException {
    return target.read(path);
  }

  @Override
  public SeekableByteChannel read(FileEntry file, long end) throws IOException {
    return file.version().isEmpty() ? read(file.path()) : target.read(file, end);
  }

  @Override
  public Optional<String> checksum(String path) throws IOException {
    return target.checksum(path);
  }

  @Override
  public boolean writeIfAbsent(String path, byte[] content) throws IOException {
    return target.writeIfAbsent(path, content);
  }

  @Override
  public boolean isObjectStore() {
    return target.isObjectStore();
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return target.create(path);
  }

  @Override
  public void createFolder(String path) throws IOException {
    target.createFolder(path);
  }

  @Override
  public void sync(String path) throws IOException {
    target.sync(path);
  }

  @Override
  public void rename(String from, String to) throws IOException {
    target.rename(from, to);
  }

  @Override
  public void copyPermissions(String from, String to) throws IOException {
    target.copyPermissions(from, to);
  }

  @Override
  public boolean renamesAtomically() {
    return target.renamesAtomically();
  }

  @Override
  public void delete(String path) throws IOException {
    target.delete(path);
  }

  @Override
  public void abortUploads(String folder) throws IOException {
    target.abortUploads(folder);
  }

  @Override
  public void deleteIfEmpty(String folder) throws IOException {
    target.deleteIfEmpty(folder);
  }

  @Override
  public Optional<Lock> tryLock(String path, String holder) throws IOException {
    return target.tryLock(path, holder);
  }

  @Override
  public Optional<String> lockHolder(String path) throws IOException {
    return target.lockHolder(path);
  }

  @Override
  public void awaitTickAfter(long changed) throws IOException {
    target.awaitTickAfter(changed);
  }
}
