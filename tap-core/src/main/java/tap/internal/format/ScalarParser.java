package tap.internal.format;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Reads a scalar from its standard text, or from the other ways in which people spell it. */
public final class ScalarParser {
  private static final Pattern WORD_BREAK = Pattern.compile("(?<=[\\p{L}\\d])[ _-](?=[\\p{L}\\d])");

  private final Spelling spelling;
  private final NumberParser numbers;
  private @Nullable DateParser dates;

  public ScalarParser(Spelling spelling) {
    this.spelling = spelling;
    this.numbers = new NumberParser(spelling);
  }

  public Object read(RecordType<?> type, String original) throws BadValue {
    String text = unpadded(original);
    return switch (type.kind()) {
      case STRING -> original;
      case CHAR -> standard(type, original.length() == 1 ? original : text);
      case BOOLEAN -> bool(text);
      case BYTE -> (byte) numbers.whole(text, Byte.MIN_VALUE, Byte.MAX_VALUE, "a byte");
      case SHORT -> (short) numbers.whole(text, Short.MIN_VALUE, Short.MAX_VALUE, "a short");
      case INT -> (int) numbers.whole(text, Integer.MIN_VALUE, Integer.MAX_VALUE, "an int");
      case LONG -> numbers.whole(text, Long.MIN_VALUE, Long.MAX_VALUE, "a long");
      case BIG_INTEGER -> numbers.bigWhole(text);
      case FLOAT -> (float) numbers.floating(text, true);
      case DOUBLE -> numbers.floating(text, false);
      case DECIMAL -> numbers.decimal(text);
      case LOCAL_DATE -> dates().date(text);
      case LOCAL_TIME -> dates().time(text);
      case LOCAL_DATE_TIME -> dates().dateTime(text);
      case YEAR_MONTH -> dates().month(text);
      case INSTANT -> dates().instant(text);
      case OFFSET_DATE_TIME -> dates().zoned(text).toOffsetDateTime();
      case ZONED_DATE_TIME -> dates().zoned(text);
      case ENUM -> symbol(type, text);
      default -> standard(type, text);
    };
  }

  /**
   * A folder's value: in the standard text, which Tap writes whatever the options, or as a cell.
   */
  public static Object folderValue(RecordType<?> type, String text, Spelling spelling)
      throws FormatException {
    try {
      return type.parse(text);
    } catch (TypeException notStandard) {
      try {
        return new ScalarParser(spelling).read(type, text);
      } catch (BadValue bad) {
        throw new FormatException("", "", bad.reason(), notStandard);
      }
    }
  }

  /** Without the spaces around it, no-break ones included. */
  public static String unpadded(String text) {
    int from = 0;
    int to = text.length();
    while (from < to && isSpace(text.charAt(from))) {
      from++;
    }
    while (to > from && isSpace(text.charAt(to - 1))) {
      to--;
    }
    return text.substring(from, to);
  }

  private static boolean isSpace(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c);
  }

  private DateParser dates() {
    if (dates == null) {
      dates = new DateParser(spelling);
    }
    return dates;
  }

  private static Boolean bool(String text) throws BadValue {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default -> throw new BadValue(text, "is not true or false");
    };
  }

  private static Object symbol(RecordType<?> type, String text) throws BadValue {
    int index = type.symbols().indexOf(text);
    if (index < 0) {
      var alike =
          type.symbols().stream().filter(s -> joined(s).equalsIgnoreCase(joined(text))).toList();
      if (alike.size() != 1) {
        throw new BadValue(text, "is none of " + type.symbols());
      }
      index = type.symbols().indexOf(alike.get(0));
    }
    return type.symbolValue(index);
  }

  /**
   * Without what only separates words: {@code in-progress} is {@code IN_PROGRESS}, but A- is not A.
   */
  private static String joined(String words) {
    return WORD_BREAK.matcher(words).replaceAll("");
  }

  private static Object standard(RecordType<?> type, String text) throws BadValue {
    try {
      return type.parse(text);
    } catch (TypeException e) {
      throw new BadValue(
          text, "is not a valid " + (type.kind() == Kind.BYTES ? "Base64 text" : type));
    }
  }
}
