package tap.internal.storage;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * A 64-bit checksum: CRC-32C beside CRC-32. The JVM computes both at memory speed from its first
 * instruction, which no hash written in Java does. It detects accidents, not forgery, and does not
 * hide a secret.
 */
public final class Checksum64 {
  private final CRC32C high = new CRC32C();
  private final CRC32 low = new CRC32();

  /** Adds the buffer's remaining bytes, and consumes them. */
  public Checksum64 add(ByteBuffer bytes) {
    int start = bytes.position();
    high.update(bytes);
    low.update(bytes.position(start));
    return this;
  }

  /** Adds a text and a terminator, so that neighbouring texts cannot run together. */
  public Checksum64 add(String text) {
    add(ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)));
    high.update(0xff);
    low.update(0xff);
    return this;
  }

  /** Returns the checksum of what was added. */
  public long value() {
    return high.getValue() << 32 | low.getValue();
  }

  /** Returns the checksum as 16 hexadecimal digits. */
  public String hex() {
    return HexFormat.of().toHexDigits(value());
  }
}
