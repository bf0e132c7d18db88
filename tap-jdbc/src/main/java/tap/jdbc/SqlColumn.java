package tap.jdbc;

import java.io.Serializable;
import java.sql.Types;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * A column of a table or result.
 *
 * @param sqlType one of {@link Types}; for an array, that of its elements
 * @param kind the kind that holds its values, or an array's elements
 * @param precision the most digits or characters; 0 for no limit
 * @param scale the digits after the point, of a number or of a time's seconds
 */
record SqlColumn(
    String name, String typeName, int sqlType, Kind kind, boolean isArray, int precision, int scale)
    implements Serializable {

  static List<String> names(List<SqlColumn> columns) {
    return columns.stream().map(SqlColumn::name).toList();
  }

  /** About how many bytes a value takes in the driver. */
  static long weight(@Nullable Object value) {
    if (value instanceof String text) {
      return 16L + text.length();
    } else if (value instanceof byte[] bytes) {
      return 16 + 2L * bytes.length;
    }
    return value instanceof List<?> list ? list.stream().mapToLong(SqlColumn::weight).sum() : 16;
  }

  /** The type of the values that the driver gives and takes. */
  RecordType<?> type() {
    RecordType<?> scalar = kind == Kind.ANY ? RecordType.any() : RecordType.ofScalar(kind);
    return isArray ? RecordType.listOf(scalar) : scalar;
  }

  SqlColumn element() {
    return new SqlColumn(name, typeName, sqlType, kind, false, precision, scale);
  }

  /** Whether this holds any text. Other types, such as JSON, are merely given and taken as text. */
  boolean isText() {
    return switch (sqlType) {
      case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> true;
      case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> true;
      default -> false;
    };
  }

  /** Adds this column's name to what is wrong with one of its values. */
  TypeException problem(TypeException cause) {
    return new TypeException(this + ": " + cause.getMessage(), cause);
  }

  /** Adds both names to what is wrong with their types. */
  TypeException mismatch(Field field, TypeException cause) {
    return new TypeException(
        "field " + field.name() + " and " + this + " do not agree: " + cause.getMessage(), cause);
  }

  /** This column with a value, for a message. */
  String show(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return show(HexFormat.of().formatHex(bytes));
    }
    return name + " = " + (value instanceof String text ? FormatException.quote(text) : value);
  }

  @Override
  public String toString() {
    return "column " + name + " (" + typeName + ")";
  }
}
