package tap.cassandra;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tap.spi.ColumnBinding;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * A table as the server has it now.
 *
 * @param id changes when the table is created again
 * @param revision changes when it is altered, too
 * @param columns those of the primary key first, in its order
 */
record TableSchema(
    String keyspace,
    String name,
    UUID id,
    UUID revision,
    List<Column> columns,
    String partitioner) {

  /** A field and its column. */
  record Binding(Field field, Column column) {
    /** Adds both names to what is wrong with their types. */
    IllegalArgumentException mismatch(TypeException problem) {
      return new IllegalArgumentException(
          "field %s and column %s do not agree: %s"
              .formatted(field.name(), column.name(), problem.getMessage()),
          problem);
    }
  }

  static TableSchema fetch(Connection connection, CassandraTable table) throws IOException {
    return new Catalog(connection, table).schema();
  }

  /** For a declaration, where a failure is the user's to put right. */
  static TableSchema fetchOrRefuse(CassandraTable table) {
    try (Connection connection = Connection.to(table)) {
      return fetch(connection, table);
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  String quoted() {
    return ColumnLookup.quoted(keyspace, name);
  }

  /** The comment keeps the driver's cache from serving a statement for an earlier revision. */
  static String marked(UUID revision, String cql) {
    return "/* " + revision + " */ " + cql;
  }

  PreparedStatement prepare(Connection connection, CassandraTable table, String cql, String doing)
      throws IOException {
    Retries retries = new Retries(table.cluster);
    String marked = marked(revision, cql);
    return retries.await(retries.send(before -> connection.session().prepareAsync(marked)), doing);
  }

  List<Column> primaryKey() {
    return columns.stream().filter(Column::isKey).toList();
  }

  List<Column> columns(Column.Role role) {
    return columns.stream().filter(column -> column.role() == role).toList();
  }

  Optional<Column> find(String column) {
    int index = ColumnLookup.find(column, Column.names(columns));
    return index < 0 ? Optional.empty() : Optional.of(columns.get(index));
  }

  /** The column of this name, which {@code user} asked for. */
  Column column(String column, String user) {
    return find(column)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "%s: table %s has no column %s. Its columns: %s"
                        .formatted(user, name, column, String.join(", ", Column.names(columns)))));
  }

  /** Finds the column of each field. One that is {@code optional} may have none. */
  List<Binding> bind(RecordType<?> type, CassandraTable table, Predicate<Field> optional) {
    if (type.kind() != Kind.RECORD || type.fields().isEmpty()) {
      throw new IllegalArgumentException(
          "a row needs a record with fields named after columns, which " + type + " is not");
    }
    table.mappings.forEach(mapping -> field(type, mapping.field()));
    List<@Nullable Field> matched = match(type);
    List<Binding> bindings = new ArrayList<>();
    for (Field field : type.fields()) {
      String user = "field " + field.name() + " of " + type;
      List<String> mapped =
          table.mappings.stream()
              .filter(mapping -> mapping.field().equals(field.name()))
              .map(CassandraTable.Mapping::column)
              .toList();
      mapped.forEach(column -> bindings.add(new Binding(field, column(column, user))));
      if (mapped.isEmpty() && !table.onlyMapped) {
        int position = matched.indexOf(field);
        if (position >= 0) {
          bindings.add(new Binding(field, columns.get(position)));
        } else if (!optional.test(field)) {
          bindings.add(new Binding(field, column(field.storedName(), user)));
        }
      }
    }
    return bindings;
  }

  /** Where names are ambiguous, each field must have a column of its exact name or a mapping. */
  private List<@Nullable Field> match(RecordType<?> type) {
    try {
      return ColumnBinding.match(type, Column.names(columns));
    } catch (TypeException ambiguous) {
      return columns.stream().map(column -> type.field(column.name()).orElse(null)).toList();
    }
  }

  static Field field(RecordType<?> type, String name) {
    return type.field(name)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "%s has no field %s. Its fields: %s"
                        .formatted(
                            type,
                            name,
                            type.fields().stream().map(Field::name).collect(joining(", ")))));
  }
}
