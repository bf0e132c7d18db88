package tap.internal.codec;

import org.jspecify.annotations.Nullable;

/**
 * A string in a key: UTF-8, whose byte order is code point order, and then a zero. The bytes 0 and
 * 1 are written as 1 1 and 1 2. An unpaired surrogate is encoded like any other code point. Public
 * because generated code calls it.
 */
public final class TextKeys {
  private TextKeys() {}

  /** Appends a string or null. */
  public static void write(@Nullable String text, ByteSink out) {
    if (text == null) {
      out.writeByte(KeyTags.NULL);
      return;
    }
    int length = text.length();
    out.ensure(length + 1);
    byte[] bytes = out.bytes;
    int start = out.size;
    int unusual = length - 1;
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      unusual |= (c - 0x20) | (0x7F - c); // Negative unless printable ASCII.
      bytes[start + i] = (byte) c;
    }
    if (unusual < 0) {
      writeUnusual(text, out);
    } else {
      bytes[start + length] = KeyTags.END;
      out.size = start + length + 1;
    }
  }

  private static void writeUnusual(String text, ByteSink out) {
    if (text.isEmpty() || text.charAt(0) < 0x20) {
      out.writeByte(KeyTags.LOW_TEXT);
    }
    int i = 0;
    while (i < text.length()) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      if (c < 0x80) {
        writeEscaped(c, out);
      } else if (c < 0x800) {
        out.writeLowBytes(0xC080 | (c >> 6) << 8 | (c & 0x3F), 2);
      } else if (c < 0x10000) {
        out.writeLowBytes(0xE08080 | (c >> 12) << 16 | (c >> 6 & 0x3F) << 8 | (c & 0x3F), 3);
      } else {
        out.writeLowBytes(
            0xF0808080
                | (c >> 18) << 24
                | (c >> 12 & 0x3F) << 16
                | (c >> 6 & 0x3F) << 8
                | (c & 0x3F),
            4);
      }
    }
    out.writeByte(KeyTags.END);
  }

  /** Appends bytes, escaped and ended as a string's are. */
  static void writeBytes(byte[] bytes, ByteSink out) {
    for (byte each : bytes) {
      writeEscaped(each & 0xFF, out);
    }
    out.writeByte(KeyTags.END);
  }

  private static void writeEscaped(int value, ByteSink out) {
    if (value <= 1) {
      out.writeByte(1);
      out.writeByte(value + 1);
    } else {
      out.writeByte(value);
    }
  }

  /** Reads a string whose bytes were XORed with a mask. */
  static String read(ByteSource in, int mask) {
    if (mask == 0) {
      byte[] bytes = in.bytes;
      int end = in.position;
      while (bytes[end] >= 0x20) {
        end++;
      }
      if (bytes[end] == KeyTags.END) {
        String text = in.readLatin1(end - in.position);
        in.skip(1);
        return text;
      }
    }
    return readUnusual(in, mask);
  }

  private static String readUnusual(ByteSource in, int mask) {
    StringBuilder text = new StringBuilder();
    int first = in.readByte() ^ mask;
    for (int c = first == KeyTags.LOW_TEXT ? in.readByte() ^ mask : first;
        c != KeyTags.END;
        c = in.readByte() ^ mask) {
      int more = c < 0x80 ? 0 : c < 0xE0 ? 1 : c < 0xF0 ? 2 : 3;
      int point = c == 1 ? (in.readByte() ^ mask) - 1 : more == 0 ? c : c & (0x3F >> more);
      for (int i = 0; i < more; i++) {
        point = point << 6 | ((in.readByte() ^ mask) & 0x3F);
      }
      text.appendCodePoint(point);
    }
    return text.toString();
  }
}
