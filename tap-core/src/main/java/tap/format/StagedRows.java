package tap.format;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.List;
import tap.type.RecordType;

/**
 * The finished result of a phase, as handed to a {@link Sink}. Thread-safe.
 *
 * @param <T> the type of the rows
 */
public interface StagedRows<T> extends WriteContext {
  /** Takes a row and its position, counting from 1. */
  interface Visitor<T, E extends Exception> {
    /** Takes the next row. */
    void visit(T row, long number) throws IOException, E;
  }

  /** Returns the type of the rows. */
  RecordType<T> type();

  /** Returns the number of rows. */
  long size();

  /** Returns the rows in order, in pieces that may be read in parallel and more than once. */
  List<Split<T>> splits();

  /** Opens one of the {@link #splits}. */
  RecordReader<T> open(Split<T> split) throws IOException;

  /** Goes through all the rows in order on the calling thread, until that is interrupted. */
  default <E extends Exception> void forEach(Visitor<? super T, E> visitor) throws IOException, E {
    long number = 0;
    for (Split<T> split : splits()) {
      try (RecordReader<T> reader = open(split)) {
        while (reader.next()) {
          if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException();
          }
          visitor.visit(reader.record(), ++number);
        }
      }
    }
  }

  /** Returns an empty local folder for temporary files, which Tap removes afterwards. */
  Path scratch();

  /** Returns how many threads the run may keep busy. */
  int threads();
}
