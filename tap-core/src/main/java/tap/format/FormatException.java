package tap.format;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that are not what the format needs, or a value that it cannot hold. The message reads
 * {@code events.tsv, line 12: field cents: "1.5" has a fraction, but the field is a long}.
 */
public class FormatException extends IOException {
  private static final long serialVersionUID = 1;
  private static final int SHOWN_CHARS = 80;

  private final String path;
  private final String position;
  private final String reason;

  /** A problem with no place in a file yet, such as a value that a writer cannot hold. */
  public FormatException(String reason) {
    this("", "", reason);
  }

  /**
   * A problem in a file.
   *
   * @param position such as "line 12" or "byte 4096"; empty for the file as a whole
   * @param reason what is wrong and what to do about it
   */
  public FormatException(String path, String position, String reason) {
    this(path, position, reason, null);
  }

  /** A problem in a file that a library reported as {@code cause}. */
  public FormatException(String path, String position, String reason, @Nullable Throwable cause) {
    super(message(path, position, reason), cause);
    this.path = path;
    this.position = position;
    this.reason = reason;
  }

  /** A bad value. {@code problem} follows the value in the message: "is not a number". */
  public static FormatException inField(
      String path, String position, String field, String value, String problem) {
    return new FormatException(
        path, position, "field " + field + ": " + quote(value) + " " + problem);
  }

  /** Shows text from a file in a message: quoted, shortened, with control characters escaped. */
  public static String quote(String value) {
    StringBuilder shown = new StringBuilder("\"");
    value.codePoints().limit(SHOWN_CHARS).forEach(c -> show(c, shown));
    return shown.append(value.codePoints().count() > SHOWN_CHARS ? "...\"" : "\"").toString();
  }

  private static void show(int c, StringBuilder shown) {
    switch (c) {
      case '\t' -> shown.append("\\t");
      case '\n' -> shown.append("\\n");
      case '\r' -> shown.append("\\r");
      default -> {
        int type = Character.getType(c);
        if (type == Character.CONTROL || type == Character.FORMAT || type == Character.SURROGATE) {
          shown.append(String.format("\\u%04x", c));
        } else {
          shown.appendCodePoint(c);
        }
      }
    }
  }

  private static String message(String path, String position, String reason) {
    String place = path.isEmpty() || position.isEmpty() ? path + position : path + ", " + position;
    return place.isEmpty() ? reason : place + ": " + reason;
  }

  /** The file, or empty. */
  public String path() {
    return path;
  }

  /** The place in the file, or empty. */
  public String position() {
    return position;
  }

  /** The message without file and position. */
  public String reason() {
    return reason;
  }
}
