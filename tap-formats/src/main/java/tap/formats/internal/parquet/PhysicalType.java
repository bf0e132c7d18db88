package tap.formats.internal.parquet;

/** How a column's values are stored. The order is that of Parquet's numbers for them. */
enum PhysicalType {
  BOOLEAN,
  INT32,
  INT64,
  INT96,
  FLOAT,
  DOUBLE,
  BYTE_ARRAY,
  FIXED_LEN_BYTE_ARRAY;

  @SuppressWarnings("EnumOrdinal")
  int id() {
    return ordinal();
  }

  boolean isWholeNumber() {
    return this == INT32 || this == INT64;
  }

  /** Whether a value is a run of bytes rather than a number. */
  boolean isBytes() {
    return this == INT96 || this == BYTE_ARRAY || this == FIXED_LEN_BYTE_ARRAY;
  }

  /** The bytes of a plain value, in a column that declares a length; 0 if they vary. */
  int width(int declared) {
    return switch (this) {
      case BOOLEAN, BYTE_ARRAY -> 0;
      case INT32, FLOAT -> 4;
      case INT64, DOUBLE -> 8;
      case INT96 -> 12;
      case FIXED_LEN_BYTE_ARRAY -> declared;
    };
  }
}
