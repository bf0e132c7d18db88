package tap.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import tap.format.Sink;
import tap.format.StagedRows;
import tap.type.Field;
import tap.type.RecordType;
import tap.type.TypeException;

/** Writes staged rows to a table in one transaction. */
record JdbcSink<T>(RowScope scope, @Nullable Mode mode) implements Sink<T> {
  enum Mode {
    REPLACING,
    UPSERTING
  }

  @Override
  public String describe() {
    return scope.toString();
  }

  @Override
  public String targetName() {
    return scope.target();
  }

  @Override
  public void check(RecordType<T> type) throws IOException {
    if (mode == null) {
      throw new IOException(
          "it is written, but does not say what becomes of the rows that it has. Add replacing() to"
              + " replace those that its where selects, or upserting() to write by primary key");
    }
    JdbcSession.reading(scope.database(), "write " + scope, session -> encoder(session, type));
  }

  @Override
  public Optional<String> state() throws IOException {
    return JdbcSession.reading(
        scope.database(),
        "look at " + scope,
        session -> {
          TableName table = ResultShape.require(session, requireNonNull(scope.table()));
          return Optional.of(session.dialect.state(session, table, scope.sql()));
        });
  }

  @Override
  public void write(StagedRows<T> staged) throws IOException {
    try (JdbcSession session = JdbcSession.open(scope.database(), true)) {
      try {
        SinkRecords<T> rows =
            new SinkRecords<>(describe(), staged, encoder(session, staged.type()));
        session.dialect.awaitTurn(session, rows.table());
        if (mode == Mode.UPSERTING) {
          upsert(session, rows);
        } else {
          replace(session, rows);
        }
      } catch (SQLException e) {
        throw session.failure("write " + scope + ", which is left as it was", e);
      }
      try {
        session.connection.commit();
      } catch (SQLException e) {
        throw session.failure("commit to " + scope + ", which has all of the new rows or none", e);
      }
    }
  }

  /** Only the database can judge the condition, so the rows that meet it are counted afterwards. */
  private void replace(JdbcSession session, SinkRecords<T> rows) throws SQLException, IOException {
    String table = session.quote(rows.table());
    session.execute(Sql.of("DELETE FROM " + table).where(scope.sql()));
    session.dialect.insert(session, rows);
    Sql count = Sql.of("SELECT count(*) FROM " + table).where(scope.sql());
    long inside = Long.parseLong(session.value(count).orElseThrow());
    long size = rows.staged().size();
    if (inside < size && scope.sql().isEmpty()) {
      throw new SQLException(
          "a trigger or conflict rule kept only " + inside + " of " + size + " rows");
    } else if (inside < size) {
      throw outside((size - inside) + " of the " + size + " rows");
    } else if (inside > size) {
      throw new SQLException("another session added rows meanwhile. Run again");
    }
  }

  private void upsert(JdbcSession session, SinkRecords<T> rows) throws SQLException, IOException {
    rows.requireOneRowForEachKey();
    Optional<String> outside = session.dialect.upsert(session, rows, scope.sql());
    if (outside.isPresent()) {
      throw outside("the row with " + outside.get());
    }
  }

  private IOException outside(String which) {
    return new IOException(
        "%s: %s would be outside its where, so nothing was written. Filter the rows, or widen the where"
            .formatted(scope, which));
  }

  private RowEncoder encoder(JdbcSession session, RecordType<T> type)
      throws SQLException, IOException {
    if (type.fields().isEmpty()) {
      throw new IOException(
          "a row needs a record with fields named after columns, which " + type + " is not");
    }
    TableName name = requireNonNull(scope.table());
    TableName table = ResultShape.find(session, name).orElse(null);
    if (table == null) {
      throw new IOException(
          "the table does not exist, and Tap creates none. This would fit the rows:\n"
              + creation(session, name, type));
    }
    List<String> key =
        mode == Mode.UPSERTING ? session.dialect.primaryKey(session, table) : List.of();
    if (mode == Mode.UPSERTING && key.isEmpty()) {
      throw new IOException(
          "upserting() needs a primary key, and the table has none. Add one, or use replacing()");
    }
    try {
      return new RowEncoder(session, ResultShape.of(session, table, scope.sql()), key, type);
    } catch (TypeException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** Names are folded as the database folds them, so that a condition needs no quotes. */
  private String creation(JdbcSession session, TableName name, RecordType<T> type)
      throws SQLException {
    boolean upper = session.connection.getMetaData().storesUpperCaseIdentifiers();
    StringJoiner columns =
        new StringJoiner(", ", "CREATE TABLE " + session.quote(name) + " (", ");");
    String first = null;
    for (Field field : type.fields()) {
      String snake = field.storedName().replaceAll("(?<=[\\p{Ll}\\d])(?=\\p{Lu})", "_");
      String column =
          session.quote(upper ? snake.toUpperCase(Locale.ROOT) : snake.toLowerCase(Locale.ROOT));
      columns.add(
          column
              + " "
              + session.dialect.columnType(field.type())
              + (field.type().isNullable() ? "" : " NOT NULL"));
      first = first == null ? column : first;
    }
    return mode == Mode.UPSERTING
        ? columns.add("PRIMARY KEY (" + first + ")") + " -- Put the right columns in the key."
        : columns.toString();
  }
}
