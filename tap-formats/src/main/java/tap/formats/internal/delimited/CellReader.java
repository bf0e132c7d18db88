package tap.formats.internal.delimited;

import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.format.Pushdown;
import tap.format.ReadContext;
import tap.formats.internal.json.JsonText;
import tap.formats.internal.nested.NestedValue;
import tap.formats.internal.nested.NodeBinder;
import tap.internal.format.BadValue;
import tap.internal.format.ScalarParser;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * Turns the cells of a scanned row into values. Plain text and whole numbers come from the bytes.
 */
final class CellReader {

  private final RowScanner row;
  private final DelimitedOptions options;
  private final boolean verbatim;
  private @Nullable ScalarParser scalars;
  private @Nullable NodeBinder binder;

  CellReader(RowScanner row, DelimitedOptions options) {
    this.row = row;
    this.options = options;
    this.verbatim = !options.trim && options.nullTexts.isEmpty();
  }

  @Nullable Object read(int cell, RecordType<?> type) throws IOException, BadValue {
    Kind kind = type.kind();
    if (kind == Kind.STRING) {
      return readString(cell, type);
    } else if (kind == Kind.LONG) {
      long value = simpleNumber(cell);
      return value != Digits.NOT_SIMPLE ? Long.valueOf(value) : readText(cell, type);
    } else if (kind == Kind.INT) {
      long value = simpleNumber(cell);
      return value == (int) value ? Integer.valueOf((int) value) : readText(cell, type);
    }
    return readText(cell, type);
  }

  @SuppressWarnings("deprecation") // the bytes are ASCII, and this constructor only copies them
  @Nullable Object readString(int cell, RecordType<?> type) throws IOException, BadValue {
    byte[] bytes = row.bytes();
    int from = row.start(cell);
    int length = row.end(cell) - from;
    return verbatim && row.isPlain() && length > 0 && bytes[from] != '\''
        ? new String(bytes, 0, from, length)
        : readText(cell, type);
  }

  /**
   * For a field that nobody needs: a cell that is plainly valid is not read, and any other is
   * checked.
   */
  @Nullable Object pass(int cell, Field field) throws IOException, BadValue {
    Kind kind = field.type().kind();
    boolean valid =
        kind == Kind.STRING
            ? field.type().isNullable()
            : (kind == Kind.DECIMAL || kind == Kind.DOUBLE) && isSimpleDecimal(cell);
    return valid ? Pushdown.blank(field) : read(cell, field.type());
  }

  private boolean isSimpleDecimal(int cell) {
    byte[] bytes = row.bytes();
    int from = row.start(cell);
    int to = row.end(cell);
    int marks = 0;
    for (int i = from; i < to; i++) {
      if (bytes[i] < '0' || bytes[i] > '9') {
        marks += bytes[i] == options.spelling.decimalMark() && i > from ? 1 : 2;
      }
    }
    return verbatim && to > from && to - from < 40 && marks <= 1;
  }

  /** Reports the keys that the records in JSON cells lacked. */
  void countMissing(ReadContext context) {
    if (binder != null) {
      binder.countMissing(context);
    }
  }

  /** For a primitive field, in {@link RowConstructor}. */
  long readLong(int cell, RecordType<?> type) throws IOException, BadValue {
    long value = simpleNumber(cell);
    return value != Digits.NOT_SIMPLE ? value : (Long) Objects.requireNonNull(readText(cell, type));
  }

  /** For a primitive field, in {@link RowConstructor}. */
  int readInt(int cell, RecordType<?> type) throws IOException, BadValue {
    long value = simpleNumber(cell);
    return value == (int) value
        ? (int) value
        : (Integer) Objects.requireNonNull(readText(cell, type));
  }

  private long simpleNumber(int cell) {
    return verbatim ? Digits.parse(row.bytes(), row.start(cell), row.end(cell)) : Digits.NOT_SIMPLE;
  }

  private @Nullable Object readText(int cell, RecordType<?> type) throws IOException, BadValue {
    String text = row.text(cell);
    if (text == null || isNull(text, row.isQuoted(cell), type.kind())) {
      if (!type.isNullable()) {
        throw new BadValue(
            text == null ? "" : text,
            "is an empty cell, but the field cannot be null. Fill it in or, if null is allowed, declare it as "
                + type.javaClass().getSimpleName()
                + " in place of a primitive");
      }
      return null;
    }
    text = options.trim && !row.isQuoted(cell) ? ScalarParser.unpadded(text) : text;
    text = options.unguarded(text);
    if (type.kind() == Kind.STRING || type.kind() == Kind.ANY) {
      return text;
    }
    if (type.kind().isScalar()) {
      scalars = scalars == null ? new ScalarParser(options.spelling) : scalars;
      return scalars.read(type, text);
    }
    binder = binder == null ? new NodeBinder(options.spelling.withoutMarks()) : binder;
    NestedValue json;
    try {
      json = JsonText.parse(text, options.nesting);
    } catch (BadValue e) {
      throw new BadValue(
          e.reason() + ". A cell holds a " + type + " as JSON; for other text, declare a String");
    }
    return binder.bindRecord(type, json);
  }

  /** Quotes protect only text: {@code ""} is no number, so in a number's column it is null. */
  private boolean isNull(String text, boolean quoted, Kind kind) {
    boolean textual =
        kind == Kind.STRING
            || kind == Kind.ANY
            || kind == Kind.BYTES
            || (kind == Kind.CHAR && !text.isEmpty());
    if (textual && (quoted || !options.trim)) {
      return !quoted && options.nullTexts.contains(text);
    }
    String unpadded = ScalarParser.unpadded(text);
    return unpadded.isEmpty() || (!quoted && options.nullTexts.contains(unpadded));
  }
}
