package tap.internal.format;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tap.format.FormatException;

/** Reads numbers exactly or not at all, and says what stands in the way. */
public final class NumberParser {
  /** Reading digits takes quadratic time. */
  public static final int MOST_DIGITS = 10_000;

  /** Room for any double that is spelled without an exponent. */
  private static final int LONGEST_DOUBLE = 400;

  private static final Pattern GROUPED =
      Pattern.compile("[+-]?\\d{1,3}(_\\d{2,3}){0,99}_\\d{3}([.,]\\d*)?");
  private static final Pattern WHOLE_OR_THOUSANDS = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]000");
  private static final Pattern MARKED = Pattern.compile("[+-]?\\d[\\d.,' \\u00a0\\u202f]*\\d");

  /**
   * Thousands marks that nobody uses as a decimal mark, or that a point or a second mark explains.
   */
  private static final Pattern PLAINLY_GROUPED =
      Pattern.compile(
          "[+-]?[1-9]\\d{0,2}(?:(?:,\\d{2,3}){0,99},\\d{3}\\.\\d*|(?:,\\d{2,3}){1,99},\\d{3}|(?:['\u2019\u00a0\u202f]\\d{3}){1,99}(?:\\.\\d*)?)");

  private static final Pattern WITH_CURRENCY =
      Pattern.compile(
          "[-+(]*\\h*([\\p{L}\\p{Sc}]{1,4})\\h*[-+(]?\\d[\\d.,'\\h]*[-)]?|[-+(]?\\d[\\d.,'\\h]*([\\p{Sc}%]|\\p{Lu}{3})\\)?");

  private final String currency;
  private final char decimalMark;
  private final char thousandsMark;

  NumberParser(Spelling spelling) {
    this.decimalMark = spelling.decimalMark();
    this.currency = spelling.currency();
    this.thousandsMark = spelling.thousandsMark();
  }

  /** Whether the text is digits with an optional sign, point and exponent, and nothing else. */
  public static boolean isPlain(String text) {
    int from = afterSign(text, 0);
    int i = afterDigits(text, from);
    int digits = i - from;
    if (text.startsWith(".", i)) {
      int point = i;
      i = afterDigits(text, point + 1);
      digits += i - point - 1;
    }
    if (text.startsWith("e", i) || text.startsWith("E", i)) {
      int exponent = afterSign(text, i + 1);
      i = afterDigits(text, exponent);
      if (i == exponent) {
        return false;
      }
    }
    return digits > 0 && i == text.length();
  }

  public static boolean isWhole(String text) {
    return isPlain(text) && afterDigits(text, afterSign(text, 0)) == text.length();
  }

  /** Whether a double gives back all the digits of a JSON or EDN number. */
  public static boolean fitsDouble(String text) {
    if (!isPlain(text) || (text.length() < 16 && text.indexOf('e') < 0 && text.indexOf('E') < 0)) {
      return true;
    }
    if (text.length() > LONGEST_DOUBLE) {
      return false;
    }
    try {
      BigDecimal exact = new BigDecimal(text);
      return new BigDecimal(Double.parseDouble(text))
                  .round(new MathContext(exact.precision()))
                  .compareTo(exact)
              == 0
          || Double.toString(Double.parseDouble(text)).equals(text);
    } catch (NumberFormatException outOfRange) {
      return false;
    }
  }

  private static int afterSign(String text, int i) {
    return text.startsWith("-", i) || text.startsWith("+", i) ? i + 1 : i;
  }

  private static int afterDigits(String text, int from) {
    int i = from;
    while (i < text.length() && text.charAt(i) >= '0' && text.charAt(i) <= '9') {
      i++;
    }
    return i;
  }

  long whole(String text, long least, long most, String typeName) throws BadValue {
    String plain = plain(text);
    boolean small =
        plain.length() < 19 && afterDigits(plain, afterSign(plain, 0)) == plain.length();
    BigInteger big = small ? BigInteger.ZERO : bigWhole(text);
    long value = small ? Long.parseLong(plain) : big.longValue();
    if (big.bitLength() >= Long.SIZE || value < least || value > most) {
      throw new BadValue(text, "overflows " + typeName + " (" + least + " to " + most + ")");
    }
    return value;
  }

  BigInteger bigWhole(String text) throws BadValue {
    BigDecimal value = decimal(text);
    if (thousandsMark == 0 && WHOLE_OR_THOUSANDS.matcher(signed(text)).matches()) {
      throw new BadValue(
          text, "may be a whole number or thousands. Say which with numberMarks(...)");
    }
    if (value.signum() == 0) {
      return BigInteger.ZERO;
    }
    long wholeDigits = (long) value.precision() - value.scale();
    if (wholeDigits > MOST_DIGITS) {
      throw new BadValue(text, "overflows: it has more than " + MOST_DIGITS + " digits");
    }
    if (wholeDigits <= 0 || new BigDecimal(value.toBigInteger()).compareTo(value) != 0) {
      throw new BadValue(
          text,
          "has a fraction, but the field holds whole numbers"
              + (thousandsMark == 0 && GROUPED.matcher(text.replace('.', '_')).matches()
                  ? ". If the point marks thousands, use numberMarks(',', '.')"
                  : ""));
    }
    return value.toBigInteger();
  }

  BigDecimal decimal(String text) throws BadValue {
    try {
      return new BigDecimal(plain(text));
    } catch (NumberFormatException exponent) {
      throw new BadValue(text, "overflows: its exponent is too large");
    }
  }

  /** The nearest double, or with {@code single} the nearest float. */
  double floating(String text, boolean single) throws BadValue {
    if (!isPlain(text)) {
      switch (text.toLowerCase(Locale.ROOT)) {
        case "nan", "-nan" -> {
          return Double.NaN;
        }
        case "inf", "+inf", "infinity", "+infinity" -> {
          return Double.POSITIVE_INFINITY;
        }
        case "-inf", "-infinity" -> {
          return Double.NEGATIVE_INFINITY;
        }
        default -> {}
      }
    }
    String plain = plain(text);
    double value = single ? Float.parseFloat(plain) : Double.parseDouble(plain);
    if (Double.isInfinite(value) || (value == 0 && decimal(text).signum() != 0)) {
      throw new BadValue(text, "overflows the range of a " + (single ? "float" : "double"));
    }
    return value;
  }

  /** The number as Java spells it. */
  private String plain(String text) throws BadValue {
    if (text.length() > MOST_DIGITS) {
      throw new BadValue(text, "is longer than the limit of " + MOST_DIGITS + " digits");
    }
    if (decimalMark == '.' && isPlain(text)) {
      return text;
    }
    String signed = signed(text);
    String number = withoutGroups(signed);
    String plain = number.replace(decimalMark, '.');
    if (isPlain(plain) && (decimalMark == '.' || number.indexOf('.') < 0)) {
      return plain;
    }
    throw new BadValue(
        text,
        MARKED.matcher(signed).matches()
            ? "has a decimal or thousands mark that is not guessed. Name the file's marks, as in"
                + " numberMarks(',', '.') for 1.234,5 or numberMarks('.', ',') for 1,234.5"
            : "is not a number" + advice(text));
  }

  private String advice(String text) {
    Matcher money = WITH_CURRENCY.matcher(text);
    if (money.matches()) {
      String sign = FormatException.quote(money.group(1) != null ? money.group(1) : money.group(2));
      return ". If "
          + sign
          + " is the currency or unit of its column, name it with currency("
          + sign
          + ")";
    }
    return ": expected digits with an optional sign. If it stands for null, name it with nullText(...)";
  }

  /** Without the currency, and with a leading minus for an accountant's (5.25) or 5.25-. */
  private String signed(String text) {
    String number = text.replace('\u2212', '-');
    int at = currency.isEmpty() ? -1 : number.indexOf(currency);
    if (at >= 0) {
      String before = ScalarParser.unpadded(number.substring(0, at));
      String after = ScalarParser.unpadded(number.substring(at + currency.length()));
      boolean atAnEnd = before.matches("[-+(]?") || after.matches("[-)]?");
      number = atAnEnd ? before + after : number;
    }
    if (number.startsWith("(") && number.endsWith(")")) {
      return "-" + ScalarParser.unpadded(number.substring(1, number.length() - 1));
    }
    return number.length() > 1 && number.endsWith("-")
        ? "-" + number.substring(0, number.length() - 1)
        : number;
  }

  private String withoutGroups(String text) {
    if ((thousandsMark == 0 || thousandsMark == Spelling.NO_MARK)
        && PLAINLY_GROUPED.matcher(text).matches()) {
      return text.replaceAll("[^-+.\\d]", "");
    }
    if (thousandsMark == 0 || text.indexOf('_') >= 0) {
      return text;
    }
    String spaced =
        thousandsMark == ' ' ? text.replace('\u00a0', ' ').replace('\u202f', ' ') : text;
    String marked = spaced.replace(thousandsMark, '_');
    return GROUPED.matcher(marked).matches() ? marked.replace("_", "") : text;
  }
}
