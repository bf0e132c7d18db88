package tap.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which rows the user means: those of a table that meet a condition, or those of a query.
 *
 * @param table null for a query
 * @param sql the table's condition, which may be empty, or the query
 * @param versionQuery empty if there is none
 * @param after the targets that must be written before these rows are read, beyond those that the
 *     SQL names
 */
record RowScope(
    Jdbc database,
    @Nullable TableName table,
    Sql sql,
    @Nullable String version,
    Sql versionQuery,
    List<String> after)
    implements Serializable {
  private static final int SHOWN_CHARS = 60;

  static RowScope of(Jdbc database, @Nullable TableName table, Sql sql) {
    return new RowScope(database, table, sql, null, Sql.NONE, List.of());
  }

  RowScope where(Sql condition) {
    return new RowScope(database, table, sql.and(condition), version, versionQuery, after);
  }

  RowScope version(@Nullable String text, Sql query) {
    return new RowScope(database, table, sql, text, query, after);
  }

  RowScope after(RowScope written) {
    List<String> more = Stream.concat(after.stream(), Stream.of(written.target())).toList();
    return new RowScope(database, table, sql, version, versionQuery, more);
  }

  /** Names the whole table, alike for every condition, login and spelling. */
  String target() {
    return "table " + requireNonNull(table).canonical() + " at " + database.url.database();
  }

  boolean isInDatabaseOf(RowScope other) {
    return database.url.database().equals(other.database.url.database());
  }

  /** Whether the SQL has a table's name where a FROM clause would, for want of a surer way. */
  boolean mentions(TableName written) {
    TableName name = written.canonical();
    String text = sql.text().toLowerCase(Locale.ROOT).replaceAll("[\"`\\[\\]]", "");
    String schema =
        name.schema().isEmpty()
            ? "(?:(?:public|main|dbo)\\.)?"
            : Pattern.quote(name.schema() + ".");
    String earlierTables = "(?:[\\w.]+(?:\\s+(?:as\\s+)?\\w+)?\\s*,\\s*)*";
    return Pattern.compile(
            "(?U)\\b(?:from|join)[\\s(]+"
                + earlierTables
                + schema
                + Pattern.quote(name.table())
                + "(?![\\w.])")
        .matcher(text)
        .find();
  }

  /** A table's condition is a part of its name, since sinks are told apart by their names. */
  @Override
  public String toString() {
    if (table != null) {
      return "table " + table + (sql.isEmpty() ? "" : " where " + sql) + " at " + database;
    }
    String query = sql.oneLine();
    String shown = query.length() <= SHOWN_CHARS ? query : query.substring(0, SHOWN_CHARS) + "...";
    return "query \"" + shown + "\" at " + database;
  }
}
