package tap.internal.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tap.type.TypeException;

/** A growing byte array to append to. For one thread. */
public final class ByteSink {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final int MAX_SIZE = Integer.MAX_VALUE - 16;

  byte[] bytes;
  int size;

  /** How deep the value being written is nested. */
  int depth;

  /** An empty sink with room for this many bytes. */
  public ByteSink(int capacity) {
    bytes = new byte[capacity];
  }

  /** The backing array, which a later write may replace. */
  public byte[] array() {
    return bytes;
  }

  /** The number of bytes written. */
  public int size() {
    return size;
  }

  /** Sets the size: back to drop bytes, or forward over bytes put in {@link #array} directly. */
  public void truncate(int newSize) {
    size = newSize;
  }

  /** Drops all bytes. */
  public void clear() {
    size = 0;
  }

  /** A copy of the bytes written. */
  public byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }

  /** Makes room for this many more bytes. */
  public void ensure(int more) {
    if (more > bytes.length - size) {
      grow(more);
    }
  }

  private void grow(int more) {
    long needed = (long) size + more;
    if (needed > MAX_SIZE) {
      throw new TypeException("A record is larger than 2 GB. Split it into several");
    }
    // The slack keeps the few bytes that follow a huge value from doubling the array.
    long capacity = Math.max(needed + needed / 32, 2L * bytes.length);
    bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_SIZE, capacity));
  }

  /** Appends the low eight bits. */
  public void writeByte(int value) {
    ensure(1);
    bytes[size++] = (byte) value;
  }

  /** Appends bytes. */
  public void write(byte[] source, int offset, int length) {
    ensure(length);
    System.arraycopy(source, offset, bytes, size, length);
    size += length;
  }

  /** Appends an unsigned number, seven bits a byte, lowest first. */
  public void writeVarInt(int value) {
    writeVarLong(value & 0xFFFFFFFFL);
  }

  /** Appends an unsigned number, seven bits a byte, lowest first. */
  public void writeVarLong(long value) {
    ensure(10);
    byte[] out = bytes;
    int at = size;
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      out[at++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    out[at] = (byte) rest;
    size = at + 1;
  }

  /** Appends a signed number, in few bytes when it is near zero. */
  public void writeLong(long value) {
    writeVarLong((value << 1) ^ (value >> 63));
  }

  /** Appends a signed number as {@link #writeLong} does. */
  public void writeInt(int value) {
    writeLong(value);
  }

  /** Appends one byte. */
  public void writeBoolean(boolean value) {
    writeByte(value ? 1 : 0);
  }

  /** Appends the bits of a float. */
  public void writeFloat(float value) {
    writeLowBytes(Float.floatToRawIntBits(value), 4);
  }

  /** Appends the bits of a double. */
  public void writeDouble(double value) {
    writeLowBytes(Double.doubleToRawLongBits(value), 8);
  }

  /** Appends the lowest 1 to 8 bytes of a number, the highest of them first. */
  public void writeLowBytes(long value, int count) {
    ensure(8);
    LONGS.set(bytes, size, value << (64 - 8 * count));
    size += count;
  }

  /**
   * Appends any string, or null. A header is 0 for null, else twice one more than the length. A
   * byte for each char follows; or, if the header's low bit is set, a variable-length number.
   */
  public void writeString(@Nullable String text) {
    if (text == null) {
      writeByte(0);
      return;
    }
    int length = text.length();
    int header = size;
    writeVarLong(2L * length + 2);
    ensure(length);
    byte[] out = bytes;
    int start = size;
    int seen = 0;
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      seen |= c;
      out[start + i] = (byte) c;
    }
    if (seen <= 0xFF) {
      size = start + length;
    } else {
      out[header] |= 1;
      writeWide(text);
    }
  }

  private void writeWide(String text) {
    for (int i = 0; i < text.length(); i++) {
      writeVarInt(text.charAt(i));
    }
  }

  /** Flips every bit from a position on, which reverses the order of prefix-free keys. */
  public void invertFrom(int start) {
    for (int i = start; i < size; i++) {
      bytes[i] = (byte) ~bytes[i];
    }
  }
}
