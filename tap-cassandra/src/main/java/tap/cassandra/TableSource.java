package tap.cassandra;

import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tap.format.Sink;
import tap.format.Source;
import tap.format.Split;
import tap.type.RecordType;

/** Reads a table in slices of the token ring, which together give its rows in token order. */
record TableSource<T>(CassandraTable table) implements Source<T> {
  /** The server's estimate is zero for recent rows, so a table is never taken for small. */
  private static final int MIN_SLICES = 16;

  private static final long MAX_SLICE_BYTES = 1L << 30;

  @Override
  public String describe() {
    return table.toString();
  }

  @Override
  public boolean readsFrom(Sink<?> sink) {
    return sink.targetName().equals(table.target());
  }

  @Override
  public void check(RecordType<T> type) {
    try (Connection connection = Connection.to(table)) {
      Selection.of(connection, table, TableSchema.fetch(connection, table), type);
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  @Override
  public Optional<String> version() {
    return Optional.ofNullable(table.version);
  }

  @Override
  public List<Split<T>> splits(RecordType<T> type, long splitBytes) throws IOException {
    try (Connection connection = Connection.to(table)) {
      TableSchema schema = TableSchema.fetch(connection, table);
      Selection<T> selection = Selection.of(connection, table, schema, type);
      long bytes = Math.min(splitBytes, MAX_SLICE_BYTES);
      Ring ring = Ring.of(schema.partitioner()).orElse(null);
      if (ring == null) {
        return List.of(new TokenSlice<>(selection, List.of(), List.of(), bytes * MIN_SLICES));
      }
      int needed = slicesFor(new Catalog(connection, table).size(schema), bytes);
      int count = table.splits > 0 ? table.splits : needed;
      List<Split<T>> slices = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        List<BigInteger> bounds = List.of(ring.bound(i, count), ring.bound(i + 1, count));
        slices.add(
            new TokenSlice<>(
                selection,
                bounds,
                bounds.stream().map(ring::encode).toList(),
                Math.max(1, bytes * needed / count)));
      }
      return slices;
    }
  }

  /** A power of 4, so that the number seldom changes as the estimate drifts. */
  static int slicesFor(double tableBytes, long sliceBytes) {
    int count = MIN_SLICES;
    while (count < Ring.MAX_SLICES && tableBytes / count > 2.0 * sliceBytes) {
      count *= 4;
    }
    return count;
  }
}
