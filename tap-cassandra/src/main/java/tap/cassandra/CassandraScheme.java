package tap.cassandra;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tap.cassandra.CassandraTable.Mapping;

/**
 * A table and the place of its columns in a query, from a map with the keys of cascading-cassandra.
 * The keys decide whether rows are static, dynamic (wide) or mapped as CQL keys and values.
 */
public class CassandraScheme {
  private static final List<String> DYNAMIC_PARTS = List.of("rowKey", "columnName", "columnValue");
  private static final List<String> PARTITIONERS =
      List.of(
          "db.inputPartitioner",
          "db.outputPartitioner",
          "cassandra.inputPartitioner",
          "cassandra.outputPartitioner");

  private final SchemeSettings settings;
  private final CassandraTable table;
  private final @Nullable OutputCql output;

  /**
   * Takes a copy of the settings. It does not connect.
   *
   * @throws IllegalArgumentException naming a key that is unknown, missing or malformed
   */
  public CassandraScheme(Map<String, ?> settings) {
    this.settings = new SchemeSettings(settings);
    output = this.settings.text("sink.outputCQL").map(OutputCql::parse).orElse(null);
    CassandraTable named = this.settings.table();
    table =
        output == null || output.ttlSeconds() < 0
            ? named
            : named.timeToLive(Duration.ofSeconds(output.ttlSeconds()));
    for (String key : List.of("types.dynamic", "mappings.dynamic")) {
      for (String part : this.settings.map(key).keySet()) {
        if (!DYNAMIC_PARTS.contains(part)) {
          throw new IllegalArgumentException(
              key + " has the unknown key " + part + ". Its keys: " + DYNAMIC_PARTS);
        }
      }
    }
  }

  final CassandraTable table() {
    return table;
  }

  /** The table's schema, once the types and partitioners are found to agree with it. */
  final TableSchema schema() {
    TableSchema schema = TableSchema.fetchOrRefuse(table);
    for (String key : PARTITIONERS) {
      String given = settings.text(key).orElse(schema.partitioner());
      if (!("." + schema.partitioner()).endsWith("." + given)) {
        throw new IllegalArgumentException(
            "%s is %s, but the server has %s. Correct it, or leave it out"
                .formatted(key, given, schema.partitioner()));
      }
    }
    settings
        .map("types")
        .forEach(
            (name, type) ->
                MarshalTypes.check(
                    "types: " + name, type.toString(), List.of(schema.column(name, "types"))));
    settings
        .map("types.dynamic")
        .forEach(
            (part, type) ->
                MarshalTypes.check(
                    "types.dynamic: " + part, type.toString(), dynamic(schema, part)));
    return schema;
  }

  /** The columns that a query reads, in order: the primary key, then the chosen ones. */
  final List<Column> sourceColumns(TableSchema schema) {
    List<Column> columns = new ArrayList<>(schema.primaryKey());
    String dynamic = settings.has("types.dynamic") ? "types.dynamic" : "mappings.dynamic";
    if (settings.has(dynamic)) {
      if (settings.map(dynamic).containsKey("columnValue")) {
        columns.addAll(dynamic(schema, "columnValue"));
      }
      return columns;
    }
    for (String key : List.of("mappings.source", "source.columns", "mappings.cqlValues")) {
      if (settings.has(key)) {
        for (String entry : settings.names(key)) {
          String name = key.equals("mappings.cqlValues") ? mapping(entry, "!").column() : entry;
          columns.add(schema.column(name, key));
        }
        return columns;
      }
    }
    return schema.columns();
  }

  /** The variable that the settings give a column, else its default one. */
  final String variable(TableSchema schema, Column column) {
    return declared(schema).stream()
        .filter(mapping -> schema.find(mapping.column()).equals(Optional.of(column)))
        .map(Mapping::field)
        .findFirst()
        .orElse((column.isKey() ? "?" : "!") + column.name());
  }

  /** The variable that goes to each column that a query writes. */
  final List<Mapping> sinkMappings(TableSchema schema) {
    List<String> styles =
        Stream.of("mappings.sink", "mappings.dynamic", "mappings.cqlKeys")
            .filter(settings::has)
            .toList();
    if (styles.size() != 1) {
      throw new IllegalArgumentException(
          "a sink needs one of mappings.sink, mappings.dynamic and mappings.cqlKeys, but has "
              + (styles.isEmpty() ? "none" : String.join(" and ", styles)));
    }
    if (settings.has("mappings.rowKey")) {
      List<String> key = settings.names("mappings.rowKey");
      checkKey("mappings.rowKey", key, schema.columns(Column.Role.PARTITION_KEY), schema);
    }
    List<Mapping> mappings = declared(schema);
    if (settings.has("mappings.cqlKeys")) {
      List<String> key = cql("mappings.cqlKeys", "?").stream().map(Mapping::column).toList();
      checkKey("mappings.cqlKeys", key, schema.primaryKey(), schema);
    }
    return output == null ? mappings : redirected(output);
  }

  private List<Mapping> redirected(OutputCql statement) {
    List<Mapping> values = cql("mappings.cqlValues", "!");
    if (!statement.table().equalsIgnoreCase(table.name)
        || statement.columns().size() != values.size()) {
      throw new IllegalArgumentException(
          "sink.outputCQL must update %s, with one ? for each of the %d mappings.cqlValues"
              .formatted(table.name, values.size()));
    }
    List<Mapping> mappings = new ArrayList<>(cql("mappings.cqlKeys", "?"));
    for (int i = 0; i < values.size(); i++) {
      mappings.add(new Mapping(values.get(i).field(), statement.columns().get(i)));
    }
    return mappings;
  }

  private static void checkKey(
      String setting, List<String> given, List<Column> key, TableSchema schema) {
    List<Column> named = given.stream().map(name -> schema.column(name, setting)).toList();
    if (!Set.copyOf(named).equals(Set.copyOf(key))) {
      throw new IllegalArgumentException(
          "%s is %s, but the table's key is %s".formatted(setting, given, Column.names(key)));
    }
  }

  private List<Mapping> declared(TableSchema schema) {
    List<Mapping> mappings = new ArrayList<>(cql("mappings.cqlKeys", "?"));
    mappings.addAll(cql("mappings.cqlValues", "!"));
    settings
        .map("mappings.sink")
        .forEach((column, field) -> mappings.add(new Mapping(field.toString(), column)));
    settings
        .map("mappings.dynamic")
        .forEach(
            (part, given) -> {
              List<String> fields = SchemeSettings.namesIn(given);
              List<String> columns = Column.names(dynamic(schema, part));
              if (fields.size() != columns.size()) {
                throw new IllegalArgumentException(
                    "mappings.dynamic: %s is %s, but needs a variable for each of %s"
                        .formatted(part, fields, columns));
              }
              for (int i = 0; i < fields.size(); i++) {
                mappings.add(new Mapping(fields.get(i), columns.get(i)));
              }
            });
    return mappings;
  }

  private List<Mapping> cql(String key, String prefix) {
    return settings.names(key).stream().map(entry -> mapping(entry, prefix)).toList();
  }

  /** Reads {@code column} or {@code column:variable}. */
  private static Mapping mapping(String entry, String prefix) {
    int colon = entry.lastIndexOf(':');
    return colon < 0
        ? new Mapping(prefix + entry, entry)
        : new Mapping(entry.substring(colon + 1).strip(), entry.substring(0, colon).strip());
  }

  /** In CQL's terms, a wide row's cell has the clustering key as its name. */
  private static List<Column> dynamic(TableSchema schema, String part) {
    List<Column> columns =
        schema.columns(
            switch (part) {
              case "rowKey" -> Column.Role.PARTITION_KEY;
              case "columnName" -> Column.Role.CLUSTERING;
              default -> Column.Role.REGULAR;
            });
    if (columns.isEmpty() || (part.equals("columnValue") && columns.size() > 1)) {
      throw new IllegalArgumentException(
          "table %s has no one column for the %s of a dynamic row, which needs a clustering key and at most one value. Use mappings.cqlKeys and mappings.cqlValues"
              .formatted(schema.name(), part));
    }
    return columns;
  }

  /** ColumnLookup the table, and no password. */
  @Override
  public String toString() {
    return table.toString();
  }
}
