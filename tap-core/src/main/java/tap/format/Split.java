package tap.format;

import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;

/** The piece of a {@link Source} that one task reads, perhaps in another process. */
public interface Split<T> extends Serializable {

  /** Unique within the source and the same on every run: a file's name and an offset, say. */
  String id();

  /** The file or table that this piece is from, as mappers and messages see it. */
  String path();

  /** The size in bytes, or an estimate. */
  long bytes();

  /**
   * A text that changes whenever this split's records may have. The work done on a split is kept,
   * and used again for a split with the same id and version. Without one, the version of the whole
   * source stands in, and if there is none either, no work is kept.
   */
  default Optional<String> contentVersion() {
    return Optional.empty();
  }

  /** Starts reading. A split may be opened again, when its task is retried. */
  RecordReader<T> open(ReadContext context) throws IOException;
}
