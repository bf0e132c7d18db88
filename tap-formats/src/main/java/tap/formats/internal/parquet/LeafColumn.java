package tap.formats.internal.parquet;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.Kind;

/**
 * A column of a file: a leaf of its schema.
 *
 * @param index its position among the chunks of a row group
 * @param width the bytes of a plain value, or 0 if they vary
 * @param maxDefinition the definition level of a value that is not null
 * @param scalar see {@link Hints#SCALAR}
 * @param encoded see {@link Hints#ENCODED}
 * @param hasScales see {@link Hints#SCALES}
 * @param julian whether its early dates are in the Julian calendar, as Spark 2 wrote them
 */
record LeafColumn(
    int index,
    List<String> path,
    PhysicalType stored,
    int width,
    LogicalType logical,
    int maxDefinition,
    int maxRepetition,
    @Nullable String scalar,
    @Nullable String encoded,
    boolean hasScales,
    boolean julian) {

  String name() {
    return String.join(".", path);
  }

  /** The kind of its values for a reader that has no class. */
  Kind kind() {
    if (scalar != null) {
      return Hints.kind(scalar);
    }
    return switch (logical.id()) {
      case LogicalType.STRING, LogicalType.ENUM, LogicalType.JSON -> Kind.STRING;
      case LogicalType.DECIMAL -> Kind.DECIMAL;
      case LogicalType.DATE -> Kind.LOCAL_DATE;
      case LogicalType.TIME -> Kind.LOCAL_TIME;
      case LogicalType.TIMESTAMP -> logical.flag() ? Kind.INSTANT : Kind.LOCAL_DATE_TIME;
      case LogicalType.UUID -> Kind.UUID;
      case LogicalType.FLOAT16 -> Kind.FLOAT;
      default -> !isUnsigned() ? storedKind() : logical.size() == 32 ? Kind.LONG : Kind.BIG_INTEGER;
    };
  }

  /** The kind of its values as they are stored. */
  Kind storedKind() {
    return switch (stored) {
      case BOOLEAN -> Kind.BOOLEAN;
      case INT32 -> Kind.INT;
      case INT64 -> Kind.LONG;
      case INT96 -> Kind.INSTANT;
      case FLOAT -> Kind.FLOAT;
      case DOUBLE -> Kind.DOUBLE;
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> Kind.BYTES;
    };
  }

  /** Whether a stored number's highest bit is a digit and not its sign. */
  boolean isUnsigned() {
    return logical.id() == LogicalType.INTEGER && !logical.flag() && logical.size() >= 32;
  }
}
