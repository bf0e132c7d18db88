package tap.internal.format;

import java.io.Serializable;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;

/**
 * How a file spells what cannot be guessed. An empty text, or a NUL for a mark, means not set.
 *
 * @param datePattern a {@link DateTimeFormatter} pattern for dates, with or without a time
 * @param zone the time zone of times that name none
 */
public record Spelling(char decimalMark, char thousandsMark, String datePattern, String zone)
    implements Serializable {

  /** A thousands mark that no number has. */
  private static final char NO_MARK = '\uFFFF';

  public static final Spelling STANDARD = new Spelling('.', '\0', "", "");

  public Spelling withNumberMarks(char decimal, char thousands) {
    if ((decimal != '.' && decimal != ',')
        || decimal == thousands
        || Character.isDigit(thousands)) {
      throw new IllegalArgumentException(
          "The decimal mark must be '.' or ',', and the thousands mark another sign");
    }
    return new Spelling(decimal, thousands, datePattern, zone);
  }

  /** For JSON and EDN, whose syntax leaves no doubt about a number. */
  public Spelling withoutMarks() {
    return new Spelling('.', NO_MARK, datePattern, zone);
  }

  public Spelling withDatePattern(String pattern) {
    Spelling changed = new Spelling(decimalMark, thousandsMark, pattern, zone);
    var unused = new DateParser(changed); // refuses a bad pattern now
    return changed;
  }

  public Spelling withZone(ZoneId id) {
    return new Spelling(decimalMark, thousandsMark, datePattern, id.getId());
  }
}
