package tap.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import tap.format.Secret;

/**
 * How to reach a SQL database, whose JDBC driver is on the class path. Immutable: each option gives
 * a changed copy. Nothing connects until a {@linkplain #table table} or {@linkplain #query query}
 * is used, and no connection outlives a run.
 */
public final class Jdbc implements Serializable {
  private static final long serialVersionUID = 1;

  final JdbcUrl url;
  final @Nullable String user;
  final @Nullable Secret password;
  final @Nullable ZoneId zone;

  private Jdbc(
      JdbcUrl url, @Nullable String user, @Nullable Secret password, @Nullable ZoneId zone) {
    this.url = url;
    this.user = user;
    this.password = password;
    this.zone = zone;
  }

  /**
   * The database at a URL such as {@code jdbc:postgresql://db/shop}. The URL may hold a password,
   * so it is kept as a {@link Secret}, and shown without its login and options.
   */
  public static Jdbc at(String url) {
    requireNonNull(url, "the JDBC URL is null. If it comes from a variable, is that set?");
    return new Jdbc(JdbcUrl.parse(url.strip()), null, null, null);
  }

  /** Logs in as a user. The password is kept as a {@link Secret}. */
  public Jdbc login(String user, String password) {
    requireNonNull(user, "the user is null. If it comes from a variable, is that set?");
    requireNonNull(password, "the password is null. If it comes from a variable, is that set?");
    return new Jdbc(url, user, Secret.of("password of " + user + " at " + this, password), zone);
  }

  /**
   * Names the zone of the timestamps that the database stores without one, so that a field such as
   * an {@code Instant} can go with them. On PostgreSQL it is also the zone in which conditions and
   * queries are evaluated, which is otherwise UTC.
   */
  public Jdbc zone(ZoneId zone) {
    return new Jdbc(url, user, password, requireNonNull(zone));
  }

  /**
   * A table or view, which must exist by the time of the run.
   *
   * @param name {@code table} or {@code schema.table}, without quotes
   */
  public JdbcTable table(String name) {
    int dot = name.indexOf('.');
    return dot < 0 ? table("", name) : table(name.substring(0, dot), name.substring(dot + 1));
  }

  /** The same for names that may hold a dot. An empty schema is the connection's own. */
  public JdbcTable table(String schema, String name) {
    if (name.isBlank()) {
      throw new IllegalArgumentException("the table's name is empty");
    }
    return new JdbcTable(RowScope.of(this, new TableName(schema, name), Sql.NONE), null);
  }

  /**
   * The result of a query.
   *
   * @param values one for each {@code ?}
   */
  public JdbcQuery query(String sql, @Nullable Object... values) {
    return new JdbcQuery(RowScope.of(this, null, Sql.ofUser(sql, values)));
  }

  /** The URL without its login and options. */
  @Override
  public String toString() {
    return url.name();
  }
}
