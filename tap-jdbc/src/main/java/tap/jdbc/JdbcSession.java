package tap.jdbc;

import static java.util.stream.Collectors.joining;

import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** A connection in one transaction, which is rolled back unless it is committed. */
final class JdbcSession implements Closeable {
  interface Work<R> {
    R run(JdbcSession session) throws SQLException, IOException;
  }

  final Jdbc database;
  final Dialect dialect;
  final Connection connection;
  private final String quote;

  private JdbcSession(Jdbc database, Dialect dialect, Connection connection, boolean writes)
      throws SQLException {
    this.database = database;
    this.dialect = dialect;
    this.connection = connection;
    this.quote = connection.getMetaData().getIdentifierQuoteString().strip();
    dialect.begin(connection, database, writes);
  }

  /** Reads in a session of its own. {@code doing} follows "cannot" in an error. */
  static <R> R reading(Jdbc database, String doing, Work<R> work) throws IOException {
    try (JdbcSession session = open(database, false)) {
      return session.run(doing, work);
    }
  }

  static JdbcSession open(Jdbc database, boolean writes) throws IOException {
    Dialect dialect = Dialect.of(database.url);
    Connection connection = null;
    try {
      Properties properties = new Properties();
      String url = dialect.configure(database.url, properties, writes);
      if (database.user != null && database.password != null) {
        properties.setProperty("user", database.user);
        properties.setProperty("password", database.password.reveal());
      }
      connection = driver(url).connect(url, properties);
      return new JdbcSession(database, dialect, connection, writes);
    } catch (SQLException | RuntimeException e) {
      abandon(connection);
      // The cause is left out, since drivers quote the URL.
      String reason = database.url.redact(reason(e));
      throw new IOException("cannot connect to " + database + ": " + reason);
    }
  }

  /** The manager misses the drivers of a class loader that was made after its first use. */
  private static Driver driver(String url) throws SQLException {
    for (Driver driver : DriverManager.drivers().toList()) {
      if (driver.acceptsURL(url)) {
        return driver;
      }
    }
    for (Driver driver : ServiceLoader.load(Driver.class)) {
      if (driver.acceptsURL(url)) {
        return driver;
      }
    }
    throw new SQLException(
        "no JDBC driver takes this URL. Check its spelling, and add the database's driver, such as"
            + " org.postgresql:postgresql, to your dependencies");
  }

  /** Does some of this transaction's work. {@code doing} follows "cannot" in an error. */
  <R> R run(String doing, Work<R> work) throws IOException {
    try {
      return work.run(this);
    } catch (SQLException e) {
      throw failure(doing, e);
    }
  }

  IOException failure(String doing, SQLException cause) {
    return new IOException("cannot " + doing + ": " + reason(cause) + dialect.advice(cause), cause);
  }

  private static String reason(Exception failure) {
    String message = failure.getMessage() == null ? failure.toString() : failure.getMessage();
    return message
        .replaceFirst("^ERROR: ", "")
        .replaceAll("\\n\\s*Position: \\d+", "")
        .replaceAll("\\s*\\n\\s*", " ");
  }

  String quote(String name) {
    return quote + name.replace(quote, quote + quote) + quote;
  }

  String quote(TableName name) {
    return (name.schema().isEmpty() ? "" : quote(name.schema()) + ".") + quote(name.table());
  }

  /** The quoted names, with commas between them. */
  String quote(List<SqlColumn> columns) {
    return columns.stream().map(column -> quote(column.name())).collect(joining(", "));
  }

  /** The statement with its values bound. It is closed with the session at the latest. */
  PreparedStatement prepare(Sql sql) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql.text());
    dialect.checkMarkers(statement, sql);
    for (int i = 0; i < sql.values().size(); i++) {
      dialect.bind(statement, i + 1, sql.values().get(i));
    }
    return statement;
  }

  void execute(Sql sql) throws SQLException {
    try (PreparedStatement statement = prepare(sql)) {
      statement.execute();
    }
  }

  /** A small result, as text. */
  List<List<@Nullable String>> rows(Sql query) throws SQLException {
    try (PreparedStatement statement = prepare(query);
        ResultSet result = statement.executeQuery()) {
      List<List<@Nullable String>> rows = new ArrayList<>();
      while (result.next()) {
        List<@Nullable String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  /** The first value of a small result, unless it has no row or the value is null. */
  Optional<String> value(Sql query) throws SQLException {
    return rows(query).stream().findFirst().map(row -> row.get(0));
  }

  @Override
  public void close() {
    abandon(connection);
  }

  /** Some drivers commit on closing. A failure here changes nothing, and would hide the first. */
  private static void abandon(@Nullable Connection connection) {
    try (connection) {
      if (connection != null) {
        connection.rollback();
      }
    } catch (SQLException alreadyBroken) {
      // The server rolls back when the connection ends.
    }
  }
}
