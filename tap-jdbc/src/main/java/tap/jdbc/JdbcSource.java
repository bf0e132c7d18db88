package tap.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;
import tap.format.Pushdown;
import tap.format.Sink;
import tap.format.Source;
import tap.format.SourceSnapshot;
import tap.format.Split;
import tap.type.RecordType;
import tap.type.TypeException;

/** A table or a query as a source. */
final class JdbcSource<T> implements Source<T> {
  private static final long serialVersionUID = 1;

  private final RowScope scope;

  /** What the database says is read, once it has been asked. */
  private transient volatile @Nullable Set<TableName> tablesRead;

  JdbcSource(RowScope scope) {
    this.scope = scope;
  }

  /** The type of a class; for {@code GenericRecord}, one with a field for each column. */
  @SuppressWarnings("unchecked") // T is GenericRecord.
  static <T> RecordType<T> typeFor(RowScope scope, Class<T> type) {
    if (type != GenericRecord.class) {
      return RecordType.of(type);
    }
    List<SqlColumn> columns = shape(scope).columns();
    List<RecordType<?>> types = columns.stream().<RecordType<?>>map(SqlColumn::type).toList();
    return (RecordType<T>)
        RecordType.of(RecordType.tuple(SqlColumn.names(columns), types).schema());
  }

  private static ResultShape shape(RowScope scope) {
    try {
      return JdbcSession.reading(
          scope.database(), "read " + scope, session -> ResultShape.of(session, scope));
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  @Override
  public String describe() {
    return scope.toString();
  }

  @Override
  public boolean readsFrom(Sink<?> sink) {
    if (!(sink instanceof JdbcSink<?> writer)) {
      return false;
    }
    RowScope written = writer.scope();
    TableName table = requireNonNull(written.table());
    if (scope.after().contains(written.target())) {
      return true;
    } else if (!scope.isInDatabaseOf(written)) {
      return false;
    }
    return (scope.table() != null && scope.target().equals(written.target()))
        || scope.mentions(table)
        || tablesRead().contains(table.canonical());
  }

  private Set<TableName> tablesRead() {
    Set<TableName> known = tablesRead;
    if (known == null) {
      try {
        known = JdbcSession.reading(scope.database(), "read " + scope, this::askTablesRead);
      } catch (IOException reportedByTheCheck) {
        return Set.of();
      }
      tablesRead = known;
    }
    return known;
  }

  private Set<TableName> askTablesRead(JdbcSession session) throws SQLException, IOException {
    Sql query = scope.sql();
    if (scope.table() != null) {
      String table = session.quote(ResultShape.require(session, scope.table()));
      query = Sql.of("SELECT 1 FROM " + table).where(scope.sql());
    }
    return session.dialect.tablesRead(session, query);
  }

  @Override
  public void check(RecordType<T> type) {
    try {
      var unused = new RowDecoder<>(scope, shape(scope), type, Pushdown.NONE);
    } catch (TypeException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  @Override
  public Optional<String> version() {
    try (SourceSnapshot<T> now = openSnapshot()) {
      return now.version();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Only a snapshot keeps slices consistent with each other, so this is a single split. */
  @Override
  public List<Split<T>> splits(RecordType<T> type, long splitBytes) {
    return List.of(new JdbcSplit<>(scope, shape(scope), type, null, Sql.NONE, splitBytes));
  }

  @Override
  public SourceSnapshot<T> openSnapshot() throws IOException {
    return JdbcSnapshot.open(scope);
  }
}
