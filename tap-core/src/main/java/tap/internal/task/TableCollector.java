package tap.internal.task;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.shuffle.Bytes;
import tap.internal.shuffle.KeyTable;
import tap.internal.shuffle.MemoryBudget;
import tap.internal.shuffle.RecordCursor;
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

  final TaskState task;
  final String phase;
  final MemoryBudget.Grant memory;
  final KeyTable table;

  /** For each waiting record, its group key and then what the subclass adds. */
  final ByteSink batch = new ByteSink(1024);

  private final int[] starts = new int[BATCH + 1];
  private final int[] keyLengths = new int[BATCH];
  private final int[] hashes = new int[BATCH];
  private final int[] weights = new int[BATCH];
  private final ByteSource partial = new ByteSource();
  private int waiting;
  private long added;
  private long collected;
  private long sent;
  private int nextTrial = TRIAL_KEYS;
  private long bypass;
  private boolean merging;

  TableCollector(TaskState task, Job.Shuffle shuffle, RecordSink sink) throws IOException {
    super(shuffle, sink);
    this.task = task;
    phase = shuffle.scope().phase();
    memory = task.host.budget().grant(5);
    table = new KeyTable(memory);
  }

  /** Takes a snapshot of a record whose key has just been written to {@link #batch}. */
  abstract void hold(int rank, @Nullable Object record);

  /** Takes a snapshot of a value that a collector sent, from after its weight to its end. */
  abstract void holdPartial(int rank, ByteSource value, int end);

  /** Adds what is held to the table, and makes its entry current. Its key is at {@code from}. */
  abstract void absorb(int rank, int from, int keyLength, int end, int hash) throws IOException;

  /** Sends a record past the table. */
  abstract void sendAlone(@Nullable Object record) throws IOException;

  /** Sends the table's current entry. */
  abstract void sendEntry() throws IOException;

  @Override
  public final void write(@Nullable Object record) throws IOException {
    if (bypass > 0) {
      bypass--;
      collected++;
      sent++;
      sendAlone(record);
      return;
    }
    int rank = waiting;
    codec.writeGroupKey(record, batch);
    keyLengths[rank] = batch.size() - starts[rank];
    hold(rank, record);
    await(rank, Weight.ONE);
  }

  /** Combines a record that a collector of the same job sent. */
  final void merge(RecordCursor record) throws IOException {
    merging = true;
    int rank = waiting;
    batch.write(record.bytes, record.from, record.groupLength);
    keyLengths[rank] = record.groupLength;
    partial.reset(record.bytes, record.from + record.keyLength(), record.end());
    int weight = partial.readVarInt();
    holdPartial(rank, partial, record.end());
    await(rank, weight);
  }

  private void await(int rank, int weight) throws IOException {
    weights[rank] = weight;
    starts[rank + 1] = batch.size();
    waiting = rank + 1;
    if (rank + 1 == BATCH || batch.size() > BATCH_BYTES || isUrgent()) {
      absorbBatch();
    }
  }

  final long collected() {
    return collected;
  }

  final long left() {
    return sent + table.size();
  }

  /** Runs between batches, when the table may be flushed. */
  void afterBatch() throws IOException {}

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
      table.setWeight(Weight.plus(table.weight(), weights[i]));
    }
    added += count;
    collected += count;
    waiting = 0;
    batch.clear();
    afterBatch();
    if (table.size() >= nextTrial) {
      nextTrial *= 2;
      if (!merging && table.size() > added * 0.9) {
        flush();
      }
    }
    // Records that pass the table must not overtake those in it.
    if (bypass > 0 && table.size() > 0) {
      flush();
    }
  }

  /** Sends and forgets every entry. */
  void flush() throws IOException {
    if (!merging && added >= BATCH && table.size() > added * 0.75) {
      bypass = 16L * added;
    }
    sent += table.size();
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
