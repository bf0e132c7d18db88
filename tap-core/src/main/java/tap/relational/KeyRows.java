package tap.relational;

import java.util.ArrayList;
import java.util.List;
import tap.type.Key;
import tap.type.KeyPart;
import tap.type.RecordType;
import tap.type.Row;

/**
 * The keys of a side without their records: rows with a column for each part.
 *
 * @param key equal, for such a row, to the key of the record that it came from
 */
record KeyRows(RecordType<Row> type, Key<Row, ?> key) {
  static KeyRows of(Side<?> side) {
    List<String> names = new ArrayList<>();
    List<RecordType<?>> types = new ArrayList<>();
    Key<Row, ?> columns = Key.none();
    for (KeyPart<?> part : side.bound().parts()) {
      Key<Row, ?> column = Key.field("key" + names.size());
      columns = columns.then(part.isDescending() ? column.descending() : column);
      names.add("key" + names.size());
      types.add(part.type());
    }
    return new KeyRows(RecordType.tuple(names, types), columns);
  }
}
