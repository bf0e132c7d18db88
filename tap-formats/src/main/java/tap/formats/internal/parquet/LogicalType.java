package tap.formats.internal.parquet;

import java.util.UUID;

/**
 * What the stored values of a column, or the fields of a group, stand for.
 *
 * @param id the field of Parquet's union of logical types
 * @param size a decimal's precision, an integer's bits, or a time's digits after the second
 * @param scale a decimal's scale
 * @param flag whether an integer is signed, or a time is in UTC
 */
record LogicalType(int id, int size, int scale, boolean flag) {
  static final int NONE = 0;
  static final int STRING = 1;
  static final int MAP = 2;
  static final int LIST = 3;
  static final int ENUM = 4;
  static final int DECIMAL = 5;
  static final int DATE = 6;
  static final int TIME = 7;
  static final int TIMESTAMP = 8;
  static final int INTEGER = 10;
  static final int ALWAYS_NULL = 11;
  static final int JSON = 12;
  static final int UUID = 14;
  static final int FLOAT16 = 15;

  static LogicalType of(int id) {
    return new LogicalType(id, 0, 0, false);
  }

  static LogicalType decimal(int precision, int scale) {
    return new LogicalType(DECIMAL, precision, scale, false);
  }

  static LogicalType timestamp(int digits, boolean utc) {
    return new LogicalType(TIMESTAMP, digits, 0, utc);
  }

  static LogicalType integer(int bits, boolean signed) {
    return new LogicalType(INTEGER, bits, 0, signed);
  }

  /** The type that an element of the schema states, in the present way or else the older one. */
  static LogicalType read(ThriftStruct element) {
    int id = element.has(10) ? element.struct(10).member() : NONE;
    if (id == NONE) {
      return ofConverted(element);
    }
    ThriftStruct details = element.struct(10).struct(id);
    return switch (id) {
      case DECIMAL -> decimal(details.integer(2), details.integer(1));
      case TIME, TIMESTAMP ->
          new LogicalType(id, 3 * details.struct(2).member(), 0, details.flag(1));
      case INTEGER -> integer(details.integer(1), details.flag(2));
      default -> of(id);
    };
  }

  private static LogicalType ofConverted(ThriftStruct element) {
    int converted = element.integer(6, -1);
    return switch (converted) {
      case 0 -> of(STRING);
      case 1, 2 -> of(MAP);
      case 3 -> of(LIST);
      case 4 -> of(ENUM);
      case 5 -> decimal(element.integer(8), element.integer(7, 0));
      case 6 -> of(DATE);
      case 7, 8 -> new LogicalType(TIME, converted == 7 ? 3 : 6, 0, true);
      case 9, 10 -> timestamp(converted == 9 ? 3 : 6, true);
      case 11, 12, 13, 14 -> integer(8 << (converted - 11), false);
      case 15, 16, 17, 18 -> integer(8 << (converted - 15), true);
      case 19 -> of(JSON);
      default -> of(NONE);
    };
  }

  /** Ends an element of the schema with this type, stated in both ways. */
  void write(ThriftWriter element) {
    int converted =
        switch (id) {
          case STRING -> 0;
          case MAP -> 1;
          case LIST -> 3;
          case DECIMAL -> 5;
          case DATE -> 6;
          case TIMESTAMP -> size == 9 ? -1 : 8 + size / 3;
          case INTEGER -> (flag ? 15 : 11) + Integer.numberOfTrailingZeros(size / 8);
          default -> -1;
        };
    if (converted >= 0) {
      element.integer(6, converted);
    }
    ThriftWriter details = new ThriftWriter();
    if (id == DECIMAL) {
      element.integer(7, scale).integer(8, size);
      details.integer(1, scale).integer(2, size);
    } else if (id == TIMESTAMP) {
      details.flag(1, flag).struct(2, new ThriftWriter().struct(size / 3, new ThriftWriter()));
    } else if (id == INTEGER) {
      details.smallInteger(1, size).flag(2, flag);
    }
    if (id != NONE) {
      element.struct(10, new ThriftWriter().struct(id, details));
    }
  }

  /** How many of a time's units make a second. */
  long ticksPerSecond() {
    return size == 3 ? 1_000 : size == 6 ? 1_000_000 : 1_000_000_000;
  }

  /** Whether values of this type may be stored so. */
  boolean suits(PhysicalType stored, int length) {
    boolean fixed = stored == PhysicalType.FIXED_LEN_BYTE_ARRAY;
    boolean bytes = fixed || stored == PhysicalType.BYTE_ARRAY;
    return switch (id) {
      case STRING, ENUM, JSON -> bytes;
      case DECIMAL -> (bytes || stored.isWholeNumber()) && size > 0 && scale >= 0 && scale <= size;
      case DATE -> stored == PhysicalType.INT32;
      case TIME, TIMESTAMP -> stored.isWholeNumber() && size >= 3 && size <= 9;
      case INTEGER -> stored == (size == 64 ? PhysicalType.INT64 : PhysicalType.INT32);
      case UUID -> fixed && length == 16;
      case FLOAT16 -> fixed && length == 2;
      default -> true;
    };
  }
}
