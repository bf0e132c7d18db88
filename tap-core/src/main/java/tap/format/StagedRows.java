package tap.format;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import tap.type.RecordType;

/**
 * The finished result of a phase, as handed to a {@link Sink}. Thread-safe.
 *
 * @param <T> the type of the rows
 */
public interface StagedRows<T> extends WriteContext {

  /** Returns the type of the rows. */
  RecordType<T> type();

  /** Returns the number of rows. */
  long size();

  /** Returns the rows in order, in pieces that may be read in parallel and more than once. */
  List<Split<T>> splits();

  /** Opens one of the {@link #splits}. */
  RecordReader<T> open(Split<T> split) throws IOException;

  /** Returns an empty local folder for temporary files, which Tap removes afterwards. */
  Path scratch();

  /** Returns how many threads the run may keep busy. */
  int threads();
}
