package tap.formats.internal.delimited;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.internal.format.BadValue;
import tap.internal.format.text.TextOutput;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Writes a header and then a row for each record. */
public final class DelimitedWriter<T> implements RecordWriter<T> {
  private final TextOutput out;
  private final RecordType<T> type;
  private final Field[] fields;
  private final DelimitedOptions options;
  private final WriteContext context;
  private final CellWriter cells;
  private int width = TableLayout.ANY_WIDTH;
  private boolean closed;

  public DelimitedWriter(
      OutputStream stream, RecordType<T> type, DelimitedOptions options, WriteContext context)
      throws IOException {
    this.out = new TextOutput(stream, options.text);
    this.type = type;
    this.fields = type.fields().toArray(new Field[0]);
    this.options = options;
    this.context = context;
    this.cells = new CellWriter(out, options);
    if (options.header && fields.length > 0) {
      writeHeader(type.fields().stream().map(Field::storedName).toList());
    } else if (options.header && type.kind() != Kind.RECORD && !type.kind().hasElements()) {
      writeHeader(List.of("value"));
    }
  }

  private void writeHeader(List<String> names) throws IOException {
    width = names.size();
    try {
      for (int i = 0; i < width; i++) {
        separate(i);
        cells.writeName(names.get(i));
      }
    } catch (BadValue bad) {
      throw new FormatException("in the header, " + bad.reason());
    }
    out.endLine();
  }

  @Override
  public void write(T record) throws IOException {
    out.startRecord();
    try {
      if (type.kind() == Kind.RECORD) {
        writeFields(whole(record));
      } else if (type.kind().hasElements()) {
        writeElements(type.elements(whole(record)));
      } else if (!cells.write(type, record)) {
        markBlankRow(record == null, 1);
      }
    } catch (BadValue bad) {
      throw new FormatException(bad.reason());
    } catch (TypeException e) {
      throw new FormatException("", "", String.valueOf(e.getMessage()), e);
    }
    out.endLine();
  }

  private Object whole(@Nullable Object record) throws BadValue {
    if (record == null) {
      throw new BadValue("a null record cannot be a row. Write .jsonl or .avro instead");
    }
    type.check(record);
    return record;
  }

  private void writeFields(Object record) throws BadValue {
    boolean shown = false;
    boolean allNull = true;
    for (Field field : fields) {
      separate(field.index());
      Object value = field.get(record);
      try {
        if (field.index() == 0
            && value instanceof String text
            && text.equals(field.storedName())
            && looksLikeHeader(record)) {
          cells.writeQuoted(text);
          shown = true;
        } else {
          shown |= cells.write(field.type(), value);
        }
      } catch (BadValue bad) {
        throw bad.within(field.name());
      }
      allNull &= value == null;
    }
    if (!shown) {
      markBlankRow(allNull, fields.length);
    }
  }

  /** A reader would skip such a row as a second header, unless a quote sets it apart. */
  private boolean looksLikeHeader(Object record) {
    return options.header
        && fields.length > 1
        && Arrays.stream(fields).allMatch(field -> field.storedName().equals(field.get(record)));
  }

  private void writeElements(Collection<?> elements) throws IOException, BadValue {
    if (options.header && width == TableLayout.ANY_WIDTH && !elements.isEmpty()) {
      writeHeader(IntStream.rangeClosed(1, elements.size()).mapToObj(n -> "column" + n).toList());
    }
    if (width != TableLayout.ANY_WIDTH && elements.size() != width) {
      throw new BadValue(
          "a list of "
              + elements.size()
              + " values does not fit the header's "
              + width
              + " columns. Write lists of different lengths withoutHeader()");
    }
    boolean shown = false;
    int column = 0;
    for (Object element : elements) {
      separate(column++);
      try {
        shown |= cells.write(type.element(), element);
      } catch (BadValue bad) {
        throw bad.within("column" + column);
      }
    }
    // Without a header, bare delimiters are read as a list of nulls.
    if (!shown && (options.header || column < 2)) {
      markBlankRow(
          options.header && elements.stream().allMatch(element -> element == null), column);
    }
  }

  /** One more empty cell tells a record of nulls from an empty row, which readers skip. */
  private void markBlankRow(boolean markable, int columns) throws BadValue {
    if (columns == 0) {
      throw new BadValue("a record without values cannot be a row. Write .jsonl or .avro instead");
    }
    if (!options.keepEmptyRows) {
      if (!markable) {
        throw new BadValue("the row would be blank, and skipped on reading. Use keepEmptyRows()");
      }
      out.ascii(options.delimiter);
    }
  }

  private void separate(int column) {
    if (column > 0) {
      out.ascii(options.delimiter);
    }
  }

  @Override
  public void close() throws IOException {
    if (!closed && cells.guarded() > 0) {
      context.count("CSV formulas guarded", cells.guarded());
    }
    closed = true;
    out.close();
  }
}
