package tap.cassandra;

import com.datastax.oss.driver.api.core.CqlSession;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import tap.format.StagedRows;

/** Sends changes with a bounded number of requests, and of bytes, in flight. */
final class Upload {
  private static final int BYTES_PER_PERMIT = 32 << 10;
  private static final AtomicLong LAST_TIME = new AtomicLong();

  private final CqlSession session;
  private final CassandraTable table;
  private final Statements statements;
  private final Retries retries;
  private final Semaphore room;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private long written;
  private long deleted;

  Upload(CqlSession session, CassandraTable table, Statements statements) {
    this.session = session;
    this.table = table;
    this.statements = statements;
    retries = new Retries(table.cluster);
    room = new Semaphore(table.inFlight);
  }

  /** Returns or fails only when every request has been answered, unless it is interrupted. */
  void send(StagedRows<?> rows, ChangeEncoder encoder) throws IOException {
    try {
      encoder.forEach(rows, (change, number) -> send(change));
    } catch (IOException | RuntimeException e) {
      retries.stop();
      throw e;
    } finally {
      take(table.inFlight);
    }
    checkFailure();
    retries.report(rows);
    rows.count("Cassandra rows written", written);
    if (deleted > 0) {
      rows.count("Cassandra rows deleted", deleted);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps the failure.
  private void send(Change change) throws IOException {
    checkFailure();
    int permits = Math.min(table.inFlight, 1 + change.bytes() / BYTES_PER_PERMIT);
    take(permits);
    retries
        .send(
            before ->
                session.executeAsync(
                    statements.bind(change, change.time() == Change.NOW ? now() : change.time())))
        .whenComplete(
            (answer, problem) -> {
              if (problem != null) {
                failure.compareAndSet(null, problem);
                retries.stop();
              }
              room.release(permits);
            });
    if (change.deletes()) {
      deleted++;
    } else {
      written++;
    }
  }

  /** No two attempts share a time: lists written at one time add up instead of replacing. */
  private static long now() {
    Instant now = Instant.now();
    long micros = now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
    return LAST_TIME.accumulateAndGet(micros, (last, clock) -> Math.max(last + 1, clock));
  }

  private void take(int permits) throws InterruptedIOException {
    try {
      room.acquire(permits);
    } catch (InterruptedException e) {
      throw retries.interrupted();
    }
  }

  private void checkFailure() throws IOException {
    Throwable cause = failure.get();
    if (cause != null) {
      throw new IOException(
          retries.failed("write " + table, cause).getMessage()
              + ". The table may hold some of the rows; the next run writes them all",
          cause);
    }
  }
}
