package tap.format;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import tap.type.RecordType;

/**
 * A sink that is written by the engine's tasks, wherever they run, and then committed once. Nothing
 * that a task writes may be visible before the commit: a task may be retried or run twice, and only
 * one of its attempts is committed.
 *
 * @param <T> the type of the rows
 */
public interface TaskSink<T> extends Sink<T> {
  /** Takes the rows of one attempt at a task. */
  interface TaskWriter<T> extends RecordWriter<T> {
    /** Returns what the commit needs to find these rows. It is asked after a successful close. */
    String receipt();
  }

  /**
   * Starts an attempt, perhaps in another process.
   *
   * @param writeId the same for all the attempts of one write, and for no other write
   */
  TaskWriter<T> open(String writeId, RecordType<T> type, WriteContext context) throws IOException;

  /**
   * Makes the rows of the given attempts visible, all or none, and drops the write's other
   * attempts. If this throws or the process dies, the next run writes all the rows again under a
   * new id.
   *
   * @param receipts one for each task, in the order of the rows
   */
  void commit(String writeId, List<String> receipts) throws IOException;

  /** Drops the attempts of a write that failed. After a kill, this is not called. */
  default void abort(String writeId) throws IOException {}

  /** Writes all the rows on the calling thread, as one attempt. A run uses tasks instead. */
  @Override
  default void write(StagedRows<T> rows) throws IOException {
    String writeId = UUID.randomUUID().toString();
    Closeable abort = () -> abort(writeId);
    try {
      TaskWriter<T> attempt = open(writeId, rows.type(), rows);
      try (attempt) {
        rows.forEach((row, number) -> attempt.write(row));
      }
      commit(writeId, List.of(attempt.receipt()));
    } catch (IOException | RuntimeException failure) {
      try (abort) {
        throw failure;
      }
    }
  }
}
