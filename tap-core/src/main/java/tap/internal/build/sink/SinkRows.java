package tap.internal.build.sink;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Split;
import tap.format.StagedRows;
import tap.type.RecordType;

/** A stored output as a sink sees it. {@code counters} is a concurrent map. */
record SinkRows<T>(
    RecordType<T> type,
    long size,
    List<Split<T>> splits,
    Path scratch,
    int threads,
    Map<String, Long> counters)
    implements StagedRows<T> {

  @Override
  public RecordReader<T> open(Split<T> split) throws IOException {
    return split.open(ReadContext.STRICT);
  }

  @Override
  public void count(String name, long n) {
    counters.merge(name, n, Long::sum);
  }
}
