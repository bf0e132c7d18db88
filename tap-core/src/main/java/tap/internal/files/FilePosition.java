package tap.internal.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.util.Optional;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;

/** Where a split of a file starts, for an engine that brings tasks and files together. */
public record FilePosition(Storages storages, FileEntry file, long offset) {
  /** The position of an object that is the split of a file; otherwise empty. */
  public static Optional<FilePosition> of(Object object) {
    return object instanceof FileSplit<?> split
        ? Optional.of(new FilePosition(split.storages(), split.file(), split.start()))
        : Optional.empty();
  }

  /** The path by which the split knows the file. */
  public String path() {
    return file.path();
  }

  /** The absolute path of the file's bytes, which for an output may still be staged. */
  public String location() throws IOException {
    return storages.of(path()).absolute(storages.current(path()));
  }

  /** Reads the whole file, in the version that was listed. */
  public InputStream open() throws IOException {
    return Channels.newInputStream(storages.of(path()).read(file, file.size()));
  }
}
