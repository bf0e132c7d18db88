package tap.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import tap.Pipe;
import tap.format.Source;
import tap.type.RecordType;

/**
 * A query whose result is read in one piece, in its own order. Its columns are bound to fields as a
 * {@linkplain JdbcTable table}'s are. Immutable: each option gives a changed copy.
 */
public final class JdbcQuery implements Serializable {
  private static final long serialVersionUID = 1;

  private final RowScope scope;

  JdbcQuery(RowScope scope) {
    this.scope = scope;
  }

  /** As {@link JdbcTable#version}. */
  public JdbcQuery version(String version) {
    return new JdbcQuery(scope.version(requireNonNull(version), Sql.NONE));
  }

  /** As {@link JdbcTable#versionQuery}. */
  public JdbcQuery versionQuery(String sql, @Nullable Object... values) {
    return new JdbcQuery(scope.version(null, Sql.ofUser(sql, values)));
  }

  /** As {@link JdbcTable#after}. The tables that the query reads are waited for anyway. */
  public JdbcQuery after(JdbcTable written) {
    return new JdbcQuery(scope.after(written.scope()));
  }

  /** The result as a pipe. For {@code GenericRecord} this connects now, to learn the columns. */
  public <T> Pipe<T> pipe(Class<T> type) {
    return pipe(JdbcSource.typeFor(scope, type));
  }

  /** The result as a pipe of any record type, such as that of an Avro schema. */
  public <T> Pipe<T> pipe(RecordType<T> type) {
    return Pipe.of(type).source(source());
  }

  /** The result as a source, for a pipe that you make yourself. */
  public <T> Source<T> source() {
    return new JdbcSource<>(scope);
  }

  /** The name in messages, which has the start of the query. */
  @Override
  public String toString() {
    return scope.toString();
  }
}
