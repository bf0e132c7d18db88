package tap.formats.internal.delimited;

import tap.internal.format.text.ByteSearch;

/** Reads short whole numbers from bytes, eight digits at a time. */
final class Digits {
  /** What anything but 1 to 16 digits, with an optional minus, gives. */
  static final long NOT_SIMPLE = Long.MIN_VALUE;

  private static final long ZEROS = 0x3030303030303030L;

  private Digits() {}

  /** The array must have eight bytes to spare after {@code to}. */
  static long parse(byte[] bytes, int from, int to) {
    boolean negative = bytes[from] == '-';
    int first = negative ? from + 1 : from;
    int length = to - first;
    if (length < 1 || length > 16) {
      return NOT_SIMPLE;
    }
    // Shifting drops the bytes after the first group, and fills it with leading zeros.
    long head = (ByteSearch.word(bytes, first) ^ ZEROS) << (-length * 8 & 63);
    long tail = length > 8 ? ByteSearch.word(bytes, to - 8) ^ ZEROS : 0;
    if ((aboveNine(head) | aboveNine(tail)) != 0) {
      return NOT_SIMPLE;
    }
    long value = length > 8 ? valueOf(head) * 100_000_000 + valueOf(tail) : valueOf(head);
    return negative ? -value : value;
  }

  private static long aboveNine(long digits) {
    return (digits | (digits + 0x7676767676767676L)) & 0x8080808080808080L;
  }

  /** Joins neighbouring digits into pairs, the pairs into fours, and those into one number. */
  private static long valueOf(long digits) {
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }
}
