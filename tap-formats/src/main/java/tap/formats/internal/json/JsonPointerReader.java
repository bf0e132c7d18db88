package tap.formats.internal.json;

import com.fasterxml.jackson.core.JsonPointer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import tap.format.FormatException;
import tap.formats.internal.nested.NestedValue;
import tap.formats.internal.nested.Nesting;
import tap.formats.internal.nested.ValueCursor;
import tap.internal.format.BadValue;
import tap.internal.format.FieldNames;

/** The elements of the array that a JSON pointer names, in each document of a file. */
public final class JsonPointerReader extends JsonStreamReader {
  private final JsonPointer pointer;

  /** How many objects and arrays are open around the elements; 0 between documents. */
  private int depth;

  public JsonPointerReader(ValueCursor cursor, long end, Nesting nesting, String pointer) {
    super(cursor, end, nesting, true);
    this.pointer = JsonPointer.compile(pointer);
  }

  @Override
  boolean toNextElement() throws IOException {
    while (depth > 0 || skipSpace(cursor) != ValueCursor.END) {
      if (depth == 0) {
        enter();
      }
      if (super.toNextElement()) {
        return true;
      }
    }
    return false;
  }

  /** Passes over the rest of the document, which must be whole. */
  @Override
  boolean endArray() throws IOException {
    while (depth > 0) {
      depth += step();
    }
    return false;
  }

  /** Moves to the opening bracket of the array. */
  private void enter() throws IOException {
    for (JsonPointer rest = pointer; !rest.matches(); rest = rest.tail()) {
      int opening = skipSpace(cursor);
      if (opening != '{' && opening != '[') {
        throw opening == ValueCursor.END ? cutOff() : absent(List.of());
      }
      take();
      depth++;
      List<String> keys = new ArrayList<>();
      for (int index = 0;
          opening == '{' ? !isAtKey(rest, keys) : index != rest.getMatchingIndex();
          index++) {
        if (!skipItem()) {
          throw absent(keys);
        }
      }
    }
    if (skipSpace(cursor) != '[') {
      throw cursor.peek() == ValueCursor.END ? cutOff() : absent(List.of());
    }
    depth++;
    started = false;
  }

  /** Moves past a key and its colon, and says whether it is the pointer's next. */
  private boolean isAtKey(JsonPointer rest, List<String> keys) throws IOException {
    if (skipSpace(cursor) != '"') {
      return false;
    }
    takeValue();
    String key;
    try {
      key = ((NestedValue.Scalar) JsonText.parse(cursor.text(0, cursor.length()), nesting)).text();
    } catch (BadValue malformed) {
      throw cursor.problem(malformed.reason());
    }
    skipSpace(cursor);
    if (take() != ':') {
      throw cursor.problem("a colon is missing in the JSON object");
    }
    if (keys.size() <= 20) {
      keys.add(key);
    }
    return rest.matchesProperty(key);
  }

  /** Moves past a value and its comma; false if it was the last in its object or array. */
  private boolean skipItem() throws IOException {
    int inner = 0;
    while (inner > 0 || ",]}".indexOf(cursor.peek()) < 0) {
      inner += step();
    }
    return take() == ',';
  }

  /** Moves past a string or another byte, keeping none of it, and returns the change in depth. */
  private int step() throws IOException {
    cursor.mark();
    int b = take();
    if (b == '"') {
      takeString();
    }
    return b == '{' || b == '[' ? 1 : b == '}' || b == ']' ? -1 : 0;
  }

  private FormatException absent(List<String> keys) {
    return cursor.problem(
        "the JSON document has no array at "
            + FormatException.quote(pointer.toString())
            + (keys.isEmpty() ? "" : ". The object here has the keys " + FieldNames.list(keys))
            + ". Correct arrayAt(...)");
  }
}
