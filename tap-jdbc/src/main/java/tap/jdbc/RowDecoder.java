package tap.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.format.Pushdown;
import tap.spi.ColumnBinding;
import tap.type.Field;
import tap.type.RecordType;
import tap.type.TypeException;

/** Turns rows into records. Making one checks the type against the columns. */
final class RowDecoder<T> {
  private record Cell(int position, Field field, UnaryOperator<Object> conversion) {}

  private final ColumnBinding<T> binding;
  private final List<SqlColumn> columns = new ArrayList<>();
  private final List<Cell> cells = new ArrayList<>();

  RowDecoder(RowScope scope, ResultShape shape, RecordType<T> type, Pushdown pushdown) {
    String noun = shape.table() == null ? "the query" : "the table";
    binding = ColumnBinding.of(type, SqlColumn.names(shape.columns()), noun, pushdown);
    Dialect dialect = Dialect.of(scope.database().url);
    Conversions conversions = new Conversions(scope.database().zone);
    for (int i = 0; i < shape.columns().size(); i++) {
      SqlColumn column = shape.columns().get(i);
      Field field = binding.fieldOf(i);
      if (field != null) {
        try {
          cells.add(
              new Cell(i, field, conversions.between(dialect.typeRead(column), field.type())));
          columns.add(column);
        } catch (TypeException e) {
          throw column.mismatch(field, e);
        }
      }
    }
  }

  /** The columns that are needed. */
  List<SqlColumn> columns() {
    return columns;
  }

  /** Where one of the needed columns is among all of them, counting from 0. */
  int position(int needed) {
    return cells.get(needed).position();
  }

  @Nullable SqlColumn columnOf(Field field) {
    int needed = cells.stream().map(Cell::field).toList().indexOf(field);
    return needed < 0 ? null : columns.get(needed);
  }

  /** The record of the needed columns' values. */
  T decode(@Nullable Object[] row) {
    @Nullable Object[] values = binding.newValues();
    for (int i = 0; i < row.length; i++) {
      Cell cell = cells.get(i);
      Object value = row[i];
      try {
        values[cell.field().index()] =
            value == null
                ? Conversions.nullOf(cell.field().type())
                : cell.conversion().apply(value);
      } catch (TypeException e) {
        throw columns.get(i).problem(e);
      }
    }
    return ColumnBinding.create(binding.type(), values);
  }
}
