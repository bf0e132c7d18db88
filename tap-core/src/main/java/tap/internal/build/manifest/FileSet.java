package tap.internal.build.manifest;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tap.internal.storage.Checksum64;

/**
 * The files of one input. Its stamp is enough to see that nothing changed, so a stored list, which
 * may be very long, is parsed only when something did.
 */
public final class FileSet {
  /** No files. */
  public static final FileSet EMPTY = of(List.of());

  private final String stamp;
  private final @Nullable Supplier<List<FileState>> stored;
  private List<FileState> files;
  private boolean loaded;

  private FileSet(String stamp, List<FileState> files, @Nullable Supplier<List<FileState>> stored) {
    this.stamp = stamp;
    this.files = files;
    this.stored = stored;
  }

  /** Returns the set of these files, which are in the order of their listing. */
  public static FileSet of(List<FileState> files) {
    Checksum64 sum = new Checksum64();
    ByteBuffer batch = ByteBuffer.allocate(1 << 14);
    for (FileState file : files) {
      String name = file.name();
      if (batch.remaining() < 2 * name.length() + 5 * Long.BYTES) {
        sum.add(batch.flip());
        batch =
            batch.capacity() > 4 * name.length()
                ? batch.clear()
                : ByteBuffer.allocate(4 * name.length());
      }
      batch.putLong(file.size()).putLong(file.modified()).putLong(file.changed());
      batch.putLong(file.inode());
      batch.putInt(file.digest().equals(FileState.TORN) ? ~name.length() : name.length());
      for (int i = 0; i < name.length(); i++) {
        batch.putChar(name.charAt(i));
      }
    }
    return new FileSet(sum.add(batch.flip()).hex(), files, null);
  }

  static FileSet stored(String stamp, Supplier<List<FileState>> files) {
    return new FileSet(stamp, List.of(), files);
  }

  /** Returns a checksum of every file's name, size, times and inode. */
  public String stamp() {
    return stamp;
  }

  /** Returns the files. */
  public synchronized List<FileState> files() {
    if (stored != null && !loaded) {
      files = stored.get();
      loaded = true;
    }
    return files;
  }
}
