package tap.testing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tap.Lookup;
import tap.internal.codec.ByteSink;
import tap.internal.codec.KeyWriter;
import tap.type.BoundKey;

/** A lookup that goes over all records, and compares keys by their bytes as the engine does. */
final class ScanningLookup<P, T> implements Lookup<P, T> {
  private final Iterable<T> records;
  private final KeyWriter<T> key;
  private final KeyWriter<P> probeKey;

  ScanningLookup(Iterable<T> records, BoundKey<T, ?> key, BoundKey<P, ?> probeKey) {
    this.records = records;
    this.key = KeyWriter.of(key);
    this.probeKey = KeyWriter.of(probeKey);
  }

  @Override
  public Iterable<T> matches(P probe) {
    byte[] wanted = bytes(probeKey, probe);
    List<T> matches = new ArrayList<>();
    for (T record : records) {
      if (Arrays.equals(wanted, bytes(key, record))) {
        matches.add(record);
      }
    }
    return matches;
  }

  @Override
  public boolean contains(P probe) {
    return matches(probe).iterator().hasNext();
  }

  private static <R> byte[] bytes(KeyWriter<R> writer, R record) {
    ByteSink sink = new ByteSink(32);
    writer.write(record, sink);
    return sink.toByteArray();
  }
}
