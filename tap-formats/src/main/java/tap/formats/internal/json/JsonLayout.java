package tap.formats.internal.json;

import java.io.IOException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.text.LineReader;
import tap.format.text.TextOptions;
import tap.formats.internal.nested.Nesting;
import tap.formats.internal.nested.NodeReader;
import tap.formats.internal.nested.ValueCursor;

/** How the values of a JSON file are arranged, as its first value shows. */
public enum JsonLayout {
  /** One value a line. Such a file can be split at any byte. */
  LINES,
  /** The elements of one top-level array. */
  ARRAY,
  /** Indented values, one after the other. */
  SERIES;

  public static JsonLayout of(
      InputFile file, TextOptions text, boolean namedLines, boolean listsAreRecords)
      throws IOException {
    try (ValueCursor cursor = new ValueCursor(file, 0, text)) {
      int first = JsonStreamReader.skipSpace(cursor);
      if (first == '[' && !listsAreRecords) {
        return ARRAY;
      }
      return (first == '{' || first == '[') && !closesOnItsLine(cursor, namedLines)
          ? SERIES
          : LINES;
    }
  }

  private static boolean closesOnItsLine(ValueCursor cursor, boolean namedLines)
      throws IOException {
    cursor.take();
    if (namedLines) {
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

  public NodeReader open(
      InputFile file, long start, long end, TextOptions text, Nesting nesting, ReadContext context)
      throws IOException {
    return this == LINES
        ? new JsonLineReader(new LineReader(file, start, end, text, context), nesting)
        : new JsonStreamReader(new ValueCursor(file, start, text), end, nesting, this == ARRAY);
  }
}
