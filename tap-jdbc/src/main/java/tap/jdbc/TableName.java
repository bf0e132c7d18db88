package tap.jdbc;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The name of a table. An empty schema is the connection's own. */
record TableName(String schema, String table) implements Serializable {

  /** Databases fold the names that were given without quotes, some up and some down. */
  List<TableName> spellings() {
    return Stream.of(this, lowerCase(), upperCase()).distinct().toList();
  }

  /** One spelling for all those that usually mean this table. */
  TableName canonical() {
    TableName lower = lowerCase();
    boolean usual = List.of("public", "main", "dbo").contains(lower.schema);
    return usual ? new TableName("", lower.table) : lower;
  }

  private TableName lowerCase() {
    return new TableName(schema.toLowerCase(Locale.ROOT), table.toLowerCase(Locale.ROOT));
  }

  private TableName upperCase() {
    return new TableName(schema.toUpperCase(Locale.ROOT), table.toUpperCase(Locale.ROOT));
  }

  @Override
  public String toString() {
    return schema.isEmpty() ? table : schema + "." + table;
  }
}
