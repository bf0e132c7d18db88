package tap.format;

import java.io.Closeable;
import java.io.IOException;

/** Takes records from one thread. What it wrote is complete once it is closed. */
public interface RecordWriter<T> extends Closeable {

  /**
   * Takes a snapshot of the record, which the caller may change afterwards.
   *
   * @throws FormatException if the format cannot hold a value exactly
   */
  void write(T record) throws IOException;
}
