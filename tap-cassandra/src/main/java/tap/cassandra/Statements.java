package tap.cassandra;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatementBuilder;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The prepared statements that write and delete a table's rows. */
final class Statements {
  private final CassandraTable table;
  private final @Nullable PreparedStatement insert;
  private final @Nullable PreparedStatement delete;

  /** Preparing changes nothing, and the server refuses here what it could never run. */
  Statements(Connection connection, CassandraTable table, TableSchema schema, List<Column> columns)
      throws IOException {
    this.table = table;
    String doing = "write " + table;
    String insertion =
        "INSERT INTO %s (%s) VALUES (%s)%s"
            .formatted(
                schema.quoted(),
                Column.quoted(columns),
                String.join(", ", Collections.nCopies(columns.size(), "?")),
                table.ttlSeconds < 0 ? "" : " USING TTL ?");
    String deletion =
        schema.primaryKey().stream()
            .map(column -> column.quoted() + " = ?")
            .collect(joining(" AND ", "DELETE FROM " + schema.quoted() + " WHERE ", ""));
    insert = table.deletesAll ? null : schema.prepare(connection, table, insertion, doing);
    delete =
        table.deletesAll || table.deleteField != null
            ? schema.prepare(connection, table, deletion, doing)
            : null;
  }

  BoundStatement bind(Change change, long time) {
    BoundStatementBuilder builder =
        requireNonNull(change.deletes() ? delete : insert).boundStatementBuilder();
    int count = change.cells().length;
    for (int i = 0; i < count; i++) {
      builder = builder.setBytesUnsafe(i, change.cells()[i]);
    }
    if (table.ttlSeconds >= 0 && !change.deletes()) {
      builder = builder.setInt(count, (int) table.ttlSeconds);
    }
    return builder
        .setConsistencyLevel(table.consistency)
        .setTimeout(table.cluster.timeout)
        .setQueryTimestamp(time)
        .build();
  }
}
