package tap.formats.internal.edn;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tap.format.FormatException;
import tap.formats.internal.nested.NestedValue;
import tap.formats.internal.nested.NestedValue.Form;
import tap.formats.internal.nested.ValueCursor;

/** The meaning of EDN's tokens. The cursor only gives errors their place. */
final class EdnAtom {
  /** Clojure takes a leading zero for octal, and EDN forbids it. */
  private static final Pattern NUMBER =
      Pattern.compile("([+-]?(?:0|[1-9]\\d*+))(?:N|((?:\\.\\d*+)?(?:[eE][+-]?\\d++)?)(M?))");

  private static final Pattern NAME = Pattern.compile(":?[\\p{L}\\p{N}.*+!_?$%&=<>/-][^`~^@]*+");
  private static final String START_OF_TIME = "0000-01-01T00:00:00";

  private EdnAtom() {}

  static NestedValue parse(String token, ValueCursor cursor) throws FormatException {
    if (token.equals("nil")) {
      return NestedValue.NULL;
    }
    if (token.equals("true") || token.equals("false")) {
      return new NestedValue.Scalar(Form.BOOLEAN, token);
    }
    int digit = token.length() > 1 && "+-.".indexOf(token.charAt(0)) >= 0 ? 1 : 0;
    if (Character.isDigit(token.charAt(digit))) {
      return number(token, cursor);
    }
    if (!NAME.matcher(token).matches()) {
      throw invalid(token, cursor);
    }
    return new NestedValue.Scalar(Form.TEXT, token.startsWith(":") ? token.substring(1) : token);
  }

  private static NestedValue number(String token, ValueCursor cursor) throws FormatException {
    Matcher number = NUMBER.matcher(token);
    if (!number.matches()) {
      throw cursor.problemHere(FormatException.quote(token) + " is not an EDN number");
    }
    return number.group(2) == null
        ? new NestedValue.Scalar(Form.NUMBER, number.group(1))
        : new NestedValue.Scalar(
            number.group(3).isEmpty() ? Form.NUMBER : Form.DECIMAL,
            number.group(1) + number.group(2));
  }

  /** {@code name} is what follows the first #. */
  static NestedValue symbolicNumber(String name, ValueCursor cursor) throws FormatException {
    return switch (name) {
      case "#NaN" -> new NestedValue.Scalar(Form.NUMBER, "NaN");
      case "#Inf" -> new NestedValue.Scalar(Form.NUMBER, "Infinity");
      case "#-Inf" -> new NestedValue.Scalar(Form.NUMBER, "-Infinity");
      default -> throw invalid("#" + name, cursor);
    };
  }

  /** An {@code #inst} may stop after any part, and is in UTC unless it says otherwise. */
  static NestedValue instant(String text) {
    boolean zoned =
        text.endsWith("Z") || (text.length() > 16 && text.substring(13).matches(".*[+-].*"));
    String rest = START_OF_TIME.substring(Math.min(text.length(), START_OF_TIME.length()));
    return new NestedValue.Scalar(Form.INSTANT, zoned ? text : text + rest + "Z");
  }

  static NestedValue character(String name, ValueCursor cursor) throws FormatException {
    String text =
        switch (name) {
          case "newline" -> "\n";
          case "return" -> "\r";
          case "space" -> " ";
          case "tab" -> "\t";
          case "formfeed" -> "\f";
          case "backspace" -> "\b";
          default ->
              name.length() == 5 && name.startsWith("u") ? unescape("\\" + name, cursor) : name;
        };
    if (text.codePointCount(0, text.length()) != 1) {
      throw invalid("\\" + name, cursor);
    }
    return new NestedValue.Scalar(Form.TEXT, text);
  }

  static String unescape(String text, ValueCursor cursor) throws FormatException {
    StringBuilder plain = new StringBuilder();
    int done = 0;
    for (int i = text.indexOf('\\'); i >= 0; i = text.indexOf('\\', done)) {
      plain.append(text, done, i);
      int simple = "trnbf\\\"".indexOf(text.charAt(i + 1));
      done = Math.min(text.length(), i + (simple >= 0 ? 2 : 6));
      String escape = text.substring(i, done);
      if (simple >= 0) {
        plain.append("\t\r\n\b\f\\\"".charAt(simple));
      } else if (escape.matches("\\\\u\\p{XDigit}{4}")) {
        plain.append((char) HexFormat.fromHexDigits(escape, 2, 6));
      } else {
        throw invalid(escape, cursor);
      }
    }
    return done == 0 ? text : plain.append(text, done, text.length()).toString();
  }

  private static FormatException invalid(String token, ValueCursor cursor) {
    return cursor.problemHere(FormatException.quote(token) + " is not valid EDN");
  }
}
