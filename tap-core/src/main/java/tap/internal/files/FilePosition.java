package tap.internal.files;

import java.util.Optional;

/** Where a split of a file starts, for an engine that brings tasks and files together. */
public record FilePosition(String path, long offset) {
  /** The position of an object that is the split of a file; otherwise empty. */
  public static Optional<FilePosition> of(Object object) {
    return object instanceof FileSplit<?> split
        ? Optional.of(new FilePosition(split.path(), split.start()))
        : Optional.empty();
  }
}
