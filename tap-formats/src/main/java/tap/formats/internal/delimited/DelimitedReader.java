package tap.formats.internal.delimited;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.formats.internal.nested.NodeBinder;
import tap.internal.format.BadValue;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * The records of the rows that start before an offset. Columns without a field are never decoded.
 */
public final class DelimitedReader<T> implements RecordReader<T> {
  /**
   * A {@link RowConstructor} takes some milliseconds to make, which a small file would not repay.
   */
  private static final int ROWS_BEFORE_COMPOSING = 5_000;

  private final RowScanner row;
  private final long end;
  private final TableLayout table;
  private final RecordType<T> type;
  private final DelimitedOptions options;
  private final ReadContext context;
  private final CellReader cells;
  private final int[] columns;

  /** How many cells a row has that needs no check of its columns; -1 if each row does. */
  private final int usualWidth;

  private final RecordType<?>[] types;
  private final @Nullable Object[] values;
  private @Nullable Object record;
  private long emptyRows;
  private long rows;
  private @Nullable RowConstructor constructor;

  public DelimitedReader(
      RowScanner row,
      long end,
      TableLayout table,
      RecordType<T> type,
      DelimitedOptions options,
      ReadContext context) {
    this.row = row;
    this.end = end;
    this.table = table;
    this.type = type;
    this.options = options;
    this.context = context;
    this.cells = new CellReader(row, options);
    this.columns = table.columns().stream().mapToInt(Integer::intValue).toArray();
    this.usualWidth = table.gaps().isEmpty() ? table.named() : -1;
    this.types = type.fields().stream().map(Field::type).toArray(RecordType<?>[]::new);
    this.values = new Object[types.length];
  }

  @Override
  public boolean next() throws IOException {
    while (row.nextOffset() < end && row.next()) {
      if (row.isBlank() && !isRecordOfNulls()) {
        emptyRows++;
        continue;
      }
      row.refuseRunawayQuote();
      try {
        if (!row.isPlain()) {
          row.validate();
        }
        if (row.cells() != usualWidth) {
          checkWidth();
        }
        record = type.kind() == Kind.RECORD ? readFields() : readOther();
        return true;
      } catch (BadValue bad) {
        context.reject(row.problem(bad.reason()), row.raw());
      } catch (FormatException malformed) {
        context.reject(malformed, row.raw());
      }
    }
    if (emptyRows > 0) {
      context.count("empty rows skipped", emptyRows);
      emptyRows = 0;
    }
    return false;
  }

  /** Tap writes a record of nulls with one more empty cell than a row has, unlike an empty row. */
  private boolean isRecordOfNulls() {
    if (table.width() == TableLayout.ANY_WIDTH) {
      return options.keepEmptyRows || row.cells() > 1;
    }
    if (options.keepEmptyRows) {
      return row.cells() > 1 || table.width() == 1;
    }
    return row.cells() == table.width() + 1
        && (type.kind() == Kind.RECORD
            ? type.fields().stream().allMatch(field -> field.type().isNullable())
            : type.isNullable() || type.kind().hasElements());
  }

  private void checkWidth() throws IOException, BadValue {
    int count = row.cells();
    if (table.width() == TableLayout.ANY_WIDTH || (count == table.width() + 1 && row.isBlank())) {
      return;
    }
    if (count < table.named() || count > table.width()) {
      throw new BadValue(
          row.raw(),
          "has too "
              + (count < table.named() ? "few" : "many")
              + " columns: "
              + count
              + ", where "
              + (options.header ? "the header has " : type + " has ")
              + table.width()
              + widthAdvice(count));
    }
    for (int cell : table.gaps()) {
      checkEmpty(cell);
    }
    for (int cell = table.named(); cell < count; cell++) {
      checkEmpty(cell);
    }
  }

  private void checkEmpty(int cell) throws IOException, BadValue {
    if (row.start(cell) < row.end(cell) && !row.isBlank(cell)) {
      throw new BadValue(
          String.valueOf(row.text(cell)),
          "is in column "
              + (cell + 1)
              + ", which has no name in the header. Give it one. "
              + HeaderRow.TITLE_ADVICE);
    }
  }

  private String widthAdvice(int count) {
    if (count > table.width()) {
      return ". Quote any value that holds the delimiter"
          + (options.header ? ". " + HeaderRow.TITLE_ADVICE : "");
    }
    String missing =
        type.fields().stream()
            .filter(field -> columns[field.index()] == count)
            .map(field -> ". It ends before field " + field.name())
            .findFirst()
            .orElse("");
    if (!options.header) {
      return missing
          + (count == 1 ? ". If the file has another delimiter, name it with delimiter(...)" : "");
    }
    return missing
        + ". If it is a note or a total, remove it or name a pipe for rejects(...). "
        + HeaderRow.TITLE_ADVICE;
  }

  private Object readFields() throws IOException, BadValue {
    Object direct = constructor == null ? null : constructor.create(cells);
    return direct != null ? direct : readFieldByField();
  }

  private T readFieldByField() throws IOException, BadValue {
    if (++rows == ROWS_BEFORE_COMPOSING) {
      constructor = RowConstructor.of(type, table.columns());
    }
    int i = 0;
    try {
      for (; i < types.length; i++) {
        values[i] = cells.read(columns[i], types[i]);
      }
    } catch (BadValue bad) {
      throw bad.within(type.fields().get(i).name());
    }
    return NodeBinder.create(type, values);
  }

  private @Nullable Object readOther() throws IOException, BadValue {
    if (!type.kind().hasElements()) {
      return cells.read(0, type);
    }
    int count = table.width() == TableLayout.ANY_WIDTH ? row.cells() : table.named();
    List<@Nullable Object> elements = new ArrayList<>(count);
    try {
      while (elements.size() < count) {
        elements.add(cells.read(elements.size(), type.element()));
      }
    } catch (BadValue bad) {
      throw bad.within("column" + (elements.size() + 1));
    }
    return type.collect(elements);
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // read as the type, which says whether null is a T
  public T record() {
    return (T) record;
  }

  @Override
  public String position() {
    return row.position();
  }

  @Override
  public void close() throws IOException {
    row.close();
  }
}
