package tap.jdbc;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import tap.Phase;
import tap.Pipe;
import tap.servers.Postgres;

/** A database as Tap reaches it, and as plain JDBC does, to set it up and to check it. */
record TestDatabase(String url, String user, String password) {
  static TestDatabase postgres() {
    return new TestDatabase(Postgres.url(Postgres.get().port()), Postgres.USER, Postgres.PASSWORD);
  }

  static TestDatabase sqlite(Path folder) {
    return new TestDatabase("jdbc:sqlite:" + folder.resolve("test.db"), "", "");
  }

  /** H2 stands for the databases that have no dialect of their own. */
  static TestDatabase h2(Path folder) {
    return new TestDatabase("jdbc:h2:mem:" + folder.getFileName() + ";DB_CLOSE_DELAY=-1", "sa", "");
  }

  Jdbc jdbc() {
    return user.isEmpty() ? Jdbc.at(url) : Jdbc.at(url).login(user, password);
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(url, user, password);
  }

  /** Makes a table anew, with the rows of a VALUES list if one is given. */
  JdbcTable create(String name, String columns, String... rows) {
    run("drop table if exists " + name, "create table " + name + " (" + columns + ")");
    if (rows.length > 0) {
      run("insert into " + name + " values (" + String.join("), (", rows) + ")");
    }
    return jdbc().table(name);
  }

  void run(String... statements) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  /** Each row of a result, with spaces between its values. */
  List<String> select(String query) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner(" ");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row.toString());
      }
      return rows;
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  /** A table's pipe, to which the phase "write" writes these records. */
  static <T> Pipe<T> writing(JdbcTable table, Class<T> type, List<T> records) {
    Pipe<T> sink = table.pipe(type);
    new Phase().named("write").reads(Pipe.from(type, records)).writes(sink);
    return sink;
  }
}
