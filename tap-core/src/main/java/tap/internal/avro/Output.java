package tap.internal.avro;

import org.jspecify.annotations.Nullable;
import tap.internal.codec.ByteSink;
import tap.internal.type.Utf8Text;
import tap.type.Kind;

/** One record in Avro's binary encoding. */
public final class Output {
  final ByteSink bytes = new ByteSink(256);
  private final int maxDepth;
  private int depth;

  Output(int maxDepth) {
    this.maxDepth = maxDepth;
  }

  /** The output for a record that is stored as bytes inside this one. */
  Output nested() {
    return new Output(maxDepth - depth);
  }

  void reset() {
    bytes.clear();
    depth = 0;
  }

  void enter() {
    if (depth++ > maxDepth) {
      throw new BadDatum(
          "a record is nested more than "
              + maxDepth
              + " deep, or contains itself. The limit is the format's maxDepth");
    }
  }

  void leave() {
    depth--;
  }

  public void writeLong(long value) {
    bytes.writeLong(value);
  }

  public void writeFloat(float value) {
    bytes.writeLowBytes(Integer.reverseBytes(Float.floatToRawIntBits(value)), 4);
  }

  public void writeDouble(double value) {
    bytes.writeLowBytes(Long.reverseBytes(Double.doubleToRawLongBits(value)), 8);
  }

  public void writeInt(int value) {
    bytes.writeLong(value);
  }

  public void writeBoolean(boolean value) {
    bytes.writeBoolean(value);
  }

  /** A union of null and string. */
  public void writeOptionalString(@Nullable Object value) {
    bytes.writeByte(value == null ? 0 : 2);
    if (value != null) {
      writeString((String) value);
    }
  }

  /** A union of null and a number or boolean. */
  public void writeOptional(@Nullable Object value, Kind kind) {
    bytes.writeByte(value == null ? 0 : 2);
    if (value != null) {
      switch (kind) {
        case BOOLEAN -> writeBoolean((Boolean) value);
        case INT -> writeInt((Integer) value);
        case LONG -> writeLong((Long) value);
        case FLOAT -> writeFloat((Float) value);
        default -> writeDouble((Double) value);
      }
    }
  }

  void writeFixed(byte[] value) {
    bytes.write(value, 0, value.length);
  }

  void writeBytes(byte[] value) {
    writeLong(value.length);
    writeFixed(value);
  }

  void writeString(String text) {
    int header = bytes.size();
    int length = text.length();
    writeLong(length);
    bytes.ensure(length);
    byte[] array = bytes.array();
    int start = bytes.size();
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      if (c >= 0x80) {
        bytes.truncate(header);
        writeBytes(Utf8Text.encode(text));
        return;
      }
      array[start + i] = (byte) c;
    }
    bytes.truncate(start + length);
  }
}
