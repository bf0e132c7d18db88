package tap.internal.avro;

import java.io.EOFException;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.internal.type.Utf8Text;
import tap.type.Kind;

/** The records of one block. No length in them is trusted beyond the size of the block. */
public final class BlockInput {
  private static final VarHandle FLOATS =
      MethodHandles.byteArrayViewVarHandle(float[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle DOUBLES =
      MethodHandles.byteArrayViewVarHandle(double[].class, ByteOrder.LITTLE_ENDIAN);

  /** Items that take no bytes, such as nulls, cannot be bounded by the block's size. */
  private static final int EMPTY_ITEMS = 1 << 20;

  /** Damage after which the next record cannot be found. */
  static final class Unreadable extends IOException {
    private static final long serialVersionUID = 1L;

    Unreadable(String reason) {
      super(reason);
    }
  }

  final TrustedClasses trusted;
  private final int maxDepth;
  private byte[] block = {};
  private int position;
  private int length;
  private int depth;
  private long itemsLeft;

  BlockInput(int maxDepth, TrustedClasses trusted) {
    this.maxDepth = maxDepth;
    this.trusted = trusted;
  }

  void reset(byte[] bytes, int size) {
    block = bytes;
    position = 0;
    length = size;
  }

  /** The input for a record that is stored as bytes inside this one. */
  BlockInput nested(byte[] bytes) {
    BlockInput nested = new BlockInput(maxDepth - depth, trusted);
    nested.reset(bytes, bytes.length);
    nested.startRecord();
    return nested;
  }

  int position() {
    return position;
  }

  void startRecord() {
    depth = 0;
    itemsLeft = (long) length + EMPTY_ITEMS;
  }

  /** Goes back to the start of a record. */
  void rewind(int position) {
    this.position = position;
    startRecord();
  }

  void enter() throws FormatException {
    if (depth++ > maxDepth) {
      throw new FormatException(
          "a record is nested more than " + maxDepth + " deep. The limit is the format's maxDepth");
    }
  }

  void leave() {
    depth--;
  }

  /** The position of a union's member or an enum's symbol. */
  int readIndex(int size) throws IOException {
    int index = readInt();
    if (index < 0 || index >= size) {
      throw new Unreadable("a union or enum has no member " + index);
    }
    return index;
  }

  /** The number of items that follow in an array or map; 0 at its end. */
  long readCount() throws IOException {
    long count = readLong();
    if (count < 0) {
      readLong();
      count = -count;
    }
    if (count < 0 || count > itemsLeft) {
      throw new Unreadable("an array or map claims " + count + " items");
    }
    itemsLeft -= count;
    return count;
  }

  int readLength() throws IOException {
    return checked(readLong());
  }

  private int checked(long size) throws Unreadable {
    if (size < 0 || size > length) {
      throw new Unreadable("a value claims " + size + " bytes");
    }
    return (int) size;
  }

  /** Steps over some bytes, and returns the position of the first. */
  private int take(int size) throws EOFException {
    if (size > length - position) {
      throw new EOFException();
    }
    position += size;
    return position - size;
  }

  public long readLong() throws IOException {
    long zigzag = 0;
    int at = position;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      if (at == length) {
        throw new EOFException();
      }
      byte next = block[at++];
      zigzag |= (long) (next & 0x7F) << shift;
      if (next >= 0) {
        position = at;
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
    throw new Unreadable("a number has more than ten bytes");
  }

  public int readInt() throws IOException {
    long value = readLong();
    if (value != (int) value) {
      throw new Unreadable("an int holds " + value);
    }
    return (int) value;
  }

  public boolean readBoolean() throws IOException {
    byte value = block[take(1)];
    if (value != 0 && value != 1) {
      throw new Unreadable("a boolean holds " + value);
    }
    return value == 1;
  }

  public float readFloat() throws IOException {
    return (float) FLOATS.get(block, take(Float.BYTES));
  }

  public double readDouble() throws IOException {
    return (double) DOUBLES.get(block, take(Double.BYTES));
  }

  byte[] readFixed(int size) throws IOException {
    int from = take(checked(size));
    return Arrays.copyOfRange(block, from, from + size);
  }

  String readString() throws IOException {
    int size = readLength();
    return Utf8Text.decode(block, take(size), size);
  }

  /** A union of null and string. */
  public @Nullable Object readOptionalString() throws IOException {
    return readIndex(2) == 0 ? null : readString();
  }

  /** Moves past a union of null and string, and returns null. */
  public @Nullable Object skipOptionalString() throws IOException {
    if (readIndex(2) != 0) {
      take(readLength());
    }
    return null;
  }

  /** A union of null and a number or boolean. */
  public @Nullable Object readOptional(Kind kind) throws IOException {
    if (readIndex(2) == 0) {
      return null;
    }
    return switch (kind) {
      case BOOLEAN -> Boolean.valueOf(readBoolean());
      case INT -> Integer.valueOf(readInt());
      case LONG -> Long.valueOf(readLong());
      case FLOAT -> Float.valueOf(readFloat());
      default -> Double.valueOf(readDouble());
    };
  }

  /** Steps over a value. */
  void skip(Schema schema) throws IOException {
    switch (schema.getType()) {
      case NULL -> {}
      case BOOLEAN -> readBoolean();
      case INT, LONG, ENUM -> readLong();
      case FLOAT -> readFloat();
      case DOUBLE -> readDouble();
      case STRING, BYTES -> take(readLength());
      case FIXED -> take(checked(schema.getFixedSize()));
      case UNION -> skip(schema.getTypes().get(readIndex(schema.getTypes().size())));
      case ARRAY, MAP -> skipItems(schema);
      case RECORD -> {
        enter();
        for (Schema.Field field : schema.getFields()) {
          skip(field.schema());
        }
        leave();
      }
    }
  }

  private void skipItems(Schema schema) throws IOException {
    boolean map = schema.getType() == Schema.Type.MAP;
    for (long count = readCount(); count > 0; count = readCount()) {
      for (long i = 0; i < count; i++) {
        take(map ? readLength() : 0);
        skip(map ? schema.getValueType() : schema.getElementType());
      }
    }
  }
}
