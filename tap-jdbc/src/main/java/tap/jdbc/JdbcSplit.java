package tap.jdbc;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.format.Constraint;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Split;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * The rows that one statement reads, over a connection of its own.
 *
 * @param snapshot the name of the run's snapshot, if the database can share one
 * @param slice a condition that selects this split's share of a table, or none for all of it
 */
record JdbcSplit<T>(
    RowScope scope,
    ResultShape shape,
    RecordType<T> type,
    @Nullable String snapshot,
    Sql slice,
    long bytes)
    implements Split<T> {
  /** Databases limit the values of one statement, some to a thousand. */
  private static final int MAX_OFFERED_VALUES = 100;

  @Override
  public String id() {
    return slice.isEmpty() ? "all rows" : slice.oneLine();
  }

  @Override
  public String path() {
    return scope.toString();
  }

  @Override
  public RecordReader<T> open(ReadContext context) throws IOException {
    RowDecoder<T> decoder = new RowDecoder<>(scope, shape, type, context.pushdown());
    JdbcSession session = JdbcSession.open(scope.database(), false);
    RecordReader<T> reader = null;
    try {
      if (snapshot != null) {
        session.dialect.importSnapshot(session, snapshot);
      }
      boolean narrowed = shape.table() != null || canNest(session);
      Sql query = narrowed ? narrowQuery(session, decoder, context) : scope.sql();
      reader = new CursorReader<>(this, session, query, decoder, narrowed, context);
      return reader;
    } catch (SQLException e) {
      throw session.failure("read " + scope, e);
    } finally {
      if (reader == null) {
        session.close();
      }
    }
  }

  private boolean canNest(JdbcSession session) {
    List<String> names = SqlColumn.names(shape.columns());
    return session.dialect.nestsQueries()
        && Set.copyOf(names).size() == names.size()
        && scope.sql().text().matches("(?is)(select|with)\\b.*");
  }

  /** Selects only the needed columns, and only the rows that the steps might want. */
  private Sql narrowQuery(JdbcSession session, RowDecoder<T> decoder, ReadContext context) {
    Sql condition = slice;
    for (Constraint constraint : context.pushdown().constraints()) {
      condition = condition.and(condition(constraint, session, decoder));
    }
    String columns = decoder.columns().isEmpty() ? "1" : session.quote(decoder.columns());
    Sql select = Sql.of("SELECT " + columns + " FROM ");
    TableName table = shape.table();
    return table == null
        ? select.plus(scope.sql().inParentheses()).plus(" q").where(condition)
        : select.plus(session.quote(table)).where(scope.sql().and(condition));
  }

  /** Returns none where the database might drop a row that Tap would keep. */
  private Sql condition(Constraint constraint, JdbcSession session, RowDecoder<T> decoder) {
    Field field = type.field(constraint.field()).orElse(null);
    SqlColumn column = field == null ? null : decoder.columnOf(field);
    if (field == null
        || column == null
        || constraint.values().size() > MAX_OFFERED_VALUES
        || !session.dialect.comparesAlike(column, field.type().kind())
        || (field.type().kind() == Kind.STRING && constraint.sign() != Constraint.Sign.ONE_OF)) {
      return Sql.NONE;
    }
    try {
      Conversions conversions = new Conversions(scope.database().zone);
      UnaryOperator<Object> conversion =
          session.dialect.toColumn(conversions, field.type(), column);
      Object[] values = constraint.values().stream().map(conversion).toArray();
      String markers = String.join(", ", Collections.nCopies(values.length, "?"));
      String name = session.quote(column.name());
      return Sql.of(
          "%s %s (%s) OR %s IS NULL".formatted(name, constraint.sign().symbol(), markers, name),
          values);
    } catch (TypeException notAValueOfTheColumn) {
      return Sql.NONE;
    }
  }
}
