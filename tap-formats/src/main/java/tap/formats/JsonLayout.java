package tap.formats;

import java.io.IOException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.text.LineReader;

/** How the values of a JSON file are arranged, as its first value shows. */
enum JsonLayout {
  /** One value a line. Such a file can be split at any byte. */
  LINES,
  /** The elements of one top-level array. */
  ARRAY,
  /** Indented values, one after the other. */
  SERIES;

  static JsonLayout of(InputFile file, ValueFormat format, boolean listsAreRecords)
      throws IOException {
    try (ValueCursor cursor = new ValueCursor(file, 0, format.text())) {
      int first = JsonStreamReader.skipSpace(cursor);
      if (first == '[' && !listsAreRecords) {
        return ARRAY;
      }
      return (first == '{' || first == '[') && !closesOnItsLine(cursor, format) ? SERIES : LINES;
    }
  }

  private static boolean closesOnItsLine(ValueCursor cursor, ValueFormat format)
      throws IOException {
    cursor.take();
    if (format instanceof JsonLinesFormat) {
      // A first line that is merely broken must stay one bad record.
      return cursor.peek() != '\n' && cursor.peek() != '\r';
    }
    int depth = 1;
    boolean inString = false;
    while (depth > 0) {
      int b = cursor.take();
      if (b == '\n' || b == '\r' || b == ValueCursor.END) {
        return false;
      } else if (inString && b == '\\') {
        cursor.take();
      } else if (b == '"') {
        inString = !inString;
      } else if (!inString) {
        depth += b == '{' || b == '[' ? 1 : b == '}' || b == ']' ? -1 : 0;
      }
    }
    return true;
  }

  NodeReader open(InputFile file, long start, long end, ValueFormat format, ReadContext context)
      throws IOException {
    return this == LINES
        ? new JsonLineReader(
            new LineReader(file, start, end, format.text(), context), format.nesting())
        : new JsonStreamReader(
            new ValueCursor(file, start, format.text()), end, format.nesting(), this == ARRAY);
  }
}
