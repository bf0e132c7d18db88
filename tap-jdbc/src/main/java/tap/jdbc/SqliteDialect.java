package tap.jdbc;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.spi.Scalars;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * SQLite stores whole numbers, doubles, text and bytes in any column. A column's declared type only
 * says to which of them it converts what it is given, if it can: its affinity.
 */
final class SqliteDialect extends Dialect {
  private static final RecordType<?> LONG = RecordType.ofScalar(Kind.LONG);
  private static final RecordType<?> DOUBLE = RecordType.ofScalar(Kind.DOUBLE);
  private static final Pattern NUMBER =
      Pattern.compile("\\s*[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?\\s*");

  /** A writer waits for the file's readers, which may be long phases of the same run. */
  private static final int BUSY_MILLIS = 3_600_000;

  @Override
  String configure(JdbcUrl url, Properties properties, boolean writes) {
    String whole = url.whole().reveal();
    if (!whole.contains("busy_timeout")) {
      properties.setProperty("busy_timeout", Integer.toString(BUSY_MILLIS));
    }
    // A transaction that begins as a reader does not wait for another writer.
    properties.setProperty("transaction_mode", writes ? "IMMEDIATE" : "DEFERRED");
    properties.setProperty("jdbc.get_generated_keys", "false");
    return whole;
  }

  /** The driver takes a missing value for null, which would silently select nothing. */
  @Override
  void checkMarkers(PreparedStatement statement, Sql sql) throws SQLException {
    int markers = statement.getParameterMetaData().getParameterCount();
    if (markers != sql.values().size()) {
      throw new SQLException(
          "the SQL has %d markers, but %d values were given"
              .formatted(markers, sql.values().size()));
    }
  }

  @Override
  Optional<TableName> find(JdbcSession session, TableName name) throws SQLException {
    String schema = name.schema().isEmpty() ? "main" : name.schema();
    return session
        .value(
            Sql.of(
                "SELECT name FROM "
                    + session.quote(new TableName(schema, "sqlite_master"))
                    + " WHERE type IN ('table', 'view') AND name = ? COLLATE NOCASE",
                name.table()))
        .map(found -> new TableName(name.schema(), found));
  }

  @Override
  List<String> primaryKey(JdbcSession session, TableName table) throws SQLException {
    Sql query = Sql.of("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", table.table());
    return session.rows(query).stream().map(row -> String.valueOf(row.get(0))).toList();
  }

  @Override
  SqlColumn column(ResultSetMetaData result, int i) throws SQLException {
    String declared = result.getColumnTypeName(i).toUpperCase(Locale.ROOT);
    Kind kind = Kind.ANY;
    if (declared.contains("INT")) {
      kind = Kind.LONG;
    } else if (declared.matches(".*(CHAR|CLOB|TEXT).*")) {
      kind = Kind.STRING;
    } else if (declared.contains("BLOB")) {
      kind = Kind.BYTES;
    } else if (declared.matches(".*(REAL|FLOA|DOUB).*")) {
      kind = Kind.DOUBLE;
    }
    int sqlType = kind == Kind.STRING ? Types.VARCHAR : Types.OTHER;
    return new SqlColumn(
        result.getColumnLabel(i), declared, sqlType, kind, false, 0, result.getScale(i));
  }

  @Override
  RecordType<?> typeRead(SqlColumn column) {
    return RecordType.any();
  }

  /** The driver gives a whole number in the smallest class that holds it. */
  @Override
  @Nullable Object read(ResultSet row, int i, SqlColumn column) throws SQLException {
    Object value = row.getObject(i);
    if (value instanceof Number number
        && column.scale() > 0
        && column.kind() == Kind.ANY
        && Double.isFinite(number.doubleValue())) {
      BigDecimal exact = new BigDecimal(number.toString());
      return exact.setScale(Math.max(column.scale(), exact.scale()));
    }
    return value instanceof Integer small ? (Object) small.longValue() : value;
  }

  @Override
  UnaryOperator<Object> toColumn(Conversions conversions, RecordType<?> field, SqlColumn column) {
    Kind kind = field.kind();
    if (kind == Kind.ANY || kind == Kind.UNION) {
      return value -> toColumn(conversions, field.typeOf(value), column).apply(value);
    } else if (!kind.isScalar()) {
      throw new TypeException("a column holds one value, which " + field + " is not");
    } else if (column.kind() == Kind.ANY) {
      return value -> forNumericColumn(kind == Kind.ENUM ? field.format(value) : value);
    } else if (column.kind() == Kind.STRING
        && (kind == Kind.LOCAL_DATE_TIME || kind == Kind.LOCAL_TIME)) {
      return SqliteDialect::stored;
    }
    UnaryOperator<Object> conversion = conversions.between(field, column.type());
    return value -> notNaN(conversion.apply(value));
  }

  /** Such a column turns text that looks like a number into one, and keeps 15 of its digits. */
  private static Object forNumericColumn(Object value) {
    Object stored = notNaN(stored(value));
    if (stored instanceof String text
        && NUMBER.matcher(text).matches()
        && !text.matches("0|-?[1-9]\\d{0,17}")) {
      throw new TypeException(
          "SQLite would not keep "
              + FormatException.quote(text)
              + " exactly. Declare the column TEXT");
    }
    return stored;
  }

  private static Object notNaN(Object value) {
    if (value instanceof Double number && number.isNaN()) {
      throw new TypeException("SQLite would store NaN as null");
    }
    return value;
  }

  /** Dates and decimals may be stored as text, and would be compared as such. */
  @Override
  boolean comparesAlike(SqlColumn column, Kind field) {
    return field == Kind.STRING
        ? column.isText()
        : field.isWholeNumber() && column.kind() == Kind.LONG;
  }

  /** The query's program opens each table or index by its first page. */
  @Override
  Set<TableName> tablesRead(JdbcSession session, Sql query) throws SQLException {
    Set<TableName> tables = new HashSet<>();
    for (List<@Nullable String> step : session.rows(Sql.of("EXPLAIN ").plus(query))) {
      if ("OpenRead".equals(step.get(1))) {
        session
            .value(Sql.of("SELECT tbl_name FROM sqlite_master WHERE rootpage = ?", step.get(3)))
            .ifPresent(name -> tables.add(new TableName("", name).canonical()));
      }
    }
    return tables;
  }

  @Override
  boolean nestsQueries() {
    return true;
  }

  @Override
  void bind(PreparedStatement statement, int i, @Nullable Object value) throws SQLException {
    statement.setObject(i, value == null ? null : stored(value));
  }

  /** A value as one of SQLite's four classes. Times are spelled as its own functions spell them. */
  private static Object stored(Object value) {
    if (value instanceof String || value instanceof Long || value instanceof byte[]) {
      return value;
    } else if (value instanceof BigDecimal || value instanceof BigInteger) {
      for (RecordType<?> type : List.of(LONG, DOUBLE)) {
        try {
          return Scalars.cast(value, type);
        } catch (TypeException inexact) {
          // The next class may hold it, and text does.
        }
      }
      return value.toString();
    } else if (value instanceof Number number) {
      return Scalars.cast(
          number, value instanceof Double || value instanceof Float ? DOUBLE : LONG);
    } else if (value instanceof Boolean truth) {
      return truth ? 1L : 0L;
    } else if (value instanceof LocalDateTime time) {
      return time.toLocalDate() + " " + stored(time.toLocalTime());
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    return RecordType.any().typeOf(value).format(value);
  }

  @Override
  String columnType(RecordType<?> field) {
    return switch (field.kind()) {
      case BOOLEAN, BYTE, SHORT, INT, LONG -> "INTEGER";
      case FLOAT, DOUBLE -> "REAL";
      case BYTES -> "BLOB";
      default -> "TEXT";
    };
  }
}
