package tap.internal.task;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.plan.Fold;
import tap.internal.plan.Grouping;
import tap.internal.shuffle.Bytes;
import tap.internal.shuffle.RecordSink;
import tap.type.RecordType;

/**
 * Adds records to one accumulator for each key. A key's room in the table holds the number of its
 * accumulator and the key's exact value.
 *
 * <p>Accumulators are objects, so their memory is estimated from their encoded size. Those that can
 * grow are weighed again and again, at intervals that keep the cost in proportion to the adding.
 */
final class AggregatingCollector extends TableCollector {
  private static final int OBJECT_BYTES = 48;
  // A boxed number in a collection takes 20 to 60 bytes, and encodes to as few as one.
  private static final int HEAP_PER_ENCODED_BYTE = 12;
  private static final int WEIGHED_AT_MOST = 256;
  // Below this the table is in the cache, and adding at once lets a failure name its input line.
  private static final int SMALL_TABLE = 1 << 12;

  private static final Object[] NO_FIELDS = {};

  private final Fold fold;
  private final RecordType<Object> type;
  private final boolean grows;
  private final List<Object> accumulators = new ArrayList<>();
  private final @Nullable Object[] held = new Object[BATCH];
  private final ByteSink scratch = new ByteSink(64);
  private boolean holdsPartials;
  private int latest;
  private long reserved;
  private long addedSinceFlush;
  private long weighAt = 1;

  AggregatingCollector(TaskState task, Job.Shuffle shuffle, RecordSink sink) throws IOException {
    super(task, shuffle, sink);
    Grouping.Aggregation aggregation = Objects.requireNonNull(shuffle.grouping().aggregation());
    fold = task.fold(shuffle);
    type = shuffle.grouping().type().erased();
    grows = !aggregation.accumulator().isFixedSize();
  }

  @Override
  void hold(int rank, @Nullable Object record) {
    held[rank] = record == null ? null : type.copy(record);
  }

  @Override
  boolean isUrgent() {
    return grows || (!holdsPartials && table.size() < SMALL_TABLE);
  }

  @Override
  void holdPartial(int rank, ByteSource value, int end) {
    int start = value.position();
    codec.readKeyValue(value);
    batch.write(value.array(), start, value.position() - start);
    held[rank] = codec.readValue(NO_FIELDS, value);
    holdsPartials = true;
  }

  @Override
  void absorb(int rank, int from, int keyLength, int end, int hash) throws IOException {
    Object item = held[rank];
    if (table.find(batch.array(), from, keyLength, hash)) {
      latest = Bytes.getInt(table.page(), table.roomStart());
      Object before = accumulators.get(latest);
      Object after =
          holdsPartials ? fold.merge(before, Objects.requireNonNull(item)) : add(before, item);
      if (after != before) {
        accumulators.set(latest, after);
      }
    } else {
      insert(item, from, keyLength, end, hash);
    }
    // A partial result counts as the many records that it may hold.
    addedSinceFlush += holdsPartials && grows ? held.length : 1;
  }

  @Override
  void afterBatch() throws IOException {
    if (grows && addedSinceFlush >= weighAt) {
      weigh();
    }
  }

  private Object add(Object accumulator, @Nullable Object record) {
    try {
      return fold.add(accumulator, record);
    } catch (RuntimeException e) {
      String group = ShuffleCodec.inGroup(codec.showKeyOf(record));
      throw task.fail(phase, isUrgent() ? task.where.get() + ", " + group : group, e);
    }
  }

  private void insert(@Nullable Object item, int from, int keyLength, int end, int hash)
      throws IOException {
    scratch.clear();
    for (int i = 0; i < Integer.BYTES; i++) {
      scratch.writeByte(0);
    }
    if (holdsPartials) {
      scratch.write(batch.array(), from + keyLength, end - from - keyLength);
    } else {
      codec.writeKeyValue(item, scratch);
    }
    if (!memory.tryGrow(OBJECT_BYTES)) {
      flush();
      memory.grow(OBJECT_BYTES);
    }
    while (!table.insert(batch.array(), from, keyLength, hash, scratch.size())) {
      flush();
    }
    reserved += OBJECT_BYTES;
    Bytes.putInt(scratch.array(), 0, accumulators.size());
    table.replace(scratch.array(), scratch.size());
    latest = accumulators.size();
    accumulators.add(holdsPartials ? Objects.requireNonNull(item) : add(fold.create(), item));
  }

  /** Weighs an even sample of the accumulators, and the latest, which is likely a heavy one. */
  private void weigh() throws IOException {
    int stride = accumulators.size() / WEIGHED_AT_MOST + 1;
    long encoded = encodedSize(latest);
    for (int i = 0; i < accumulators.size(); i += stride) {
      encoded += i == latest ? 0 : encodedSize(i) * stride;
    }
    long more =
        encoded * HEAP_PER_ENCODED_BYTE + (long) OBJECT_BYTES * accumulators.size() - reserved;
    weighAt = addedSinceFlush + Math.max(1, addedSinceFlush / 4);
    // Never so rarely that records of a usual size could fill the task's share in between.
    weighAt = Math.min(weighAt, addedSinceFlush + Math.max(16, memory.guaranteed() / 256));
    if (more > 0 && !memory.tryGrow(more)) {
      flush();
    } else {
      reserved += Math.max(0, more);
    }
  }

  private long encodedSize(int number) {
    outgoing.clear();
    codec.writeValue(accumulators.get(number), outgoing);
    return outgoing.size();
  }

  @Override
  void sendAlone(@Nullable Object record) throws IOException {
    outgoing.clear();
    codec.writeGroupKey(record, outgoing);
    int keyEnd = outgoing.size();
    outgoing.writeVarInt(Weight.ONE);
    codec.writeKeyValue(record, outgoing);
    codec.writeValue(add(fold.create(), record == null ? null : type.copy(record)), outgoing);
    send(keyEnd, keyEnd);
  }

  @Override
  void sendEntry() throws IOException {
    int room = table.roomStart();
    outgoing.clear();
    outgoing.write(table.page(), table.keyStart(), table.keyLength());
    outgoing.writeVarInt(Weight.settled(table.weight()));
    outgoing.write(table.page(), room + Integer.BYTES, table.used() - Integer.BYTES);
    codec.writeValue(accumulators.get(Bytes.getInt(table.page(), room)), outgoing);
    send(table.keyLength(), table.keyLength());
  }

  @Override
  void flush() throws IOException {
    super.flush();
    accumulators.clear();
    memory.shrink(reserved);
    reserved = 0;
    addedSinceFlush = 0;
    weighAt = 1;
  }
}
