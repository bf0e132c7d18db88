package tap.cassandra;

import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * The query that reads one slice, checked against the table. It selects a column for each field.
 *
 * @param values of the user's markers, which come before the two of the slice's bounds
 */
record Selection<T>(
    CassandraTable table, RecordType<T> type, String cql, List<byte[]> values, List<Item> items)
    implements Serializable {

  /** What a reader must know of a column beyond its type. */
  record Item(String column, boolean isKey, boolean emptyWhenNull) implements Serializable {}

  static <T> Selection<T> of(
      Connection connection, CassandraTable table, TableSchema schema, RecordType<T> type)
      throws IOException {
    List<Column> columns = new ArrayList<>();
    for (TableSchema.Binding binding : schema.bind(type, table, field -> false)) {
      if (binding.field().index() != columns.size()) {
        throw new IllegalArgumentException(
            "field " + binding.field().name() + " can be read from only one column");
      }
      try {
        Decoders.of(binding.column().type(), binding.field().type());
      } catch (TypeException e) {
        throw binding.mismatch(e);
      }
      columns.add(binding.column());
    }

    // The user's text goes first and ends its line: a LIMIT or comment cannot spoil a slice.
    Restriction restriction = table.restriction;
    List<String> conditions = new ArrayList<>(restriction.conditions());
    boolean sliced = Ring.of(schema.partitioner()).isPresent();
    if (sliced) {
      String token = "token(" + Column.quoted(schema.columns(Column.Role.PARTITION_KEY)) + ")";
      conditions.add(token + " > ? AND " + token + " <= ?");
    }
    String cql = "SELECT " + Column.quoted(columns) + " FROM " + schema.quoted();
    if (!conditions.isEmpty()) {
      cql += " WHERE " + String.join("\nAND ", conditions);
    }
    List<byte[]> values = List.of();
    if (!restriction.conditions().isEmpty()) {
      cql += "\nALLOW FILTERING";
      PreparedStatement prepared =
          schema.prepare(connection, table, cql, "use the condition " + restriction);
      values = restriction.bind(prepared.getVariableDefinitions(), sliced ? 2 : 0);
    }
    List<Item> items =
        columns.stream()
            .map(column -> new Item(column.name(), column.isKey(), column.isOpenCollection()))
            .toList();
    return new Selection<>(table, type, cql, values, items);
  }
}
