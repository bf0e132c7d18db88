package tap.cassandra;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Asks the server what a table is. The driver's own copy of the schema will not do: it lags behind,
 * and once a refresh has failed, the next one never ends.
 */
final class Catalog {
  private final CassandraTable table;
  private final CqlSession session;
  private final Retries retries;

  Catalog(Connection connection, CassandraTable table) {
    this.table = table;
    session = connection.session();
    retries = new Retries(table.cluster);
  }

  TableSchema schema() throws IOException {
    Set<String> keyspaces = new TreeSet<>();
    rows("SELECT keyspace_name FROM system_schema.keyspaces")
        .forEach(row -> keyspaces.add(text(row, 0)));
    String keyspace = find("keyspace", table.keyspace, keyspaces);

    Map<String, UUID> ids = new TreeMap<>();
    for (String kind : List.of("table", "view")) {
      String query = "SELECT %1$s_name, id FROM system_schema.%1$ss WHERE keyspace_name = ?";
      rows(query.formatted(kind), keyspace).forEach(row -> ids.put(text(row, 0), row.getUuid(1)));
    }
    String name = find("table", table.name, ids.keySet());
    UUID id = requireNonNull(ids.get(name));

    List<Row> columns =
        rows(
            "SELECT column_name, kind, type FROM system_schema.columns"
                + " WHERE keyspace_name = ? AND table_name = ?",
            keyspace,
            name);
    List<Row> types = rows("SELECT * FROM system_schema.types WHERE keyspace_name = ?", keyspace);
    String definition =
        Stream.concat(columns.stream(), types.stream())
            .map(Row::getFormattedContents)
            .collect(joining("", id.toString(), ""));
    UUID revision = UUID.nameUUIDFromBytes(definition.getBytes(UTF_8));
    String partitioner = text(rows("SELECT partitioner FROM system.local").get(0), 0);

    String all =
        TableSchema.marked(revision, "SELECT * FROM " + ColumnLookup.quoted(keyspace, name));
    ColumnDefinitions visible = ask(() -> session.prepareAsync(all)).getResultSetDefinitions();
    return new TableSchema(keyspace, name, id, revision, columns(visible, columns), partitioner);
  }

  /** Whether the server is known to take an expiry after January 2038. */
  boolean expiresAfter2038() throws IOException {
    try {
      return rows(
              "SELECT value FROM system_views.settings WHERE name = ?",
              "storage_compatibility_mode")
          .stream()
          .anyMatch(row -> "NONE".equals(row.getString(0)));
    } catch (IOException e) {
      if (e.getCause() instanceof QueryValidationException) {
        return false; // An older server lacks the table, and a role may not be let read it.
      }
      throw e;
    }
  }

  /**
   * {@code SELECT *} lists the primary key first. It leaves out the hidden columns of a compact
   * table, whose real ones the catalog may call static.
   */
  private static List<Column> columns(ColumnDefinitions visible, List<Row> catalog) {
    Map<String, Row> byName = new HashMap<>();
    catalog.forEach(row -> byName.put(text(row, 0), row));
    List<Column> columns = new ArrayList<>();
    boolean clustered = false;
    for (ColumnDefinition column : visible) {
      String name = column.getName().asInternal();
      Row entry = requireNonNull(byName.get(name), "the table was altered just now. Run again");
      Column.Role role =
          switch (text(entry, 1)) {
            case "partition_key" -> Column.Role.PARTITION_KEY;
            case "clustering" -> Column.Role.CLUSTERING;
            case "static" -> clustered ? Column.Role.STATIC : Column.Role.REGULAR;
            default -> Column.Role.REGULAR;
          };
      clustered |= role == Column.Role.CLUSTERING;
      boolean open = text(entry, 2).matches("(?s)(list|set|map)<.*");
      columns.add(new Column(name, column.getType(), role, open));
    }
    return List.copyOf(columns);
  }

  /** CQL keeps a name that was not quoted in lower case. */
  private static String find(String kind, String name, Set<String> all) throws IOException {
    String found = all.contains(name) ? name : name.toLowerCase(Locale.ROOT);
    if (!all.contains(found)) {
      throw new IOException(
          "there is no %1$s %2$s, and Tap creates none. Use CREATE %3$s, or one of %4$s"
              .formatted(kind, name, kind.toUpperCase(Locale.ROOT), all));
    }
    return found;
  }

  /** The size of the table in bytes, from one node's estimate of its own share. */
  double size(TableSchema schema) throws IOException {
    double bytes = 0;
    for (Row range :
        rows(
            "SELECT mean_partition_size, partitions_count FROM system.size_estimates"
                + " WHERE keyspace_name = ? AND table_name = ?",
            schema.keyspace(),
            schema.name())) {
      bytes += (double) range.getLong(0) * range.getLong(1);
    }
    return bytes * session.getMetadata().getNodes().size();
  }

  private static String text(Row row, int column) {
    return requireNonNull(row.getString(column));
  }

  private List<Row> rows(String cql, Object... values) throws IOException {
    SimpleStatement query = SimpleStatement.newInstance(cql, values).setPageSize(Integer.MAX_VALUE);
    List<Row> rows = new ArrayList<>();
    ask(() -> session.executeAsync(query)).currentPage().forEach(rows::add);
    return rows;
  }

  private <T> T ask(Supplier<CompletionStage<T>> request) throws IOException {
    return retries.await(retries.send(before -> request.get()), "read the schema of " + table);
  }
}
