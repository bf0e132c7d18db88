package tap.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import tap.spi.Scalars;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * What differs between databases. This class needs only standard JDBC and SQL, and serves those
 * that have no subclass.
 */
class Dialect {
  /** A share of a table that one task reads. */
  record Slice(Sql condition, long bytes) {}

  static Dialect of(JdbcUrl url) {
    if (url.name().startsWith("jdbc:postgresql:")) {
      return new PostgresDialect();
    }
    return url.name().startsWith("jdbc:sqlite:") ? new SqliteDialect() : new Dialect();
  }

  /** Sets the driver's properties, and returns the URL to give it. */
  String configure(JdbcUrl url, Properties properties, boolean writes) {
    if (url.name().startsWith("jdbc:mysql:")) {
      properties.setProperty("useCursorFetch", "true"); // Or else it holds a result whole.
    }
    return url.whole().reveal();
  }

  /** Starts the connection's one transaction. */
  void begin(Connection connection, Jdbc database, boolean writes) throws SQLException {
    connection.setAutoCommit(false);
  }

  /** What to do about a failure, as further sentences, or nothing. */
  String advice(SQLException failure) {
    return "";
  }

  /** Refuses too few values, where the driver would not. */
  void checkMarkers(PreparedStatement statement, Sql sql) throws SQLException {}

  /** The table of exactly this name with its schema filled in, if there is one. */
  Optional<TableName> find(JdbcSession session, TableName name) throws SQLException {
    Connection connection = session.connection;
    DatabaseMetaData catalog = connection.getMetaData();
    boolean schemas = catalog.supportsSchemasInDataManipulation();
    String schema = name.schema();
    if (schema.isEmpty()) {
      schema = schemas ? connection.getSchema() : connection.getCatalog();
    }
    try (ResultSet tables =
        catalog.getTables(
            schemas ? connection.getCatalog() : schema,
            schemas ? schema : null,
            name.table(),
            null)) {
      while (tables.next()) {
        if (name.table().equals(tables.getString("TABLE_NAME"))) {
          return Optional.of(new TableName(schema == null ? "" : schema, name.table()));
        }
      }
    }
    return Optional.empty();
  }

  /** The names of the primary key's columns. */
  List<String> primaryKey(JdbcSession session, TableName table) throws SQLException {
    DatabaseMetaData catalog = session.connection.getMetaData();
    String schema = table.schema().isEmpty() ? null : table.schema();
    TreeMap<Integer, String> key = new TreeMap<>();
    try (ResultSet columns =
        catalog.supportsSchemasInDataManipulation()
            ? catalog.getPrimaryKeys(null, schema, table.table())
            : catalog.getPrimaryKeys(schema, null, table.table())) {
      while (columns.next()) {
        key.put(columns.getInt("KEY_SEQ"), columns.getString("COLUMN_NAME"));
      }
    }
    return List.copyOf(key.values());
  }

  /** Describes a result's column, counting from 1. */
  SqlColumn column(ResultSetMetaData result, int i) throws SQLException {
    int sqlType = result.getColumnType(i);
    String typeName = result.getColumnTypeName(i);
    Kind kind = kind(sqlType, typeName, result.getPrecision(i));
    if (kind.isWholeNumber() && !result.isSigned(i)) {
      kind = Kind.BIG_INTEGER;
    }
    return new SqlColumn(
        result.getColumnLabel(i),
        typeName,
        sqlType,
        kind,
        false,
        result.getPrecision(i),
        result.getScale(i));
  }

  static Kind kind(int sqlType, String typeName, int precision) {
    if (typeName.equalsIgnoreCase("uuid")) {
      return Kind.UUID;
    }
    return switch (sqlType) {
      case Types.BOOLEAN -> Kind.BOOLEAN;
      case Types.BIT -> precision <= 1 ? Kind.BOOLEAN : Kind.STRING;
      case Types.TINYINT, Types.SMALLINT -> Kind.SHORT;
      case Types.INTEGER -> Kind.INT;
      case Types.BIGINT -> Kind.LONG;
      case Types.REAL -> Kind.FLOAT;
      case Types.FLOAT, Types.DOUBLE -> Kind.DOUBLE;
      case Types.NUMERIC, Types.DECIMAL -> Kind.DECIMAL;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Kind.BYTES;
      case Types.DATE -> Kind.LOCAL_DATE;
      case Types.TIME -> Kind.LOCAL_TIME;
      case Types.TIME_WITH_TIMEZONE -> Kind.OFFSET_TIME;
      case Types.TIMESTAMP -> Kind.LOCAL_DATE_TIME;
      case Types.TIMESTAMP_WITH_TIMEZONE -> Kind.INSTANT;
      default -> Kind.STRING;
    };
  }

  /** The type of what {@link #read} gives for a column. */
  RecordType<?> typeRead(SqlColumn column) {
    return column.type();
  }

  /** The value in the current row at a position, counting from 1. */
  @Nullable Object read(ResultSet row, int i, SqlColumn column) throws SQLException {
    if (column.isArray()) {
      Array array = row.getArray(i);
      if (array == null) {
        return null;
      }
      List<@Nullable Object> elements = new ArrayList<>();
      try (ResultSet each = array.getResultSet()) {
        if (each.getMetaData().getColumnType(2) == Types.ARRAY) {
          throw new TypeException("the array has several dimensions. Select it as text");
        }
        while (each.next()) {
          elements.add(read(each, 2, column.element()));
        }
      }
      return elements;
    }
    return switch (column.kind()) {
      case STRING -> row.getString(i);
      case BYTES -> row.getBytes(i);
      case INT -> unlessNull(row.getInt(i), row);
      case LONG -> unlessNull(row.getLong(i), row);
      case DOUBLE -> unlessNull(row.getDouble(i), row);
      case INSTANT -> {
        OffsetDateTime moment = row.getObject(i, OffsetDateTime.class);
        yield moment == null ? null : moment.toInstant();
      }
      case LOCAL_DATE -> row.getObject(i, LocalDate.class);
      case LOCAL_TIME, LOCAL_DATE_TIME, OFFSET_TIME, UUID ->
          row.getObject(i, column.type().javaClass());
      default -> {
        Object value = row.getObject(i);
        yield value == null ? null : Scalars.cast(value, column.type());
      }
    };
  }

  private static @Nullable Object unlessNull(Object value, ResultSet row) throws SQLException {
    return row.wasNull() ? null : value;
  }

  /** Readies a statement whose result may be large. */
  void prepareCursor(PreparedStatement statement) throws SQLException {}

  /** Converts a field's values to those that {@link #bind} takes for a column. */
  UnaryOperator<Object> toColumn(Conversions conversions, RecordType<?> field, SqlColumn column) {
    return conversions.toColumn(field, column);
  }

  /** Gives a statement a value, counting from 1. */
  void bind(PreparedStatement statement, int i, @Nullable Object value) throws SQLException {
    if (value instanceof Instant instant) {
      statement.setObject(i, instant.atOffset(ZoneOffset.UTC));
    } else if (value instanceof ZonedDateTime zoned) {
      statement.setObject(i, zoned.toOffsetDateTime());
    } else if (value instanceof BigInteger number) {
      statement.setBigDecimal(i, new BigDecimal(number));
    } else if (value instanceof Enum<?> constant) {
      statement.setString(i, constant.name());
    } else if (value instanceof Character letter) {
      statement.setString(i, letter.toString());
    } else {
      statement.setObject(i, value);
    }
  }

  /** Whether the database compares a column's values as Tap compares a field's of this kind. */
  boolean comparesAlike(SqlColumn column, Kind field) {
    Kind kind = column.kind();
    return !column.isArray()
        && switch (field) {
          case BYTE, SHORT, INT, LONG, BIG_INTEGER, DECIMAL ->
              kind.isWholeNumber() || kind == Kind.DECIMAL;
          case LOCAL_DATE, LOCAL_DATE_TIME, INSTANT -> kind == field;
          case STRING -> column.sqlType() == Types.VARCHAR;
          default -> false;
        };
  }

  /** Whether a query keeps its order and meaning when it is put inside another. */
  boolean nestsQueries() {
    return false;
  }

  /** The canonical names of the tables that a query reads, through views too, as far as known. */
  Set<TableName> tablesRead(JdbcSession session, Sql query) throws SQLException {
    return Set.of();
  }

  /**
   * Pins what the session sees until it ends, and returns the name by which others can see the
   * same, or empty if they cannot.
   */
  Optional<String> exportSnapshot(JdbcSession session, @Nullable TableName table)
      throws SQLException {
    return Optional.empty();
  }

  /** Lets a new session see what {@link #exportSnapshot} pinned. */
  void importSnapshot(JdbcSession session, String snapshot) throws SQLException {}

  /** Cuts a table into at most {@code most} slices, or returns none if it must be read whole. */
  List<Slice> slices(JdbcSession session, TableName table, long sliceBytes, int most)
      throws SQLException {
    return List.of();
  }

  /** Keeps the session's write from overlapping with another run's. */
  void awaitTurn(JdbcSession session, TableName table) throws SQLException {}

  /** Adds rows to their table. */
  void insert(JdbcSession session, SinkRecords<?> rows) throws SQLException, IOException {
    new BatchWriter(session, rows).insert();
  }

  /** Updates or inserts rows, and returns the key of one that then fails a condition, if any. */
  Optional<String> upsert(JdbcSession session, SinkRecords<?> rows, Sql condition)
      throws SQLException, IOException {
    return new BatchWriter(session, rows).upsert(condition);
  }

  /** A text that changes when a table's rows that meet a condition do. */
  String state(JdbcSession session, TableName table, Sql condition) throws SQLException {
    CRC32C checksum = new CRC32C();
    long count = 0;
    long sum = 0;
    try (PreparedStatement query =
        session.prepare(Sql.of("SELECT * FROM " + session.quote(table)).where(condition))) {
      query.setFetchSize(100);
      ResultSet rows = query.executeQuery();
      List<SqlColumn> columns = columns(rows.getMetaData());
      for (; rows.next(); count++) {
        checksum.reset();
        for (int i = 0; i < columns.size(); i++) {
          byte[] bytes =
              columns.get(i).kind() == Kind.BYTES
                  ? rows.getBytes(i + 1)
                  : bytes(rows.getString(i + 1));
          checksum.update(bytes == null ? new byte[0] : bytes);
          checksum.update(bytes == null ? 0 : 1);
        }
        // Squaring keeps an exchange of values between two rows from cancelling out.
        sum += checksum.getValue() * checksum.getValue();
      }
    }
    return count + " " + sum;
  }

  private static byte @Nullable [] bytes(@Nullable String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }

  List<SqlColumn> columns(ResultSetMetaData result) throws SQLException {
    List<SqlColumn> columns = new ArrayList<>();
    for (int i = 1; i <= result.getColumnCount(); i++) {
      columns.add(column(result, i));
    }
    return List.copyOf(columns);
  }

  /** A column type for a field, to suggest in a CREATE statement. */
  String columnType(RecordType<?> field) {
    return switch (field.kind()) {
      case BOOLEAN -> "boolean";
      case BYTE, SHORT -> "smallint";
      case INT -> "integer";
      case LONG -> "bigint";
      case BIG_INTEGER -> "numeric(38)";
      case DECIMAL -> "numeric(38, 9)";
      case FLOAT -> "real";
      case DOUBLE -> "double precision";
      case BYTES -> "blob";
      case LOCAL_DATE -> "date";
      case LOCAL_TIME -> "time(6)";
      case LOCAL_DATE_TIME -> "timestamp(6)";
      case INSTANT, OFFSET_DATE_TIME -> "timestamp(6) with time zone";
      default -> "varchar(255)";
    };
  }
}
