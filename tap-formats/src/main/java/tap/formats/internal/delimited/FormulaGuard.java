package tap.formats.internal.delimited;

import java.util.regex.Pattern;
import tap.internal.format.NumberParser;

/**
 * Keeps a spreadsheet from running a cell as a formula, by an apostrophe in front. Text that
 * already looks guarded gets one more, so that taking one off always gives the original.
 */
final class FormulaGuard {
  /** The signs that start a formula, also in their full-width forms. */
  private static final String SIGNS = "=+-@\uFF1D\uFF0B\uFF0D\uFF20";

  private FormulaGuard() {}

  /** What numbers, dates and telephone numbers are made of. No function or reference can be. */
  private static final Pattern HARMLESS = Pattern.compile(" *[+-][-0-9.,'()/: \\u00a0\\u202f]*");

  static boolean isNeeded(String text) {
    return looksLikeFormula(text) && !HARMLESS.matcher(text).matches();
  }

  /**
   * Whether, after any apostrophes, the text starts as a formula does and is not a plain number.
   */
  private static boolean looksLikeFormula(String text) {
    int start = 0;
    while (start < text.length() && text.charAt(start) == '\'') {
      start++;
    }
    int sign = start;
    while (sign < text.length() && text.charAt(sign) <= ' ') {
      sign++;
    }
    if (sign > start && (text.charAt(start) == '\t' || text.charAt(start) == '\r')) {
      return true;
    }
    return sign < text.length()
        && SIGNS.indexOf(text.charAt(sign)) >= 0
        && !NumberParser.isPlain(text.substring(sign));
  }

  static String remove(String text) {
    return text.startsWith("'") && looksLikeFormula(text) ? text.substring(1) : text;
  }
}
