package tap.internal.task;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.ByteSink;
import tap.internal.shuffle.Bytes;
import tap.internal.shuffle.KeyTable;
import tap.internal.shuffle.MemoryBudget;
import tap.internal.shuffle.RecordSink;

/**
 * Combines records in a hash table before the shuffle. Records go in by the batch, so that their
 * cache misses overlap. Where keys turn out to be mostly unique, the table is bypassed for a while.
 */
abstract class TableCollector extends Collector {
  static final int BATCH = 128;
  private static final int BATCH_BYTES = 1 << 15;
  // At this many keys the table has left the cache, and must be earning its keep.
  private static final int TRIAL_KEYS = 1 << 18;
  // Keeps every weight within an int.
  private static final int MAX_ADDED = 1 << 30;

  final TaskState task;
  final String phase;
  final MemoryBudget.Grant memory;
  final KeyTable table;

  /** For each waiting record, its group key and then what the subclass adds. */
  final ByteSink batch = new ByteSink(1024);

  private final int[] starts = new int[BATCH + 1];
  private final int[] keyLengths = new int[BATCH];
  private final int[] hashes = new int[BATCH];
  private int waiting;
  private int added;
  private int nextTrial = TRIAL_KEYS;
  private long bypass;

  TableCollector(TaskState task, Job.Shuffle shuffle, RecordSink sink) throws IOException {
    super(shuffle, sink);
    this.task = task;
    phase = shuffle.scope().phase();
    memory = task.host.budget().grant(5);
    table = new KeyTable(memory);
  }

  /** Takes a snapshot of a record whose key has just been written to {@link #batch}. */
  abstract void hold(int rank, @Nullable Object record);

  /** Adds a held record to the table. Its key is at {@code from} in the batch. */
  abstract void absorb(int rank, int from, int keyLength, int end, int hash) throws IOException;

  /** Sends a record past the table. */
  abstract void sendAlone(@Nullable Object record) throws IOException;

  /** Sends the table's current entry. */
  abstract void sendEntry() throws IOException;

  @Override
  public final void write(@Nullable Object record) throws IOException {
    if (bypass > 0) {
      bypass--;
      sendAlone(record);
      return;
    }
    int rank = waiting;
    codec.writeGroupKey(record, batch);
    keyLengths[rank] = batch.size() - starts[rank];
    hold(rank, record);
    starts[rank + 1] = batch.size();
    waiting = rank + 1;
    if (rank + 1 == BATCH || batch.size() > BATCH_BYTES || isUrgent()) {
      absorbBatch();
    }
  }

  /** Whether held records should not wait for a full batch. */
  boolean isUrgent() {
    return false;
  }

  private void absorbBatch() throws IOException {
    byte[] bytes = batch.array();
    int count = waiting;
    for (int i = 0; i < count; i++) {
      hashes[i] = (int) (Bytes.hash(bytes, starts[i], keyLengths[i]) >>> 8);
    }
    table.prefetch(hashes, count);
    for (int i = 0; i < count; i++) {
      absorb(i, starts[i], keyLengths[i], starts[i + 1], hashes[i]);
    }
    added += count;
    waiting = 0;
    batch.clear();
    if (table.size() >= nextTrial) {
      nextTrial *= 2;
      if (table.size() > added * 0.9) {
        flush();
      }
    }
    // Records that pass the table must not overtake those in it.
    if (added > MAX_ADDED || (bypass > 0 && table.size() > 0)) {
      flush();
    }
  }

  /** Sends and forgets every entry. */
  void flush() throws IOException {
    if (added >= BATCH && table.size() > added * 0.75) {
      bypass = 16L * added;
    }
    table.forEach(this::sendEntry);
    table.clear();
    added = 0;
    nextTrial = TRIAL_KEYS;
  }

  @Override
  void finish() throws IOException {
    absorbBatch();
    flush();
  }

  @Override
  final void close() {
    memory.release();
  }
}
