package tap.formats.internal.delimited;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.formats.internal.nested.NodeBinder;
import tap.internal.format.BadValue;
import tap.internal.format.FieldBinding;
import tap.internal.format.FieldDefaults;
import tap.internal.format.FieldNames;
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

  private final Field[] fields;
  private final boolean[] needed;
  private final FieldDefaults defaults;

  /** For each field, how many rows had no cell for it. */
  private final long[] missing;

  private final @Nullable RepeatedHeader header;

  /**
   * Whether the file may come from a tool that knows no quoting, as tables with tabs or bars often
   * do.
   */
  private final boolean doubtsQuotes;

  private final @Nullable Object[] values;
  private @Nullable Object record;
  private long emptyRows;
  private long repeatedHeaders;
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
    this.fields = type.fields().toArray(new Field[0]);
    this.values = new Object[fields.length];
    this.defaults = new FieldDefaults(type);
    this.missing = new long[fields.length];
    this.needed = new boolean[fields.length];
    for (Field field : fields) {
      needed[field.index()] = context.pushdown().needs(field);
    }
    // In a single column of text, the column's name is as good a value as any.
    boolean oneText =
        table.named() == 1
            && (fields.length == 1
                        ? fields[0].type()
                        : type.kind().hasElements() ? type.element() : type)
                    .kind()
                == Kind.STRING;
    HeaderRow first = table.header();
    this.header = first == null || options.ownFiles || oneText ? null : new RepeatedHeader(first);
    char delimiter = table.dialect().delimiter();
    this.doubtsQuotes =
        (delimiter == '\t' || delimiter == '|')
            && table.dialect().quoting()
            && !options.quotingNamed
            && !options.ownFiles
            && options.escape == 0;
  }

  @Override
  public boolean next() throws IOException {
    while (row.nextOffset() < end && row.next()) {
      if (row.isBlank() && !isRecordOfNulls()) {
        emptyRows++;
        continue;
      }
      if (header != null && header.matches(row)) {
        repeatedHeaders++;
        continue;
      }
      row.refuseRunawayQuote();
      if (doubtsQuotes && !row.isPlain()) {
        int width = table.width() == TableLayout.ANY_WIDTH ? row.cells() : table.width();
        if (width > 1) {
          row.refuseMergedRows(width);
        }
      }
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
        context.reject(row.problem(bad.reason() + footerAdvice()), row.raw());
      } catch (FormatException malformed) {
        context.reject(malformed, row.raw());
      }
    }
    report();
    return false;
  }

  private void report() {
    if (emptyRows > 0) {
      context.count("empty rows skipped", emptyRows);
    }
    if (repeatedHeaders > 0) {
      context.count("repeated headers skipped", repeatedHeaders);
    }
    for (Field field : fields) {
      FieldBinding.countMissing(context, type, field, missing[field.index()]);
    }
    cells.countMissing(context);
    emptyRows = 0;
    repeatedHeaders = 0;
    Arrays.fill(missing, 0);
  }

  /** Notes and totals have few cells, or say what they are. */
  private String footerAdvice() {
    long filled = IntStream.range(0, row.cells()).filter(cell -> !row.isBlank(cell)).count();
    boolean likely =
        row.cells() < table.named()
            || (filled * 2 <= table.named() && !row.isBlank(0))
            || row.raw().toLowerCase(Locale.ROOT).contains("total");
    return likely
        ? ". If it is a note or a total under the last row, pass over it with skipFooterLines(...)"
        : "";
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
    if ((count < table.named() && !options.shortRows) || count > table.width()) {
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
  }

  private void checkEmpty(int cell) throws IOException, BadValue {
    if (cell < row.cells() && row.start(cell) < row.end(cell) && !row.isBlank(cell)) {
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
          + (options.escape == 0 && row.raw().contains("\\")
              ? ". If a backslash protects it, use escape('\\\\'), and withoutQuoting() if the file has no quotes"
              : "")
          + (options.header ? ". " + HeaderRow.TITLE_ADVICE : "");
    }
    String missing =
        type.fields().stream()
            .filter(field -> columns[field.index()] == count)
            .map(field -> ". It ends before field " + field.name())
            .findFirst()
            .orElse("");
    missing += ". If rows may leave out their last cells, use allowShortRows()";
    if (table.dialect().quoting() && row.raw().contains("\"")) {
      missing += ". If quotes are plain text in this file, use withoutQuoting()";
    }
    if (!options.header) {
      return missing
          + (count == 1 ? ". If the file has another delimiter, name it with delimiter(...)" : "");
    }
    return missing + ". " + HeaderRow.TITLE_ADVICE;
  }

  private Object readFields() throws IOException, BadValue {
    Object direct =
        constructor == null || row.cells() < table.named() ? null : constructor.create(cells);
    return direct != null ? direct : readFieldByField();
  }

  private T readFieldByField() throws IOException, BadValue {
    if (++rows == ROWS_BEFORE_COMPOSING) {
      constructor =
          RowConstructor.of(
              type,
              table.columns(),
              IntStream.range(0, needed.length).mapToObj(n -> needed[n]).toList());
    }
    int i = 0;
    try {
      for (; i < fields.length; i++) {
        if (columns[i] == FieldNames.ABSENT || columns[i] >= row.cells()) {
          values[i] = withoutCell(fields[i]);
        } else {
          values[i] =
              needed[i]
                  ? cells.read(columns[i], fields[i].type())
                  : cells.pass(columns[i], fields[i]);
        }
      }
    } catch (BadValue bad) {
      throw bad.within(type.fields().get(i).name());
    }
    return NodeBinder.create(type, values);
  }

  private @Nullable Object withoutCell(Field field) throws BadValue {
    if (!defaults.has(field) && !field.type().isNullable()) {
      throw new BadValue("the row ends before it, but it cannot be null and has no default");
    }
    missing[field.index()]++;
    return defaults.value(field);
  }

  private @Nullable Object readOther() throws IOException, BadValue {
    if (!type.kind().hasElements()) {
      return cells.read(0, type);
    }
    int count = table.width() == TableLayout.ANY_WIDTH ? row.cells() : table.named();
    List<@Nullable Object> elements = new ArrayList<>(count);
    try {
      while (elements.size() < count) {
        if (elements.size() >= row.cells()) {
          BadValue.checkNullable(type.element());
        }
        elements.add(
            elements.size() < row.cells() ? cells.read(elements.size(), type.element()) : null);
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
