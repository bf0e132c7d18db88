package tap.cassandra;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.type.DataType;
import java.util.List;

/**
 * A column of a table.
 *
 * @param isOpenCollection whether it is one that is not frozen, where empty and null are the same
 */
record Column(String name, DataType type, Role role, boolean isOpenCollection) {
  enum Role {
    PARTITION_KEY,
    CLUSTERING,
    STATIC,
    REGULAR
  }

  String quoted() {
    return ColumnLookup.quoted(name);
  }

  boolean isKey() {
    return role == Role.PARTITION_KEY || role == Role.CLUSTERING;
  }

  static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  static String quoted(List<Column> columns) {
    return columns.stream().map(column -> column.quoted()).collect(joining(", "));
  }
}
