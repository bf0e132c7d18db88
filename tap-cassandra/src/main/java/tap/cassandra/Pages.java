package tap.cassandra;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tap.format.ReadContext;

/**
 * The pages of one query, fetched one ahead. A page that fails is asked for again from the same
 * place, so no row comes twice. Pages start small and grow to about 2 MB, however large the rows.
 */
final class Pages implements Closeable {
  private static final int FIRST_ROWS = 16;
  private static final int GROWTH = 32;
  private static final long PAGE_BYTES = 2 << 20;

  private final Connection connection;
  private final CassandraTable table;
  private final SimpleStatement query;
  private final Retries retries;
  private @Nullable CompletableFuture<AsyncResultSet> coming;
  private int rows;

  /** Takes over the connection. */
  Pages(Connection connection, CassandraTable table, SimpleStatement query) {
    this.connection = connection;
    this.table = table;
    this.query = query;
    retries = new Retries(table.cluster);
    rows = Math.min(FIRST_ROWS, table.pageSize);
    coming = fetch(null, rows);
  }

  /** The next page, which may have no rows; null after the last. */
  @Nullable AsyncResultSet next(ReadContext context) throws IOException {
    if (coming == null) {
      return null;
    }
    AsyncResultSet page = retries.await(coming, "read " + table);
    retries.report(context::count);
    coming = null;
    if (page.hasMorePages()) {
      long bytes = Math.max(1, page.getExecutionInfo().getResponseSizeInBytes());
      long fitting = page.remaining() == 0 ? rows : PAGE_BYTES * page.remaining() / bytes;
      rows = (int) Math.max(1, Math.min(fitting, Math.min((long) rows * GROWTH, table.pageSize)));
      coming = fetch(page.getExecutionInfo().getPagingState(), rows);
    }
    return page;
  }

  /** Each retry asks for half as many rows, in case their number was the cause. */
  private CompletableFuture<AsyncResultSet> fetch(@Nullable ByteBuffer place, int size) {
    return retries.send(
        before ->
            connection
                .session()
                .executeAsync(
                    query
                        .setPagingState(place)
                        .setPageSize(Math.max(1, size >> Math.min(before, 30)))));
  }

  @Override
  public void close() {
    retries.stop();
    connection.close();
  }
}
