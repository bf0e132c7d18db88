package tap.cassandra;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a table has lost its rows. Its id shows that it was created again, a node's record
 * that it was truncated (also if others have written to it since), and a probe that it is empty.
 */
final class TableState {
  private final Connection connection;
  private final CassandraTable table;
  private final Retries retries;

  TableState(Connection connection, CassandraTable table) {
    this.connection = connection;
    this.table = table;
    retries = new Retries(table.cluster);
  }

  /** Empty if the role may not read the table, or tombstones hide its first row. */
  Optional<String> read() throws IOException {
    TableSchema schema = TableSchema.fetch(connection, table);
    String probe =
        "SELECT " + Column.quoted(schema.primaryKey()) + " FROM " + schema.quoted() + " LIMIT 1";
    try {
      Row first = one(SimpleStatement.newInstance(probe).setConsistencyLevel(table.consistency));
      return Optional.of(
          schema.id() + (first == null ? " empty " : " filled ") + truncation(schema.id()));
    } catch (IOException e) {
      if (e.getCause() instanceof UnauthorizedException
          || e.getCause() instanceof ReadFailureException) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Each node keeps its own record, so the same node is asked for as long as it is up. */
  private String truncation(UUID id) throws IOException {
    Node node =
        connection.session().getMetadata().getNodes().entrySet().stream()
            .filter(entry -> entry.getValue().getOpenConnections() > 0)
            .min(Map.Entry.comparingByKey())
            .map(Map.Entry::getValue)
            .orElse(null);
    try {
      Row local =
          one(SimpleStatement.newInstance("SELECT truncated_at FROM system.local").setNode(node));
      Map<UUID, ByteBuffer> records =
          local == null ? null : local.getMap(0, UUID.class, ByteBuffer.class);
      return TypeCodecs.BLOB.format(records == null ? null : records.get(id));
    } catch (IOException e) {
      if (e.getCause() instanceof InvalidQueryException) {
        return "no record"; // Other servers that speak CQL lack the column.
      }
      throw e;
    }
  }

  private @Nullable Row one(SimpleStatement query) throws IOException {
    SimpleStatement timed = query.setTimeout(table.cluster.timeout);
    return retries
        .await(retries.send(before -> connection.session().executeAsync(timed)), "look at " + table)
        .one();
  }
}
