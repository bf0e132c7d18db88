package tap.format;

import java.io.Closeable;
import java.io.IOException;

/** A cursor over records, used by one thread. */
public interface RecordReader<T> extends Closeable {

  /** Moves to the next record; false at the end. */
  boolean next() throws IOException;

  /** The current record. Each record is a fresh object that the caller may keep. */
  T record();

  /** Where the current record is, such as "line 12". Asked only on failure, so it may be slow. */
  String position();
}
