package tap.internal.exec.shuffle;

import java.io.IOException;

/** Takes a map task's serialized records. Each engine moves them to the reducers its own way. */
public interface RecordSink {
  /** Copies a record, whose group key, sort key and value lie side by side at {@code from}. */
  void add(int partition, byte[] bytes, int from, int groupLength, int sortLength, int valueLength)
      throws IOException;
}
