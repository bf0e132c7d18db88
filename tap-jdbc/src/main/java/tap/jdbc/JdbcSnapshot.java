package tap.jdbc;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tap.format.SourceSnapshot;
import tap.format.Split;
import tap.type.RecordType;

/**
 * The rows of a table or query for one run. Where the database can share a snapshot, a transaction
 * stays open to keep it. Elsewhere none does, since it could block the run's own writes.
 */
final class JdbcSnapshot<T> implements SourceSnapshot<T> {
  private static final int MAX_SLICES = 1024;

  /** Each slice may go through all the index entries that a condition selects. */
  private static final int MAX_SLICES_WITH_CONDITION = 16;

  private final RowScope scope;
  private final JdbcSession session;
  private final @Nullable String exported;
  private final ResultShape shape;
  private final Optional<String> version;

  private JdbcSnapshot(RowScope scope, JdbcSession session) throws SQLException, IOException {
    this.scope = scope;
    this.session = session;
    TableName table = scope.table() == null ? null : ResultShape.require(session, scope.table());
    exported = session.dialect.exportSnapshot(session, table).orElse(null);
    shape = ResultShape.of(session, scope);
    if (scope.versionQuery().isEmpty()) {
      version = Optional.ofNullable(scope.version());
    } else {
      StringBuilder cells = new StringBuilder();
      for (List<@Nullable String> row : session.rows(scope.versionQuery())) {
        row.forEach(cell -> cells.append(cell == null ? "-" : cell.length() + ":" + cell));
      }
      version = Optional.of(cells.toString());
    }
  }

  static <T> JdbcSnapshot<T> open(RowScope scope) throws IOException {
    JdbcSession session = JdbcSession.open(scope.database(), false);
    JdbcSnapshot<T> snapshot = null;
    try {
      snapshot = session.run("read " + scope, opened -> new JdbcSnapshot<>(scope, opened));
      return snapshot;
    } finally {
      if (snapshot == null || snapshot.exported == null) {
        session.close();
      }
    }
  }

  @Override
  public Optional<String> version() {
    return version;
  }

  @Override
  public synchronized List<Split<T>> splits(RecordType<T> type, long splitBytes)
      throws IOException {
    TableName table = shape.table();
    boolean whole = scope.sql().isEmpty();
    List<Split<T>> splits = new ArrayList<>();
    if (exported != null && table != null) {
      int most = whole ? MAX_SLICES : MAX_SLICES_WITH_CONDITION;
      for (Dialect.Slice slice :
          session.run(
              "read " + scope, open -> open.dialect.slices(open, table, splitBytes, most))) {
        long bytes = whole ? slice.bytes() : Math.min(slice.bytes(), splitBytes);
        splits.add(new JdbcSplit<>(scope, shape, type, exported, slice.condition(), bytes));
      }
    }
    if (splits.isEmpty()) {
      splits.add(new JdbcSplit<>(scope, shape, type, exported, Sql.NONE, splitBytes));
    }
    return splits;
  }

  @Override
  public void close() {
    session.close();
  }
}
