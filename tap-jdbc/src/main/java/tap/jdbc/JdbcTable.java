package tap.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import tap.Pipe;
import tap.format.Sink;
import tap.format.Source;
import tap.type.RecordType;

/**
 * A table, and how to read and write it. Immutable: each option gives a changed copy.
 *
 * <p>Columns are bound to a record's fields as a file's are: by name, then by alias, then ignoring
 * letter case and underscores. Other columns are neither read nor written.
 *
 * <p>To be written, a table must be {@link #replacing} or {@link #upserting}. Either is one
 * transaction.
 */
public final class JdbcTable implements Serializable {
  private static final long serialVersionUID = 1;

  private final RowScope scope;
  private final JdbcSink.@Nullable Mode mode;

  JdbcTable(RowScope scope, JdbcSink.@Nullable Mode mode) {
    this.scope = scope;
    this.mode = mode;
  }

  /**
   * Limits the table to the rows that meet a SQL condition, such as {@code "day = ?"}. Only those
   * are read or replaced, and writing any other row is an error. Repeated conditions must all hold.
   *
   * @param values one for each {@code ?}
   */
  public JdbcTable where(String condition, @Nullable Object... values) {
    return new JdbcTable(scope.where(Sql.ofUser(condition, values)), mode);
  }

  /** Writes in place of the rows that {@link #where} selects, or without one, of all rows. */
  public JdbcTable replacing() {
    return with(JdbcSink.Mode.REPLACING);
  }

  /** Writes by updating the row with each record's primary key, or else inserting it. */
  public JdbcTable upserting() {
    return with(JdbcSink.Mode.UPSERTING);
  }

  /**
   * Promises that the rows stay the same until this text changes. Without a version, the table is
   * read on every run.
   */
  public JdbcTable version(String version) {
    return new JdbcTable(scope.version(requireNonNull(version), Sql.NONE), mode);
  }

  /**
   * Promises that the rows stay the same until the result of this query changes, such as {@code
   * select max(updated_at), count(*) from orders}.
   */
  public JdbcTable versionQuery(String sql, @Nullable Object... values) {
    return new JdbcTable(scope.version(null, Sql.ofUser(sql, values)), mode);
  }

  /**
   * Reads this only after the pipeline has written another table, where Tap cannot tell that the
   * one changes the other, as through a trigger.
   */
  public JdbcTable after(JdbcTable written) {
    return new JdbcTable(scope.after(written.scope), mode);
  }

  /**
   * The table as a pipe, to read or to write. For {@code GenericRecord} this connects now, and the
   * schema has every column.
   */
  public <T> Pipe<T> pipe(Class<T> type) {
    return pipe(JdbcSource.typeFor(scope, type));
  }

  /** The table as a pipe of any record type, such as that of an Avro schema. */
  public <T> Pipe<T> pipe(RecordType<T> type) {
    return Pipe.of(type).source(source()).sink(sink());
  }

  /** The table as a source, for a pipe that you make yourself. */
  public <T> Source<T> source() {
    return new JdbcSource<>(scope);
  }

  /** The table as a sink, for a pipe that you make yourself. */
  public <T> Sink<T> sink() {
    return new JdbcSink<>(scope, mode);
  }

  RowScope scope() {
    return scope;
  }

  private JdbcTable with(JdbcSink.Mode chosen) {
    if (mode != null && mode != chosen) {
      throw new IllegalArgumentException(this + " cannot be both replacing() and upserting()");
    }
    return new JdbcTable(scope, chosen);
  }

  /** The name in messages, such as {@code table orders at jdbc:postgresql://db/shop}. */
  @Override
  public String toString() {
    return scope.toString();
  }
}
