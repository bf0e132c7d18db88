package tap.formats.internal.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.type.RecordType;

/** Makes a repeated field into a list, set, array or map. */
final class ItemsReader extends FieldReader {
  private final FieldReader item;
  private final @Nullable FieldReader mapValue;
  private final RowSize rowSize;

  /** For a map, {@code item} reads the keys. */
  ItemsReader(
      ParquetField field,
      RecordType<?> type,
      FieldReader item,
      @Nullable FieldReader mapValue,
      RowSize rowSize) {
    super(field, type);
    this.item = item;
    this.mapValue = mapValue;
    this.rowSize = rowSize;
    columns.addAll(item.columns);
    if (mapValue != null) {
      columns.addAll(mapValue.columns);
    }
  }

  @Override
  Object readPresent() throws IOException {
    List<@Nullable Object> values = new ArrayList<>();
    if (enter(field.definition() + 1)) {
      do {
        rowSize.addItem();
        values.add(item.read());
        if (mapValue != null) {
          values.add(mapValue.read());
        }
      } while (repeats());
    }
    for (Object value : values) {
      if (value instanceof Misfit misfit) {
        return new Misfit(misfit.field(), misfit.problem(), values.toString());
      }
    }
    try {
      return mapValue == null ? type.collect(values) : toMap(values);
    } catch (RuntimeException e) {
      return Misfit.of(e, values.toString());
    }
  }

  private boolean repeats() throws IOException {
    boolean repeats = columns.get(0).repeats(field.repetition());
    for (int i = 1; i < columns.size(); i++) {
      if (columns.get(i).repeats(field.repetition()) != repeats) {
        throw new IOException("the columns of " + field.name() + " disagree on its length");
      }
    }
    return repeats;
  }

  private Object toMap(List<@Nullable Object> keysAndValues) {
    Map<@Nullable Object, @Nullable Object> map = type.newMap();
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      map.put(keysAndValues.get(i), keysAndValues.get(i + 1));
    }
    return map;
  }
}
