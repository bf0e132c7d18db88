package tap.jdbc;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.spi.ColumnBinding;
import tap.type.Field;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * Turns records into a table's cells, with those of the key last, as an UPDATE takes them. Making
 * one checks the type against the table.
 */
final class RowEncoder {
  private final TableName table;
  private final int keySize;
  private final List<SqlColumn> columns = new ArrayList<>();
  private final List<Field> fields = new ArrayList<>();
  private final List<UnaryOperator<Object>> conversions = new ArrayList<>();

  /** {@code key} has the names of the columns by which rows are upserted, if they are. */
  RowEncoder(JdbcSession session, ResultShape shape, List<String> key, RecordType<?> type) {
    table = requireNonNull(shape.table());
    keySize = key.size();
    List<String> names = SqlColumn.names(shape.columns());
    List<@Nullable Field> matched = ColumnBinding.match(type, names);
    for (Field field : type.fields()) {
      if (!matched.contains(field)) {
        throw new TypeException(
            "the table has no column for %s.%s. Add one, or leave the field out. Its columns: %s"
                .formatted(type, field.name(), String.join(", ", names)));
      }
    }
    List<String> order = new ArrayList<>(names);
    order.removeAll(key);
    order.addAll(key);
    for (String name : order) {
      Field field = matched.get(names.indexOf(name));
      if (field != null) {
        add(session, field, shape.columns().get(names.indexOf(name)));
      } else if (key.contains(name)) {
        throw new TypeException(
            "%s has no field for %s, which is in the primary key. Add one".formatted(type, name));
      }
    }
  }

  private void add(JdbcSession session, Field field, SqlColumn column) {
    try {
      Conversions zoned = new Conversions(session.database.zone);
      conversions.add(session.dialect.toColumn(zoned, field.type(), column));
      columns.add(column);
      fields.add(field);
    } catch (TypeException e) {
      throw column.mismatch(field, e);
    }
  }

  TableName table() {
    return table;
  }

  List<SqlColumn> columns() {
    return columns;
  }

  /** The position of the key's first cell. */
  int keyStart() {
    return columns.size() - keySize;
  }

  @Nullable Object[] encode(@Nullable Object record) {
    if (record == null) {
      throw new TypeException("it is null");
    }
    @Nullable Object[] cells = new Object[columns.size()];
    for (int i = 0; i < cells.length; i++) {
      Object value = fields.get(i).get(record);
      try {
        if (value != null) {
          cells[i] = conversions.get(i).apply(value);
        } else if (i >= keyStart()) {
          throw new TypeException("it is null, but in the primary key");
        }
      } catch (TypeException e) {
        throw columns.get(i).problem(e);
      }
    }
    return cells;
  }
}
