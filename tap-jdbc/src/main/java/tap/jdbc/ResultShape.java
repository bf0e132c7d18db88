package tap.jdbc;

import java.io.IOException;
import java.io.Serializable;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table or a query's result, as the database describes it now.
 *
 * @param table as the database spells it; null for a query
 */
record ResultShape(@Nullable TableName table, List<SqlColumn> columns) implements Serializable {

  /** Describes rows that are to be read. */
  static ResultShape of(JdbcSession session, RowScope scope) throws SQLException, IOException {
    if (scope.table() == null) {
      return new ResultShape(null, columns(session, scope.sql()));
    }
    return of(session, require(session, scope.table()), scope.sql());
  }

  /** Describes a table, and has the database check a condition on it. */
  static ResultShape of(JdbcSession session, TableName table, Sql condition) throws SQLException {
    Sql all = Sql.of("SELECT * FROM " + session.quote(table));
    return new ResultShape(table, columns(session, all.where(condition.and(Sql.of("1 = 0")))));
  }

  static Optional<TableName> find(JdbcSession session, TableName name) throws SQLException {
    for (TableName spelling : name.spellings()) {
      Optional<TableName> found = session.dialect.find(session, spelling);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  static TableName require(JdbcSession session, TableName name) throws SQLException, IOException {
    return find(session, name)
        .orElseThrow(
            () ->
                new IOException(
                    session.database + " has no table " + name + ". Check its name and schema"));
  }

  /** Most drivers describe a statement without running it. */
  private static List<SqlColumn> columns(JdbcSession session, Sql query) throws SQLException {
    try (PreparedStatement statement = session.prepare(query)) {
      ResultSetMetaData result = statement.getMetaData();
      if (result == null) {
        statement.setMaxRows(1);
        result = statement.executeQuery().getMetaData();
      }
      return session.dialect.columns(result);
    }
  }
}
