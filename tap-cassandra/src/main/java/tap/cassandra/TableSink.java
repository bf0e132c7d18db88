package tap.cassandra;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import tap.format.Sink;
import tap.format.StagedRows;
import tap.type.RecordType;

/** Writes staged rows to a table, once all of them are known to fit it and to agree. */
record TableSink<T>(CassandraTable table) implements Sink<T> {
  /** The older storage format keeps an expiry as a signed 32-bit number of seconds. */
  private static final Instant LAST_EXPIRY = Instant.ofEpochSecond(Integer.MAX_VALUE - 1);

  @Override
  public String describe() {
    return table.toString();
  }

  @Override
  public String targetName() {
    return table.target();
  }

  @Override
  public void check(RecordType<T> type) throws IOException {
    try (Connection connection = Connection.to(table)) {
      TableSchema schema = TableSchema.fetch(connection, table);
      var unused = new Statements(connection, table, schema, encoder(schema, type).columns());
      if (!table.deletesAll
          && Instant.now().plusSeconds(table.ttlSeconds).isAfter(LAST_EXPIRY)
          && table.ttlSeconds > 0
          && !new Catalog(connection, table).expiresAfter2038()) {
        throw new IOException(
            "the time to live would end after "
                + LAST_EXPIRY
                + ", which this server refuses. Shorten it, give zero for values that never expire,"
                + " or run Cassandra 5 with storage_compatibility_mode NONE");
      }
    }
  }

  @Override
  public Optional<String> state() throws IOException {
    try (Connection connection = Connection.to(table)) {
      return new TableState(connection, table).read();
    }
  }

  @Override
  public void write(StagedRows<T> rows) throws IOException {
    try (Connection connection = Connection.to(table)) {
      TableSchema schema = TableSchema.fetch(connection, table);
      ChangeEncoder encoder = encoder(schema, rows.type());
      Statements statements = new Statements(connection, table, schema, encoder.columns());
      new ConflictCheck(table, encoder.columns()).check(rows, encoder);
      new Upload(connection.session(), table, statements).send(rows, encoder);
    }
  }

  private ChangeEncoder encoder(TableSchema schema, RecordType<T> type) throws IOException {
    try {
      return new ChangeEncoder(table, schema, type);
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
