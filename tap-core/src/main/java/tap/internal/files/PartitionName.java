package tap.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;

/** A folder name {@code field=value}, escaped as Hive, Spark and DuckDB expect. */
record PartitionName(String field, @Nullable String value) {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  /**
   * Spark refuses a whole output for one folder {@code field=}, and itself writes empty text as
   * null. So does Tap, but in files with this in their names, by which it tells the two apart.
   */
  private static final String EMPTY_MARK = ".empty";

  private static final String RESERVED = "\"#%'*/:=?\\{}[]^<>|+";
  private static final int LONGEST_NAME = 255;

  /** The meaning of a folder's name, or null if it is not a partition's. */
  static @Nullable PartitionName parse(String folder) {
    int equals = folder.indexOf('=');
    if (equals < 1) {
      return null;
    }
    String value = folder.substring(equals + 1);
    return new PartitionName(
        unescape(folder.substring(0, equals)), value.equals(NULL) ? null : unescape(value));
  }

  /** One path segment that is never hidden, whatever the value. */
  String folder() throws FormatException {
    String name =
        escape(field, field.startsWith("_") || field.startsWith("."))
            + "="
            + (value == null || value.isEmpty()
                ? NULL
                : escape(value, value.equals(NULL) || value.equalsIgnoreCase("null")));
    byte[] bytes = name.getBytes(UTF_8);
    if (bytes.length > LONGEST_NAME || !new String(bytes, UTF_8).equals(name)) {
      throw FormatException.inField(
          "",
          "",
          field,
          String.valueOf(value),
          "cannot name a partition: a folder's name is valid Unicode of at most 255 bytes");
    }
    return name;
  }

  /** What follows the number in the name of a part that is so many folders further down. */
  String fileMark(int below) {
    return "".equals(value) ? emptyMark(below) : "";
  }

  private static String emptyMark(int below) {
    return below == 0 ? EMPTY_MARK : "." + below + EMPTY_MARK.substring(1);
  }

  /** Whether a file, so many folders further down, stands for empty text here rather than null. */
  boolean holdsEmptyText(String file, int below) {
    return value == null && file.startsWith("part-") && file.contains(emptyMark(below));
  }

  private static String escape(String text, boolean alsoFirst) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      // Windows drops a dot or a space at the end of a name.
      boolean atEdge = (i == 0 && alsoFirst) || (i == text.length() - 1 && (c == '.' || c == ' '));
      if (atEdge || c < ' ' || c == 0x7F || RESERVED.indexOf(c) >= 0) {
        escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
      } else {
        escaped.append(c);
      }
    }
    return escaped.toString();
  }

  /** Runs of escapes are UTF-8, which is how DuckDB writes letters beyond ASCII. */
  private static String unescape(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    int size = 0;
    int i = 0;
    while (i < bytes.length) {
      if (bytes[i] == '%'
          && i + 2 < bytes.length
          && HexFormat.isHexDigit(bytes[i + 1])
          && HexFormat.isHexDigit(bytes[i + 2])) {
        bytes[size++] =
            (byte)
                (HexFormat.fromHexDigit(bytes[i + 1]) << 4 | HexFormat.fromHexDigit(bytes[i + 2]));
        i += 3;
      } else {
        bytes[size++] = bytes[i++];
      }
    }
    String plain = new String(bytes, 0, size, UTF_8);
    return plain.indexOf('\uFFFD') < 0 || text.indexOf('\uFFFD') >= 0 ? plain : text;
  }
}
