package tap.cassandra;

import java.io.IOException;
import java.util.Optional;
import tap.format.Sink;
import tap.format.StagedRows;
import tap.type.RecordType;

/** Writes staged rows to a table, once all of them are known to fit it and to agree. */
record TableSink<T>(CassandraTable table) implements Sink<T> {

  @Override
  public String describe() {
    return table.toString();
  }

  @Override
  public void check(RecordType<T> type) throws IOException {
    try (Connection connection = Connection.to(table)) {
      TableSchema schema = TableSchema.fetch(connection, table);
      var unused = new Statements(connection, table, schema, encoder(schema, type).columns());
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
      Changes<T> changes = new Changes<>(rows, encoder);
      new ConflictCheck(table, encoder.columns()).check(changes);
      new Upload(connection.session(), table, statements).send(changes);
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
