package tap.cassandra;

import java.io.IOException;
import java.io.InterruptedIOException;
import tap.format.RecordReader;
import tap.format.Split;
import tap.format.StagedRows;

/** The staged rows as changes, which can be gone through any number of times. */
record Changes<T>(StagedRows<T> rows, ChangeEncoder encoder) {

  /** Takes a change and its position, from 1. */
  interface Visitor {
    void visit(Change change, long number) throws IOException;
  }

  void forEach(Visitor visitor) throws IOException {
    long number = 0;
    for (Split<T> split : rows.splits()) {
      try (RecordReader<T> reader = rows.open(split)) {
        while (reader.next()) {
          if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException();
          }
          number++;
          visitor.visit(encoder.encode(reader.record(), number), number);
        }
      }
    }
  }
}
