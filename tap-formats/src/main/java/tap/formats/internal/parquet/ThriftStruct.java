package tap.formats.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A structure in Thrift's compact protocol, in which Parquet keeps its metadata. Fields are asked
 * for by number. One that is missing or has another type throws a {@link RuntimeException}.
 */
final class ThriftStruct {
  static final int TRUE = 1;
  static final int FALSE = 2;
  static final int BYTE = 3;
  static final int I16 = 4;
  static final int I32 = 5;
  static final int I64 = 6;
  static final int DOUBLE = 7;
  static final int BINARY = 8;
  static final int LIST = 9;
  static final int SET = 10;
  static final int MAP = 11;
  static final int STRUCT = 12;

  /** Parquet's fields that Tap knows have lower numbers. */
  private static final int FIELDS = 16;

  private static final int MAX_DEPTH = 32;

  private final @Nullable Object[] fields = new Object[FIELDS];

  private ThriftStruct() {}

  /**
   * Reads the structure at the buffer's position.
   *
   * @throws BufferUnderflowException if it goes on past the buffer's limit
   */
  static ThriftStruct read(ByteBuffer in) throws IOException {
    return read(in, 0);
  }

  private static ThriftStruct read(ByteBuffer in, int depth) throws IOException {
    ThriftStruct struct = new ThriftStruct();
    long id = 0;
    for (int head = in.get() & 0xFF; head != 0; head = in.get() & 0xFF) {
      id = head >> 4 == 0 ? signed(in) : id + (head >> 4);
      int type = head & 15;
      Object value = type == TRUE || type == FALSE ? type == TRUE : value(in, type, depth + 1);
      if (id > 0 && id < FIELDS) {
        struct.fields[(int) id] = value;
      }
    }
    return struct;
  }

  private static Object value(ByteBuffer in, int type, int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw new IOException("metadata is nested too deeply");
    }
    return switch (type) {
      case TRUE, FALSE, BYTE -> (long) in.get();
      case I16, I32, I64 -> signed(in);
      case DOUBLE -> in.getDouble();
      case BINARY -> {
        byte[] bytes = new byte[size(in, unsigned(in))];
        in.get(bytes);
        yield bytes;
      }
      case LIST, SET -> {
        int head = in.get() & 0xFF;
        int size = size(in, head >> 4 == 15 ? unsigned(in) : head >> 4);
        yield values(in, size, head & 15, head & 15, depth);
      }
      case MAP -> {
        int size = size(in, 2 * unsigned(in));
        int types = size == 0 ? 0 : in.get() & 0xFF;
        yield values(in, size, types >> 4, types & 15, depth);
      }
      case STRUCT -> read(in, depth);
      default -> throw new IOException("metadata has a value of the unknown type " + type);
    };
  }

  private static List<Object> values(ByteBuffer in, int size, int evenType, int oddType, int depth)
      throws IOException {
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      values.add(value(in, i % 2 == 0 ? evenType : oddType, depth + 1));
    }
    return values;
  }

  /** Each element takes at least a byte, so a wrong size is found before memory is spent on it. */
  private static int size(ByteBuffer in, long size) {
    if (size < 0 || size > in.remaining()) {
      throw new BufferUnderflowException();
    }
    return (int) size;
  }

  /** Reads a number of seven bits a byte, lowest first. */
  static long unsigned(ByteBuffer in) throws IOException {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = in.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new IOException("a number has too many bytes");
  }

  /** Reads a number whose lowest bit is its sign. */
  static long signed(ByteBuffer in) throws IOException {
    long zigzag = unsigned(in);
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  boolean has(int id) {
    return fields[id] != null;
  }

  /** The number of a union's one field, or 0 if it is one that Tap does not know. */
  int member() {
    int id = FIELDS - 1;
    while (id > 0 && !has(id)) {
      id--;
    }
    return id;
  }

  private Object get(int id) {
    Object value = fields[id];
    if (value == null) {
      throw new IllegalStateException("metadata lacks its field " + id);
    }
    return value;
  }

  long number(int id) {
    return (Long) get(id);
  }

  int integer(int id) {
    return Math.toIntExact(number(id));
  }

  int integer(int id, int fallback) {
    return has(id) ? integer(id) : fallback;
  }

  boolean flag(int id) {
    return (Boolean) get(id);
  }

  byte[] bytes(int id) {
    return (byte[]) get(id);
  }

  String text(int id) {
    return new String(bytes(id), UTF_8);
  }

  ThriftStruct struct(int id) {
    return (ThriftStruct) get(id);
  }

  /** The elements of a list, of which a missing one has none. */
  <E> List<E> list(int id, Class<E> type) {
    List<E> elements = new ArrayList<>();
    if (has(id)) {
      for (Object element : (List<?>) get(id)) {
        elements.add(type.cast(element));
      }
    }
    return elements;
  }
}
