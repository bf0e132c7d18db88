package tap.formats.internal.json;

import static tap.formats.internal.nested.ValueCursor.END;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.formats.internal.nested.NestedValue;
import tap.formats.internal.nested.Nesting;
import tap.formats.internal.nested.ScanningReader;
import tap.formats.internal.nested.ValueCursor;
import tap.internal.format.BadValue;

/**
 * The elements of one top-level array, or values that follow each other over any lines. Only the
 * end of each value is found here, so that one at a time is in memory; Jackson parses it.
 */
class JsonStreamReader extends ScanningReader {
  private final boolean array;
  boolean started;
  private boolean ended;

  JsonStreamReader(ValueCursor cursor, long end, Nesting nesting, boolean array) {
    super(cursor, end, nesting, "a JSON");
    this.array = array;
    this.started = cursor.offset() > 0;
  }

  /** Moves past white space, and returns the next byte. */
  static int skipSpace(ValueCursor cursor) throws IOException {
    cursor.mark();
    while (isSpace(cursor.peek())) {
      cursor.take();
      cursor.mark();
    }
    return cursor.peek();
  }

  private static boolean isSpace(int b) {
    return b == ' ' || b == '\n' || b == '\r' || b == '\t';
  }

  @Override
  public @Nullable NestedValue next() throws IOException, BadValue {
    ended = ended || atCut() || (array ? !toNextElement() : skipSpace(cursor) == END);
    if (ended) {
      return null;
    }
    takeValue();
    String text;
    try {
      text = cursor.text(0, cursor.length());
    } catch (FormatException invalid) {
      throw new BadValue(invalid.reason());
    }
    try {
      return JsonText.parse(text, nesting);
    } catch (BadValue malformed) {
      // Where a malformed value ends is not certain, so what follows it cannot be trusted.
      throw cursor.problem(malformed.reason());
    }
  }

  /** Moves to the start of the array's next element; false at the array's end. */
  boolean toNextElement() throws IOException {
    int separator = skipSpace(cursor);
    if (started && separator == ']') {
      return endArray();
    }
    if (started && separator != ',') {
      throw separator == END
          ? cutOff()
          : cursor.problem("a comma or ] is missing in the JSON array");
    }
    cursor.take();
    if (skipSpace(cursor) == ']') {
      if (started) {
        throw cursor.problem("a comma follows the last item of the JSON array. Remove it");
      }
      return endArray();
    }
    started = true;
    return true;
  }

  /** Moves past the array's closing bracket, and returns false. */
  boolean endArray() throws IOException {
    cursor.take();
    if (skipSpace(cursor) != END) {
      throw cursor.problem(
          "text follows the top-level JSON array. If each line is one list, name the file .jsonl"
              + " or use JsonLinesFormat");
    }
    return false;
  }

  final void takeValue() throws IOException {
    int first = cursor.peek();
    if (first != '{' && first != '[' && first != '"') {
      do {
        take();
      } while (cursor.peek() != END && !isSpace(cursor.peek()) && ",]".indexOf(cursor.peek()) < 0);
      return;
    }
    int depth = 0;
    do {
      switch (take()) {
        case '{', '[' -> depth++;
        case '}', ']' -> depth--;
        case '"' -> takeString();
        default -> {}
      }
      if (depth > nesting.maxDepth()) {
        return; // for the parser to refuse
      }
    } while (depth > 0);
  }
}
