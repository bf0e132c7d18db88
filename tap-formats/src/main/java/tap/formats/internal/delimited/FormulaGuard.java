package tap.formats.internal.delimited;

import tap.internal.format.NumberParser;

/**
 * Keeps a spreadsheet from running a cell as a formula, by an apostrophe in front. Text that
 * already looks guarded gets one more, so that taking one off always gives the original.
 */
final class FormulaGuard {
  /** The signs that start a formula, also in their full-width forms. */
  private static final String SIGNS = "=+-@\uFF1D\uFF0B\uFF0D\uFF20";

  private FormulaGuard() {}

  static boolean isNeeded(String text) {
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
    return text.startsWith("'") && isNeeded(text) ? text.substring(1) : text;
  }
}
