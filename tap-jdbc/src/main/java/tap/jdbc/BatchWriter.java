package tap.jdbc;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.type.Row;

/** Writes rows with batches of the statements that every database has. */
final class BatchWriter {
  private static final int BATCH_ROWS = 1000;
  private static final int BATCH_BYTES = 4 << 20;

  private interface BatchWork {
    void run(List<@Nullable Object[]> batch) throws SQLException;
  }

  private final JdbcSession session;
  private final SinkRecords<?> rows;
  private final String table;
  private long batchBytes;

  BatchWriter(JdbcSession session, SinkRecords<?> rows) {
    this.session = session;
    this.rows = rows;
    this.table = session.quote(rows.table());
  }

  void insert() throws SQLException, IOException {
    try (PreparedStatement insert = insertion()) {
      inBatches(batch -> execute(insert, batch));
    }
  }

  /** Updates each batch, and inserts those of its rows that were not there. */
  Optional<String> upsert(Sql condition) throws SQLException, IOException {
    List<String> outside = new ArrayList<>();
    String byKey = " WHERE " + assignments(rows.key(), " AND ");
    // Where every column is in the key, the key is set to itself, to learn if the row is there.
    String key = session.quote(rows.key().subList(0, 1));
    String changes = rows.others().isEmpty() ? key + " = " + key : assignments(rows.others(), ", ");
    Sql inside = Sql.of("SELECT 1 FROM " + table + byKey + " AND ").plus(condition.inParentheses());
    try (PreparedStatement insert = insertion();
        PreparedStatement update = prepare("UPDATE " + table + " SET " + changes + byKey);
        PreparedStatement check = condition.isEmpty() ? null : prepare(inside.text())) {
      inBatches(
          batch -> {
            int[] updated = execute(update, batch);
            Set<Row> keys = new HashSet<>();
            List<@Nullable Object[]> absent = new ArrayList<>();
            for (int i = 0; i < updated.length; i++) {
              if (updated[i] < 0) {
                throw new SQLException("the driver does not say which rows a batch has updated");
              } else if (updated[i] == 0 && keys.add(rows.identityOf(batch.get(i)))) {
                absent.add(batch.get(i));
              }
            }
            execute(insert, absent);
            for (int i = 0; check != null && outside.isEmpty() && i < batch.size(); i++) {
              if (!finds(check, rows.keyOf(batch.get(i)), condition)) {
                outside.add(rows.showKey(rows.keyOf(batch.get(i))));
              }
            }
          });
    }
    return outside.stream().findFirst();
  }

  private boolean finds(PreparedStatement check, List<@Nullable Object> key, Sql condition)
      throws SQLException {
    List<@Nullable Object> values = new ArrayList<>(key);
    values.addAll(condition.values());
    bind(check, values.toArray());
    try (ResultSet found = check.executeQuery()) {
      return found.next();
    }
  }

  private void inBatches(BatchWork work) throws SQLException, IOException {
    List<@Nullable Object[]> batch = new ArrayList<>();
    rows.forEach(
        (cells, number) -> {
          batch.add(cells);
          for (Object cell : cells) {
            batchBytes += SqlColumn.weight(cell);
          }
          if (batch.size() == BATCH_ROWS || batchBytes > BATCH_BYTES) {
            work.run(batch);
            batch.clear();
            batchBytes = 0;
          }
        });
    work.run(batch);
  }

  private int[] execute(PreparedStatement statement, List<@Nullable Object[]> batch)
      throws SQLException {
    for (@Nullable Object[] cells : batch) {
      bind(statement, cells);
      statement.addBatch();
    }
    return batch.isEmpty() ? new int[0] : statement.executeBatch();
  }

  private void bind(PreparedStatement statement, @Nullable Object[] values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      session.dialect.bind(statement, i + 1, values[i]);
    }
  }

  private PreparedStatement insertion() throws SQLException {
    String markers = String.join(", ", Collections.nCopies(rows.columns().size(), "?"));
    return prepare(
        "INSERT INTO %s (%s) VALUES (%s)".formatted(table, session.quote(rows.columns()), markers));
  }

  private PreparedStatement prepare(String sql) throws SQLException {
    return session.connection.prepareStatement(sql);
  }

  private String assignments(List<SqlColumn> columns, String separator) {
    return columns.stream()
        .map(each -> session.quote(each.name()) + " = ?")
        .collect(joining(separator));
  }
}
