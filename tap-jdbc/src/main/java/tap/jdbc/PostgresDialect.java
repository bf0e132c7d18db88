package tap.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** PostgreSQL, which is read in ranges of pages from one snapshot, and written by COPY. */
final class PostgresDialect extends Dialect {
  private static final int FIRST_VERSION_WITH_PAGE_RANGES = 14;
  private static final String LOCK_TIMED_OUT = "55P03";

  /** The driver gives a negative scale as an unsigned number of 11 bits. */
  private static final int SCALE_RANGE = 1 << 11;

  /** The bytes of a table and its partitions, and the pages of the largest of them. */
  private static final String SIZE =
      """
      SELECT sum(pg_relation_size(part)), max(pg_relation_size(part)) / current_setting('block_size')::int
      FROM pg_class c, LATERAL (SELECT relid FROM pg_partition_tree(c.oid) UNION SELECT c.oid) t (part)
      WHERE c.oid = ?::regclass AND relkind IN ('r', 'p', 'm') AND has_table_privilege(c.oid, 'SELECT')
      HAVING count(*) > 0
      """;

  @Override
  String configure(JdbcUrl url, Properties properties, boolean writes) {
    properties.setProperty("ApplicationName", "Tap");
    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("binaryTransferDisable", "POINT,BOX"); // They are read as text.
    return url.moveOptionsTo(properties);
  }

  /** The driver would otherwise take the zone from the machine. */
  @Override
  void begin(Connection connection, Jdbc database, boolean writes) throws SQLException {
    super.begin(connection, database, writes);
    ZoneId zone = database.zone == null ? ZoneOffset.UTC : database.zone.normalized();
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          (writes
                  ? "SET TRANSACTION ISOLATION LEVEL READ COMMITTED"
                  : "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
              + "; SET LOCAL TIME ZONE "
              + (zone instanceof ZoneOffset offset
                  ? Double.toString(offset.getTotalSeconds() / 3600.0)
                  : "'" + zone.getId() + "'")
              + "; SET LOCAL intervalstyle = iso_8601"
              + "; SET LOCAL synchronize_seqscans = off"
              + "; SET LOCAL idle_in_transaction_session_timeout = 0");
    }
  }

  /** The driver calls an enum text, but the server refuses to compare it with any other text. */
  @Override
  boolean comparesAlike(SqlColumn column, Kind field) {
    return super.comparesAlike(column, field)
        && (field != Kind.STRING || column.typeName().matches("text|varchar"));
  }

  @Override
  String advice(SQLException failure) {
    return LOCK_TIMED_OUT.equals(failure.getSQLState())
        ? ". Another session holds the table, or waits to alter or truncate it. Run again after that"
        : "";
  }

  @Override
  Optional<TableName> find(JdbcSession session, TableName name) throws SQLException {
    Sql query =
        Sql.of(
            "SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace"
                + " WHERE c.oid = to_regclass(?)",
            session.quote(name));
    return session.rows(query).stream()
        .findFirst()
        .map(row -> new TableName(requireNonNull(row.get(0)), requireNonNull(row.get(1))));
  }

  @Override
  SqlColumn column(ResultSetMetaData result, int i) throws SQLException {
    boolean array = result.getColumnType(i) == Types.ARRAY;
    String typeName = result.getColumnTypeName(i);
    String scalar = array ? typeName.substring(1) : typeName;
    int sqlType =
        switch (scalar) {
          case "bool" -> Types.BOOLEAN;
          case "int2" -> Types.SMALLINT;
          case "int4" -> Types.INTEGER;
          case "int8" -> Types.BIGINT;
          case "float4" -> Types.REAL;
          case "float8" -> Types.DOUBLE;
          case "numeric" -> Types.NUMERIC;
          case "bytea" -> Types.BINARY;
          case "date" -> Types.DATE;
          case "time" -> Types.TIME;
          case "timetz" -> Types.TIME_WITH_TIMEZONE;
          case "timestamp" -> Types.TIMESTAMP;
          case "timestamptz" -> Types.TIMESTAMP_WITH_TIMEZONE;
          case "text", "varchar" -> Types.VARCHAR;
          case "bpchar" -> Types.CHAR;
          case "smallserial", "serial", "bigserial", "oid" ->
              array ? Types.BIGINT : result.getColumnType(i);
          default -> Types.OTHER;
        };
    int scale = result.getScale(i);
    return new SqlColumn(
        result.getColumnLabel(i),
        array ? scalar + "[]" : scalar,
        sqlType,
        kind(sqlType, scalar, 0),
        array,
        result.getPrecision(i),
        scale > SCALE_RANGE / 2 ? (scale & (SCALE_RANGE - 1)) - SCALE_RANGE : scale);
  }

  @Override
  UnaryOperator<Object> toColumn(Conversions conversions, RecordType<?> field, SqlColumn column) {
    UnaryOperator<Object> conversion = conversions.toColumn(field, column);
    if (column.kind() != Kind.STRING) {
      return conversion;
    }
    return value -> {
      Object converted = conversion.apply(value);
      if (converted.toString().indexOf(0) >= 0) {
        throw new TypeException("PostgreSQL's text cannot hold the character U+0000");
      }
      return converted;
    };
  }

  /**
   * What has no JDBC type is sent without one, so that the server reads it as it does a literal.
   */
  @Override
  void bind(PreparedStatement statement, int i, @Nullable Object value) throws SQLException {
    if (value == null) {
      statement.setNull(i, Types.OTHER);
    } else if (value instanceof CharSequence
        || value instanceof Enum<?>
        || value instanceof Collection<?>
        || value instanceof TemporalAmount) {
      statement.setObject(i, PostgresCopy.literal(value), Types.OTHER);
    } else {
      super.bind(statement, i, value);
    }
  }

  /** Binary values spare both sides their text. A pooler's users turn named statements off. */
  @Override
  void prepareCursor(PreparedStatement statement) throws SQLException {
    PGStatement own = statement.unwrap(PGStatement.class);
    if (own.getPrepareThreshold() != 0) {
      own.setPrepareThreshold(-1);
    }
  }

  @Override
  boolean nestsQueries() {
    return true;
  }

  /** Planning a query locks all that it reads. A partition is also written through its parent. */
  @Override
  Set<TableName> tablesRead(JdbcSession session, Sql query) throws SQLException {
    session.execute(Sql.of("EXPLAIN ").plus(query));
    String locked =
        """
        SELECT nspname, relname, CASE WHEN pg_table_is_visible(c.oid) THEN '' ELSE nspname END
        FROM pg_locks l, LATERAL (SELECT relid FROM pg_partition_ancestors(relation) UNION SELECT relation) t (part)
        JOIN pg_class c ON c.oid = part JOIN pg_namespace n ON n.oid = relnamespace
        WHERE pid = pg_backend_pid() AND locktype = 'relation'
        """;
    Set<TableName> tables = new HashSet<>();
    for (List<@Nullable String> row : session.rows(Sql.of(locked))) {
      for (int schema : List.of(0, 2)) {
        tables.add(
            new TableName(requireNonNull(row.get(schema)), requireNonNull(row.get(1))).canonical());
      }
    }
    return tables;
  }

  /**
   * A TRUNCATE would make the snapshot see no rows, so the table is locked against it. A query
   * takes the same locks when it is described.
   */
  @Override
  Optional<String> exportSnapshot(JdbcSession session, @Nullable TableName table)
      throws SQLException {
    if (table != null) {
      String name = session.quote(table);
      String lockable =
          "SELECT 1 FROM pg_class WHERE oid = ?::regclass AND relkind IN ('r', 'p', 'v')"
              + " AND has_table_privilege(oid, 'SELECT')";
      if (session.value(Sql.of(lockable, name)).isPresent()) {
        // Start again, since a snapshot from before the lock could be from before a TRUNCATE.
        session.connection.rollback();
        begin(session.connection, session.database, false);
        session.execute(Sql.of("LOCK TABLE " + name + " IN ACCESS SHARE MODE"));
      }
    }
    return session.value(Sql.of("SELECT pg_export_snapshot()"));
  }

  /**
   * A session that waits for the exporter's lock makes later ones queue behind it. The server does
   * not know that the exporter waits for those in turn, so they must give up by themselves.
   */
  @Override
  void importSnapshot(JdbcSession session, String snapshot) throws SQLException {
    session.execute(Sql.of("SET TRANSACTION SNAPSHOT '" + snapshot.replace("'", "''") + "'"));
    session.execute(Sql.of("SET LOCAL lock_timeout = '10s'"));
  }

  /** The count comes from the table's size on disk, which statistics do not move. */
  @Override
  List<Slice> slices(JdbcSession session, TableName table, long sliceBytes, int most)
      throws SQLException {
    List<Slice> slices = new ArrayList<>();
    if (session.connection.getMetaData().getDatabaseMajorVersion()
        < FIRST_VERSION_WITH_PAGE_RANGES) {
      return slices;
    }
    for (List<@Nullable String> size : session.rows(Sql.of(SIZE, session.quote(table)))) {
      long bytes = Long.parseLong(requireNonNull(size.get(0)));
      long pages = Long.parseLong(requireNonNull(size.get(1)));
      int count = 1;
      while (count * 2L <= Math.min(most, pages) && bytes / count > sliceBytes) {
        count *= 2;
      }
      for (int i = 0; i < count; i++) {
        Sql from = i == 0 ? Sql.NONE : Sql.of("ctid >= '(" + pages * i / count + ",0)'");
        Sql to = i == count - 1 ? Sql.NONE : Sql.of("ctid < '(" + pages * (i + 1) / count + ",0)'");
        slices.add(new Slice(from.and(to), bytes / count));
      }
    }
    return slices;
  }

  /** Two runs that both delete and then both insert would double the rows. Others do not wait. */
  @Override
  void awaitTurn(JdbcSession session, TableName table) throws SQLException {
    session.execute(
        Sql.of(
            "SELECT pg_advisory_xact_lock(hashtext('tap'), ?::regclass::oid::int)",
            session.quote(table)));
  }

  @Override
  void insert(JdbcSession session, SinkRecords<?> rows) throws SQLException, IOException {
    PostgresCopy.into(session.quote(rows.table()), session, rows);
  }

  /**
   * ON CONFLICT is not used, since it demands a value for every column that may not be null, even
   * of a row that exists. A row that already has its values is left alone.
   */
  @Override
  Optional<String> upsert(JdbcSession session, SinkRecords<?> rows, Sql condition)
      throws SQLException, IOException {
    String table = session.quote(rows.table());
    String all = session.quote(rows.columns());
    String key = session.quote(rows.key());
    session.execute(
        Sql.of(
            "CREATE TEMP TABLE tap_rows ON COMMIT DROP AS SELECT %s FROM %s WITH NO DATA"
                .formatted(all, table)));
    PostgresCopy.into("pg_temp.tap_rows", session, rows);
    session.execute(Sql.of("ANALYZE pg_temp.tap_rows (" + key + ")"));
    String sameKey =
        "(%s) = (%s)".formatted(of("t", session, rows.key()), of("r", session, rows.key()));
    if (!rows.others().isEmpty()) {
      String wanted = of("r", session, rows.others());
      session.execute(
          Sql.of(
              "UPDATE %s t SET (%s) = ROW(%s) FROM pg_temp.tap_rows r WHERE %s AND ROW(%s)::text <> ROW(%s)::text"
                  .formatted(
                      table,
                      session.quote(rows.others()),
                      wanted,
                      sameKey,
                      of("t", session, rows.others()),
                      wanted)));
    }
    session.execute(
        Sql.of(
            ("INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT DISTINCT ON (%s) %s"
                    + " FROM pg_temp.tap_rows r WHERE NOT EXISTS (SELECT FROM %s t WHERE %s)")
                .formatted(table, all, key, all, table, sameKey)));
    if (condition.isEmpty()) {
      return Optional.empty();
    }
    Sql outside =
        Sql.of(
                "SELECT %s FROM %s WHERE (%s) IN (SELECT %s FROM pg_temp.tap_rows) AND "
                    .formatted(key, table, key, key))
            .plus(condition.inParentheses())
            .plus(" IS NOT TRUE LIMIT 1");
    return session.rows(outside).stream().findFirst().map(rows::showKey);
  }

  private static String of(String alias, JdbcSession session, List<SqlColumn> columns) {
    return String.join(
        ", ", columns.stream().map(c -> alias + "." + session.quote(c.name())).toList());
  }

  /** Each write gives a row the id of its transaction, which is far cheaper to sum than a hash. */
  @Override
  String state(JdbcSession session, TableName table, Sql condition) throws SQLException {
    String name = session.quote(table);
    Sql stored =
        Sql.of("SELECT 1 FROM pg_class WHERE oid = ?::regclass AND relkind IN ('r', 'p')", name);
    if (session.value(stored).isEmpty()) {
      return super.state(session, table, condition);
    }
    return session
        .rows(Sql.of("SELECT count(*), sum(xmin::text::bigint) FROM " + name).where(condition))
        .toString();
  }

  @Override
  String columnType(RecordType<?> field) {
    return switch (field.kind()) {
      case BIG_INTEGER, DECIMAL -> "numeric";
      case BYTES -> "bytea";
      case UUID -> "uuid";
      case LOCAL_TIME -> "time";
      case LOCAL_DATE_TIME -> "timestamp";
      case INSTANT, OFFSET_DATE_TIME -> "timestamptz";
      case DURATION, PERIOD -> "interval";
      case LIST, SET, ARRAY -> columnType(field.element()) + "[]";
      default -> super.columnType(field).replace("varchar(255)", "text");
    };
  }
}
