package tap.formats;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * Turns the cells of a scanned row into values. Plain text and whole numbers come from the bytes.
 */
final class CellReader {
  private static final long NOT_SIMPLE = Long.MIN_VALUE;

  private final RowScanner row;
  private final DelimitedOptions options;
  private final boolean verbatim;
  private @Nullable ScalarReader scalars;
  private @Nullable NodeBinder binder;

  CellReader(RowScanner row, DelimitedOptions options) {
    this.row = row;
    this.options = options;
    this.verbatim = !options.trim && options.nullText.isEmpty();
  }

  @SuppressWarnings("deprecation") // the bytes are ASCII, and this constructor only copies them
  @Nullable Object read(int cell, RecordType<?> type) throws IOException, BadValue {
    byte[] bytes = row.bytes();
    int from = row.start(cell);
    int to = row.end(cell);
    if (verbatim && from < to) {
      Kind kind = type.kind();
      if (kind == Kind.STRING) {
        if (row.isPlain() && bytes[from] != '\'') {
          return new String(bytes, 0, from, to - from);
        }
      } else if (kind == Kind.LONG) {
        long value = simpleNumber(bytes, from, to);
        if (value != NOT_SIMPLE) {
          return value;
        }
      } else if (kind == Kind.INT) {
        long value = simpleNumber(bytes, from, to);
        if (value == (int) value) {
          return (int) value;
        }
      }
    }
    return readText(cell, type);
  }

  /** Up to 18 digits, which cannot overflow, with an optional minus. */
  private static long simpleNumber(byte[] bytes, int from, int to) {
    int first = bytes[from] == '-' ? from + 1 : from;
    if (first == to || to - first > 18) {
      return NOT_SIMPLE;
    }
    long value = 0;
    int invalid = 0;
    for (int i = first; i < to; i++) {
      int digit = bytes[i] - '0';
      invalid |= digit | (9 - digit);
      value = value * 10 + digit;
    }
    return invalid < 0 ? NOT_SIMPLE : first == from ? value : -value;
  }

  private @Nullable Object readText(int cell, RecordType<?> type) throws IOException, BadValue {
    String text = row.text(cell);
    if (text == null || isNull(text, row.isQuoted(cell), type.kind())) {
      if (!type.isNullable()) {
        throw new BadValue(
            text == null ? "" : text,
            "is an empty cell, but a "
                + type
                + " cannot be null. Fill it in, or use a wrapper type such as Long");
      }
      return null;
    }
    text = options.trim && !row.isQuoted(cell) ? ScalarReader.unpadded(text) : text;
    text = options.guard ? FormulaGuard.remove(text) : text;
    if (type.kind() == Kind.STRING || type.kind() == Kind.ANY) {
      return text;
    }
    if (type.kind().isScalar()) {
      scalars = scalars == null ? new ScalarReader(options.spelling) : scalars;
      return scalars.read(type, text);
    }
    binder = binder == null ? new NodeBinder(options.spelling) : binder;
    return binder.bind(type, JsonText.parse(text, options.nesting));
  }

  /** Quotes protect only text: {@code ""} is no number, so in a number's column it is null. */
  private boolean isNull(String text, boolean quoted, Kind kind) {
    boolean textual =
        kind == Kind.STRING
            || kind == Kind.ANY
            || kind == Kind.BYTES
            || (kind == Kind.CHAR && !text.isEmpty());
    if (textual && (quoted || !options.trim)) {
      return !quoted && text.equals(options.nullText);
    }
    String unpadded = ScalarReader.unpadded(text);
    return unpadded.isEmpty() || (!quoted && unpadded.equals(options.nullText));
  }
}
