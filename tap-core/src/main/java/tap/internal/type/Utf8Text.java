package tap.internal.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.Locale;
import tap.type.TypeException;

/** Converts between strings and UTF-8, and refuses what the JDK would silently replace. */
public final class Utf8Text {
  private Utf8Text() {}

  /** The bytes of a string. Throws a {@link TypeException} if it has an unpaired surrogate. */
  public static byte[] encode(String text) {
    check(text);
    return text.getBytes(UTF_8);
  }

  /** Throws a {@link TypeException} if a string has an unpaired surrogate. */
  public static void check(String text) {
    int i = 0;
    while (i < text.length()) {
      int c = text.codePointAt(i);
      if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
        throw new TypeException(
            String.format(
                Locale.ROOT,
                "a string has the unpaired surrogate U+%04X at index %d, which UTF-8 cannot hold. Cut strings between code points, not chars",
                c,
                i));
      }
      i += Character.charCount(c);
    }
  }

  /** The string in some bytes. Throws a {@link TypeException} if they are not valid UTF-8. */
  public static String decode(byte[] bytes, int offset, int length) {
    String text = new String(bytes, offset, length, UTF_8);
    try {
      return text.indexOf('\uFFFD') < 0
          ? text
          : UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, offset, length)).toString();
    } catch (CharacterCodingException e) {
      String hex =
          HexFormat.ofDelimiter(" ").formatHex(bytes, offset, offset + Math.min(length, 24));
      throw new TypeException(
          "the bytes "
              + hex
              + (length > 24 ? " ..." : "")
              + " are not valid UTF-8. Declare the field as byte[]",
          e);
    }
  }
}
