package tap.internal.avro;

import tap.internal.codec.ByteSink;
import tap.type.Utf8Text;

/** One record in Avro's binary encoding. */
final class Output {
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
      throw new BadValue(
          "a record is nested more than "
              + maxDepth
              + " deep, or contains itself. The limit is the format's maxDepth");
    }
  }

  void leave() {
    depth--;
  }

  void writeLong(long value) {
    bytes.writeLong(value);
  }

  void writeFloat(float value) {
    bytes.writeLowBytes(Integer.reverseBytes(Float.floatToRawIntBits(value)), 4);
  }

  void writeDouble(double value) {
    bytes.writeLowBytes(Long.reverseBytes(Double.doubleToRawLongBits(value)), 8);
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
