package tap.internal.codec;

/**
 * The first byte of a value in a key. Every value says what it is, so a typed key and one under
 * {@code any()} have the same bytes. Bytes 0x20 to 0xF4 start a string, which needs no tag.
 */
final class KeyTags {
  private KeyTags() {}

  /** Ends a string, list, set, map or tuple. */
  static final int END = 0;

  static final int NULL = 1;
  static final int FALSE = 2;
  static final int TRUE = 3;

  /** A number below the range of a long. */
  static final int HUGE_NEGATIVE = 4;

  /** Less 1 to 8, the number of bytes that follow. */
  static final int NEGATIVE = 13;

  /** Plus 1 to 8, the number of bytes that follow. */
  static final int POSITIVE = 12;

  /** A number above the range of a long, or NaN. */
  static final int HUGE_POSITIVE = 21;

  /** Any other scalar; its kind follows. */
  static final int SCALAR = 22;

  /** A string that is empty or starts with a control character. */
  static final int LOW_TEXT = 0x1F;

  static final int ENUM = 0xF5;
  static final int LIST = 0xF6;
  static final int SET = 0xF7;
  static final int MAP = 0xF8;
  static final int TUPLE = 0xF9;
  static final int RECORD = 0xFA;
}
