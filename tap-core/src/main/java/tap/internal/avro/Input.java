package tap.internal.avro;

import java.io.IOException;
import java.io.InputStream;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import tap.format.FormatException;
import tap.type.Utf8Text;

/** The records of one block. No length in them is trusted beyond the size of the block. */
final class Input {
  /** Items that take no bytes, such as nulls, cannot be bounded by the block's size. */
  private static final int EMPTY_ITEMS = 1 << 20;

  /** Damage after which the next record cannot be found. */
  static final class Unreadable extends IOException {
    private static final long serialVersionUID = 1L;

    Unreadable(String reason) {
      super(reason);
    }
  }

  private final int maxDepth;
  private byte[] block = {};
  private int length;
  private byte[] scratch = new byte[64];
  private int depth;
  private long itemsLeft;
  BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(block, null);
  private InputStream rest = decoder.inputStream();

  Input(int maxDepth) {
    this.maxDepth = maxDepth;
  }

  void reset(byte[] bytes, int from, int to) {
    block = bytes;
    length = to;
    decoder = DecoderFactory.get().binaryDecoder(bytes, from, to - from, decoder);
    rest = decoder.inputStream();
  }

  /** The input for a record that is stored as bytes inside this one. */
  Input nested(byte[] bytes) {
    Input nested = new Input(maxDepth - depth);
    nested.reset(bytes, 0, bytes.length);
    nested.startRecord();
    return nested;
  }

  int position() throws IOException {
    return length - rest.available();
  }

  void startRecord() {
    depth = 0;
    itemsLeft = (long) length + EMPTY_ITEMS;
  }

  /** Goes back to the start of a record. */
  void rewind(int position) {
    reset(block, position, length);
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
    int index = decoder.readInt();
    if (index < 0 || index >= size) {
      throw new Unreadable("a union or enum has no member " + index);
    }
    return index;
  }

  /** The number of items that follow in an array or map; 0 at its end. */
  long readCount() throws IOException {
    long count = decoder.readLong();
    if (count < 0) {
      decoder.readLong();
      count = -count;
    }
    if (count < 0 || count > itemsLeft) {
      throw new Unreadable("an array or map claims " + count + " items");
    }
    itemsLeft -= count;
    return count;
  }

  int readLength() throws IOException {
    return checked(decoder.readLong());
  }

  private int checked(long size) throws Unreadable {
    if (size < 0 || size > length) {
      throw new Unreadable("a value claims " + size + " bytes");
    }
    return (int) size;
  }

  byte[] readFixed(int size) throws IOException {
    byte[] bytes = new byte[checked(size)];
    decoder.readFixed(bytes);
    return bytes;
  }

  String readString() throws IOException {
    int size = readLength();
    if (size > scratch.length) {
      scratch = new byte[size];
    }
    decoder.readFixed(scratch, 0, size);
    return Utf8Text.decode(scratch, 0, size);
  }

  /** Steps over a value. */
  void skip(Schema schema) throws IOException {
    switch (schema.getType()) {
      case NULL -> {}
      case BOOLEAN -> decoder.readBoolean();
      case INT, LONG, ENUM -> decoder.readLong();
      case FLOAT -> decoder.readFloat();
      case DOUBLE -> decoder.readDouble();
      case STRING, BYTES -> decoder.skipFixed(readLength());
      case FIXED -> decoder.skipFixed(checked(schema.getFixedSize()));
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
        decoder.skipFixed(map ? readLength() : 0);
        skip(map ? schema.getValueType() : schema.getElementType());
      }
    }
  }
}
