package tap.internal.format;

import java.io.Serializable;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;

/**
 * How a file spells what cannot be guessed. An empty text, a NUL for a mark, or null means not set.
 *
 * @param currency a sign or unit that may stand before or after a number
 * @param datePattern a {@link DateTimeFormatter} pattern for dates, with or without a time
 * @param zone the time zone of times that name none
 * @param numericTime what a number in place of a date counts
 */
public record Spelling(
    char decimalMark,
    char thousandsMark,
    String currency,
    String datePattern,
    String zone,
    @Nullable NumericTime numericTime)
    implements Serializable {
  /** A thousands mark that no number has. */
  static final char NO_MARK = '\uFFFF';

  public static final Spelling STANDARD = new Spelling('.', '\0', "", "", "", null);

  public Spelling withNumberMarks(char decimal, char thousands) {
    if ((decimal != '.' && decimal != ',')
        || decimal == thousands
        || Character.isDigit(thousands)) {
      throw new IllegalArgumentException(
          "The decimal mark must be '.' or ',', and the thousands mark another sign");
    }
    return new Spelling(decimal, thousands, currency, datePattern, zone, numericTime);
  }

  /** For JSON and EDN, whose syntax leaves no doubt about a number. */
  public Spelling withoutMarks() {
    return new Spelling('.', NO_MARK, currency, datePattern, zone, numericTime);
  }

  public Spelling withCurrency(String sign) {
    if (sign.isBlank() || sign.matches("[-+.,()]|.*\\d.*")) {
      throw new IllegalArgumentException(
          "A currency is a sign or word such as $ or EUR, not " + FormatException.quote(sign));
    }
    return new Spelling(decimalMark, thousandsMark, sign.strip(), datePattern, zone, numericTime);
  }

  public Spelling withDatePattern(String pattern) {
    Spelling changed =
        new Spelling(decimalMark, thousandsMark, currency, pattern, zone, numericTime);
    var unused = new DateParser(changed); // refuses a bad pattern now
    return changed;
  }

  public Spelling withZone(ZoneId id) {
    return new Spelling(decimalMark, thousandsMark, currency, datePattern, id.getId(), numericTime);
  }

  public Spelling withNumericTime(NumericTime counting) {
    return new Spelling(decimalMark, thousandsMark, currency, datePattern, zone, counting);
  }
}
