package tap.formats.internal.edn;

import static tap.formats.internal.nested.ValueCursor.END;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.formats.internal.nested.NestedValue;
import tap.formats.internal.nested.NestedValue.Form;
import tap.formats.internal.nested.Nesting;
import tap.formats.internal.nested.ScanningReader;
import tap.formats.internal.nested.ValueCursor;
import tap.internal.format.BadValue;

/**
 * Parses EDN. Keywords, symbols and characters become text, and an unknown tag gives the value that
 * it tags. A syntax error ends the file, as nothing marks where the next value starts.
 */
public final class EdnReader extends ScanningReader {
  private boolean mayUnwrap;
  private int outerClose = END;

  /** With {@code unwrap}, a file that is one vector or list gives its elements. */
  public EdnReader(ValueCursor cursor, long end, Nesting nesting, boolean unwrap) {
    super(cursor, end, nesting, "an EDN");
    this.mayUnwrap = unwrap;
  }

  /** Goes on from a cut, in a file that starts with this {@link #opening}. */
  public EdnReader resumingAfter(int opening) {
    if (mayUnwrap && opening != END) {
      outerClose = opening == '[' ? ']' : ')';
    }
    mayUnwrap = false;
    return this;
  }

  @Override
  public @Nullable NestedValue next() throws IOException {
    while (!atCut()) {
      int b = skipSpace(true);
      if (mayUnwrap && (b == '[' || b == '(')) {
        outerClose = cursor.take() == '[' ? ']' : ')';
        mayUnwrap = false;
      } else if (b == outerClose) {
        cursor.take();
        outerClose = END;
        if (skipSpace(true) != END) {
          throw cursor.problem(
              "text follows the top-level vector. To read each vector as one record, use a list type");
        }
        return null;
      } else {
        NestedValue value = valueOrDiscard(1, 0);
        if (value != null) {
          mayUnwrap = false;
          return value;
        }
      }
    }
    return null;
  }

  /** The bracket of the vector or list that the file starts with, else END. */
  public int opening() throws IOException {
    int first = skipSpace(true);
    return first == '[' || first == '(' ? first : END;
  }

  private int skipSpace(boolean betweenValues) throws IOException {
    boolean comment = false;
    while (true) {
      if (betweenValues) {
        cursor.mark();
      }
      int b = cursor.peek();
      comment = b == ';' || (comment && b != '\n' && b != '\r');
      if (b == END || !(comment || isSpace(b))) {
        return b;
      }
      cursor.take();
    }
  }

  private static boolean isSpace(int b) {
    return b == ' ' || b == ',' || (b >= '\t' && b <= '\r');
  }

  private NestedValue value(int depth, int prefixes) throws IOException {
    NestedValue value;
    do {
      skipSpace(false);
      value = valueOrDiscard(depth, prefixes);
    } while (value == null);
    return value;
  }

  /** Null after {@code #_ value}. {@code prefixes} counts the tags and discards around a value. */
  private @Nullable NestedValue valueOrDiscard(int depth, int prefixes) throws IOException {
    int from = cursor.length();
    int b = take();
    return switch (b) {
      case '"' -> new NestedValue.Scalar(Form.TEXT, string());
      case '[' -> new NestedValue.Items(items(']', depth, prefixes), false);
      case '(' -> new NestedValue.Items(items(')', depth, prefixes), false);
      case '{' -> entries(items('}', depth, prefixes));
      case '#' -> dispatch(depth, prefixes);
      case ']', ')', '}' -> throw cursor.problemHere("unexpected " + (char) b + " in EDN");
      case '\\' -> {
        take();
        yield EdnAtom.character(token(from + 1), cursor);
      }
      default -> EdnAtom.parse(token(from), cursor);
    };
  }

  private @Nullable NestedValue dispatch(int depth, int prefixes) throws IOException {
    int from = cursor.length();
    int b = take();
    if (b == '{') {
      return new NestedValue.Items(items('}', depth, prefixes), true);
    }
    checkDepth(prefixes + 1);
    if (b == '_') {
      value(depth, prefixes + 1);
      return null;
    }
    String tag = token(from);
    if (b == '#') {
      return EdnAtom.symbolicNumber(tag, cursor);
    }
    if (b != ':' && !Character.isLetter(tag.codePointAt(0))) {
      throw cursor.problemHere(FormatException.quote("#" + tag) + " is not valid EDN");
    }
    NestedValue tagged = value(depth, prefixes + 1);
    if (b == ':' && tagged instanceof NestedValue.Entries map) {
      map.keys().replaceAll(key -> inNamespace(tag.substring(1), key));
    } else if (tagged instanceof NestedValue.Scalar text
        && (tag.equals("inst") || tag.equals("uuid"))) {
      return tag.equals("uuid")
          ? new NestedValue.Scalar(Form.UUID, text.text())
          : EdnAtom.instant(text.text());
    }
    return tagged;
  }

  /** Clojure prints {@code {:user/id 1}} as {@code #:user{:id 1}}. */
  private static NestedValue inNamespace(String namespace, NestedValue key) {
    return key instanceof NestedValue.Scalar name
            && name.form() == Form.TEXT
            && !name.text().contains("/")
        ? new NestedValue.Scalar(Form.TEXT, namespace + "/" + name.text())
        : key;
  }

  private List<NestedValue> items(char close, int depth, int prefixes) throws IOException {
    checkDepth(depth);
    List<NestedValue> items = new ArrayList<>();
    while (skipSpace(false) != close) {
      NestedValue item = valueOrDiscard(depth + 1, prefixes);
      if (item != null) {
        items.add(item);
      }
    }
    cursor.take();
    return items;
  }

  private NestedValue entries(List<NestedValue> items) throws FormatException {
    if (items.size() % 2 != 0) {
      throw cursor.problemHere("an EDN map has a key without a value");
    }
    NestedValue.Entries map = new NestedValue.Entries(new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < items.size(); i += 2) {
      map.keys().add(items.get(i));
      map.values().add(items.get(i + 1));
    }
    return map;
  }

  private String token(int from) throws IOException {
    for (int b = cursor.peek();
        b != END && !isSpace(b) && "()[]{}\";\\".indexOf(b) < 0;
        b = cursor.peek()) {
      cursor.take();
    }
    return cursor.text(from, cursor.length());
  }

  private String string() throws IOException {
    int from = cursor.length();
    takeString();
    return EdnAtom.unescape(cursor.text(from, cursor.length() - 1), cursor);
  }

  private void checkDepth(int depth) throws FormatException {
    try {
      nesting.check(depth);
    } catch (BadValue tooDeep) {
      throw cursor.problem(tooDeep.reason());
    }
  }
}
