package tap.format;

import java.io.IOException;
import java.io.Serializable;

/** The piece of a {@link Source} that one task reads, perhaps in another process. */
public interface Split<T> extends Serializable {

  /** Unique within the source and the same on every run: a file's name and an offset, say. */
  String id();

  /** The file or table that this piece is from, as mappers and messages see it. */
  String path();

  /** The size in bytes, or an estimate. */
  long bytes();

  /** Starts reading. A split may be opened again, when its task is retried. */
  RecordReader<T> open(ReadContext context) throws IOException;
}
