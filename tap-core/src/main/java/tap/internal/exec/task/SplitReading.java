package tap.internal.exec.task;

import java.io.IOException;
import java.util.function.LongConsumer;
import tap.format.FormatException;
import tap.format.Pushdown;
import tap.format.ReadContext;
import tap.format.WriteContext;

/** What becomes of counts and bad records while an input is read for its good records. */
record SplitReading(
    WriteContext counts, boolean skipsBadRecords, Pushdown pushdown, LongConsumer progress)
    implements ReadContext {
  SplitReading(WriteContext counts, boolean skipsBadRecords, Pushdown pushdown) {
    this(counts, skipsBadRecords, pushdown, bytes -> {});
  }

  @Override
  public void consumed(long bytes) {
    progress.accept(bytes);
  }

  @Override
  public void count(String name, long n) {
    counts.count(name, n);
    if (name.equals(Pushdown.RECORDS_SKIPPED) && counts instanceof TaskState task) {
      task.recordsIn += n;
    }
  }

  @Override
  public void reject(FormatException problem, String rawText) throws IOException {
    if (!skipsBadRecords) {
      throw new FormatException(
          problem.path(),
          problem.position(),
          problem.reason() + " (to set bad records aside and go on, give the pipe rejects(...))",
          problem.getCause());
    }
  }
}
