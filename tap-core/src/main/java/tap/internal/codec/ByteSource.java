package tap.internal.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A position in a range of bytes that a {@link ByteSink} wrote. For one thread. */
public final class ByteSource {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  byte[] bytes = {};
  int position;
  private int limit;

  /** Reads from {@code from} to before {@code to}. The array is not copied. */
  public void reset(byte[] array, int from, int to) {
    bytes = array;
    position = from;
    limit = to;
  }

  /** The array being read. */
  public byte[] array() {
    return bytes;
  }

  /** The index of the next byte in the array. */
  public int position() {
    return position;
  }

  /** Whether the range has bytes left. */
  public boolean hasMore() {
    return position < limit;
  }

  /** Steps over bytes. */
  public void skip(int count) {
    position += count;
  }

  /** The next byte, from 0 to 255. */
  public int readByte() {
    return bytes[position++] & 0xFF;
  }

  /** The next bytes, in a new array. */
  public byte[] read(int length) {
    position += length;
    return Arrays.copyOfRange(bytes, position - length, position);
  }

  /** Reads what {@link ByteSink#writeVarInt} wrote. */
  public int readVarInt() {
    return (int) readVarLong();
  }

  /** Reads what {@link ByteSink#writeVarLong} wrote. */
  public long readVarLong() {
    byte[] in = bytes;
    int at = position;
    long next = in[at++];
    long value = next & 0x7F;
    for (int shift = 7; next < 0; shift += 7) {
      next = in[at++];
      value |= (next & 0x7F) << shift;
    }
    position = at;
    return value;
  }

  /** Reads what {@link ByteSink#writeLong} wrote. */
  public long readLong() {
    long zigzag = readVarLong();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  /** Reads what {@link ByteSink#writeInt} wrote. */
  public int readInt() {
    return (int) readLong();
  }

  /** Reads what {@link ByteSink#writeBoolean} wrote. */
  public boolean readBoolean() {
    return bytes[position++] != 0;
  }

  /** Reads what {@link ByteSink#writeFloat} wrote. */
  public float readFloat() {
    return Float.intBitsToFloat(readByte() << 24 | readByte() << 16 | readByte() << 8 | readByte());
  }

  /** Reads what {@link ByteSink#writeDouble} wrote. */
  public double readDouble() {
    return Double.longBitsToDouble(readFixedLong());
  }

  /** Reads eight bytes, the highest first. */
  public long readFixedLong() {
    position += 8;
    return (long) LONGS.get(bytes, position - 8);
  }

  /** Reads what {@link ByteSink#writeString} wrote. */
  public @Nullable String readString() {
    long header = readVarLong();
    if (header == 0) {
      return null;
    }
    int length = (int) (header >>> 1) - 1;
    return (header & 1) == 0 ? readLatin1(length) : readWide(length);
  }

  @SuppressWarnings("deprecation") // Right for Latin-1, and small enough to be inlined.
  String readLatin1(int length) {
    position += length;
    return new String(bytes, 0, position - length, length);
  }

  private String readWide(int length) {
    char[] chars = new char[length];
    for (int i = 0; i < length; i++) {
      chars[i] = (char) readVarInt();
    }
    return new String(chars);
  }
}
