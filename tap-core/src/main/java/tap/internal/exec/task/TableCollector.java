package tap.internal.exec.task;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.exec.Job;
import tap.internal.exec.shuffle.KeyTable;
import tap.internal.exec.shuffle.MemoryBudget;
import tap.internal.exec.shuffle.RecordCursor;
import tap.internal.exec.shuffle.RecordSink;
import tap.internal.exec.shuffle.ValueBuffers;

/**
 * Combines records in a hash table before the shuffle, a batch at a time. Where keys turn out to be
 * mostly unique, the table is bypassed for a while. One collector takes either mapped records or
 * what other collectors sent, never both.
 */
abstract class TableCollector extends Collector {
  private static final int BATCH_BYTES = 1 << 15;
  // At this many keys the table has left the cache, and must be earning its keep.
  private static final int TRIAL_KEYS = 1 << 18;

  final TaskState task;
  final String phase;
  final MemoryBudget.Grant memory;
  final KeyTable table;
  final ValueBuffers rooms;

  /** For each waiting record, its group key and then what the subclass adds. */
  final ByteSink batch = new ByteSink(1024);

  final int[] starts = new int[KeyTable.BATCH + 1];
  final int[] keyLengths = new int[KeyTable.BATCH];

  /** Whether the input is what other collectors sent. */
  boolean merging;

  private int waiting;
  private long added;
  private long collected;
  private long sent;
  private int nextTrial = TRIAL_KEYS;
  private long bypass;

  TableCollector(TaskState task, Job.Shuffle shuffle, RecordSink sink) throws IOException {
    super(shuffle, sink);
    this.task = task;
    phase = shuffle.scope().phase();
    memory = task.host.budget().grant(5);
    table = new KeyTable(memory, task.host.spareSlots);
    rooms = new ValueBuffers(memory);
  }

  /**
   * Takes a snapshot of a record whose key has just been written to {@link #batch}, and says
   * whether it may wait for a full batch.
   */
  abstract boolean hold(int rank, @Nullable Object record);

  /** Adds the batch to the table, which has been prepared with its keys. */
  abstract void absorb(int count) throws IOException;

  /** Sends a record past the table. */
  abstract void sendAlone(@Nullable Object record) throws IOException;

  abstract void sendEntry(int slot) throws IOException;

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
    int start = batch.size();
    codec.writeGroupKey(record, batch);
    keyLengths[rank] = batch.size() - start;
    await(rank, hold(rank, record));
  }

  /** Combines a record that a collector of the same job sent. Its value follows its key. */
  final void merge(RecordCursor record) throws IOException {
    merging = true;
    int rank = waiting;
    keyLengths[rank] = record.groupLength;
    if (record.sortLength == 0) {
      batch.write(record.bytes, record.from, record.groupLength + record.valueLength);
    } else {
      batch.write(record.bytes, record.from, record.groupLength);
      batch.write(record.bytes, record.from + record.keyLength(), record.valueLength);
    }
    await(rank, true);
  }

  /** Points a source at what follows a waiting record's key. */
  final ByteSource afterKey(int rank, ByteSource source) {
    source.reset(batch.array(), starts[rank] + keyLengths[rank], starts[rank + 1]);
    return source;
  }

  private void await(int rank, boolean mayWait) throws IOException {
    int end = batch.size();
    starts[rank + 1] = end;
    waiting = rank + 1;
    if (rank + 1 == KeyTable.BATCH || end > BATCH_BYTES || !mayWait) {
      absorbBatch();
    }
  }

  /** The slot of a waiting record's key. */
  final int findOrInsert(int rank) throws IOException {
    int slot = table.find(rank);
    return slot == KeyTable.NONE ? insert(rank) : slot;
  }

  /** A slot for a waiting record's new key, for which the table is flushed if it is full. */
  final int insert(int rank) throws IOException {
    int slot = table.insert(rank);
    if (slot == KeyTable.NONE) {
      flush();
      slot = table.insert(rank);
    }
    return slot;
  }

  final long collected() {
    return collected;
  }

  final long left() {
    return sent + table.size();
  }

  private void absorbBatch() throws IOException {
    int count = waiting;
    batch.ensure(16);
    table.prepare(batch.array(), starts, keyLengths, count);
    added += count;
    collected += count;
    absorb(count);
    waiting = 0;
    batch.clear();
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
    if (!merging && added > KeyTable.BATCH && table.size() > added * 0.75) {
      bypass = Math.max(bypass, 16L * added);
    }
    sent += table.size();
    table.forEach(this::sendEntry);
    table.clear();
    rooms.clear();
    added = 0;
    nextTrial = TRIAL_KEYS;
  }

  /** Starts {@link #outgoing} with an entry's key, and gives the key's length. */
  final int startWithKey(int slot) {
    outgoing.clear();
    table.writeKey(slot, outgoing);
    return outgoing.size();
  }

  @Override
  void finish() throws IOException {
    absorbBatch();
    table.forEach(this::sendEntry);
  }

  @Override
  final void close() {
    table.passOn(task.host.spareSlots);
    memory.release();
  }
}
