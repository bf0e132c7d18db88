package tap.jdbc;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.apache.avro.generic.GenericRecord;
import tap.format.Pushdown;
import tap.format.Sink;
import tap.format.Source;
import tap.format.SourceSnapshot;
import tap.format.Split;
import tap.type.RecordType;
import tap.type.TypeException;

/** A table or a query as a source. */
record JdbcSource<T>(RowScope scope) implements Source<T> {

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
    return sink instanceof JdbcSink<?> table && scope.dependsOn(table.scope());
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
