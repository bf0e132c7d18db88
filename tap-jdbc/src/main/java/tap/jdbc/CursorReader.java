package tap.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.type.TypeException;

/** Streams a statement's rows, in fetches whose size follows that of the rows. */
final class CursorReader<T> implements RecordReader<T> {
  private static final int FIRST_FETCH_ROWS = 4;
  private static final int MAX_FETCH_ROWS = 8192;
  private static final long FETCH_BYTES = 2 << 20;

  private final JdbcSplit<T> split;
  private final JdbcSession session;
  private final RowDecoder<T> decoder;
  private final ReadContext context;
  private final ResultSet cursor;
  private final List<SqlColumn> columns;
  private final int[] positions;
  private final @Nullable Object[] row;
  private @Nullable T record;
  private long number;
  private int fetchRows = FIRST_FETCH_ROWS;
  private int fetchedRows;
  private long fetchedBytes;

  /** Unless the query is {@code narrowed} to the decoder's columns, it has all of them. */
  CursorReader(
      JdbcSplit<T> split,
      JdbcSession session,
      Sql query,
      RowDecoder<T> decoder,
      boolean narrowed,
      ReadContext context)
      throws SQLException {
    this.split = split;
    this.session = session;
    this.decoder = decoder;
    this.context = context;
    columns = decoder.columns();
    row = new Object[columns.size()];
    positions = new int[columns.size()];
    Arrays.setAll(positions, i -> 1 + (narrowed ? i : decoder.position(i)));
    PreparedStatement statement = session.prepare(query);
    session.dialect.prepareCursor(statement);
    statement.setFetchSize(fetchRows);
    cursor = statement.executeQuery();
  }

  @Override
  public boolean next() throws IOException {
    try {
      while (cursor.next()) {
        number++;
        try {
          readRow();
          record = decoder.decode(row);
          return true;
        } catch (TypeException e) {
          context.reject(
              new FormatException(split.path(), position(), String.valueOf(e.getMessage()), e),
              Arrays.deepToString(row));
        }
      }
      return false;
    } catch (SQLException e) {
      throw session.failure("read " + split.path(), e);
    }
  }

  private void readRow() throws SQLException {
    for (int i = 0; i < row.length; i++) {
      try {
        row[i] = session.dialect.read(cursor, positions[i], columns.get(i));
      } catch (TypeException e) {
        Arrays.fill(row, i, row.length, null);
        row[i] = cursor.getString(positions[i]);
        throw columns.get(i).problem(e);
      }
      fetchedBytes += SqlColumn.weight(row[i]);
    }
    if (++fetchedRows == fetchRows) {
      long fitting = FETCH_BYTES * fetchedRows / Math.max(1, fetchedBytes);
      fetchRows = (int) Math.max(1, Math.min(fitting, Math.min(4L * fetchRows, MAX_FETCH_ROWS)));
      cursor.setFetchSize(fetchRows);
      context.consumed(fetchedBytes);
      fetchedRows = 0;
      fetchedBytes = 0;
    }
  }

  @Override
  public T record() {
    return requireNonNull(record);
  }

  /** A row has no lasting number, so its first column, which is often its key, is shown too. */
  @Override
  public String position() {
    return "row " + number + (row.length == 0 ? "" : " (" + columns.get(0).show(row[0]) + ")");
  }

  @Override
  public void close() {
    session.close();
  }
}
