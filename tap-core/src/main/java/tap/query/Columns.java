package tap.query;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.Row;

/** Takes a generator's records apart: into their fields, a list's elements, or else one column. */
final class Columns implements Serializable {
  private static final long serialVersionUID = 1;

  private final RecordType<?> type;
  private final Kind kind;
  private final int width;
  private transient Field @Nullable [] fields;

  Columns(RecordType<?> type, int width) {
    this.type = type;
    this.kind = type.kind();
    this.width = width;
  }

  /** The names of the columns; none for lists, whose width is not declared. */
  static List<String> names(RecordType<?> type) {
    return switch (type.kind()) {
      case RECORD -> type.fields().stream().map(Field::name).toList();
      case LIST -> List.of();
      default -> List.of("value");
    };
  }

  int width() {
    return width;
  }

  /** Refuses a list of another width. */
  void check(@Nullable Object record) {
    if (kind == Kind.LIST && !(record instanceof List<?> row && row.size() == width)) {
      throw new IllegalArgumentException(
          "the predicate has %d fields, which does not fit the row %s".formatted(width, record));
    }
  }

  @Nullable Object get(@Nullable Object record, int column) {
    if (record == null || (kind != Kind.RECORD && kind != Kind.LIST)) {
      return record;
    } else if (record instanceof Row row) {
      return row.get(column);
    } else if (kind == Kind.LIST) {
      return ((List<?>) record).get(column);
    }
    if (fields == null) {
      fields = type.fields().toArray(new Field[0]);
    }
    return fields[column].get(record);
  }

  Row pick(@Nullable Object record, int[] columns) {
    check(record);
    @Nullable Object[] values = new Object[columns.length];
    for (int i = 0; i < columns.length; i++) {
      values[i] = get(record, columns[i]);
    }
    return Row.of(values);
  }
}
