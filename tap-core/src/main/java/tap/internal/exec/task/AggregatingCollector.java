package tap.internal.exec.task;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.codec.Codec;
import tap.internal.exec.Job;
import tap.internal.exec.shuffle.KeyTable;
import tap.internal.exec.shuffle.RecordSink;
import tap.internal.exec.shuffle.ValueBuffers;
import tap.internal.plan.Aggregator;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * Adds records to one accumulator for each key. An entry's first long counts its records. The
 * second is the room that holds the key's exact value, above the accumulator's number.
 *
 * <p>Accumulators are objects, so their memory is estimated from their encoded size. Those that can
 * grow are weighed again and again, at intervals that keep the cost in proportion to the adding. A
 * sample of the records is weighed too, since large ones shorten the interval.
 */
final class AggregatingCollector extends TableCollector {
  private static final int RECORDS = 0;
  private static final int PLACES = 1;
  private static final int OBJECT_BYTES = 40;
  // A boxed number in a collection takes 20 to 60 bytes, and encodes to as few as one.
  private static final int HEAP_PER_ENCODED_BYTE = 12;
  private static final int WEIGHED_AT_MOST = 256;
  // Until so many records, each is added at once, which lets a failure name its input line.
  private static final int PROMPT_RECORDS = 1 << 14;
  private static final int LIGHT_BYTES = 1 << 10;
  // A prime, so that records that take turns are all sampled.
  private static final int SAMPLE_INTERVAL = 31;
  // So many accumulators stay in the cache, and die before the collector has to move them.
  private static final int CACHED_KEYS = 1 << 13;
  private static final int RECENT_KEYS = 1 << 9;
  private static final Object[] NO_FIELDS = {};

  private final Aggregator aggregator;
  private final RecordType<Object> type;
  private final boolean grows;
  private final boolean samples;
  private final List<Object> accumulators = new ArrayList<>();
  private final ByteSink scratch = new ByteSink(64);
  private final ByteSource source = new ByteSource();
  private @Nullable Object[] held = new Object[KeyTable.BATCH];
  private @Nullable Codec<Object> recordCodec;
  private int untilSample = 8 * SAMPLE_INTERVAL;
  private int sampledBytes;
  private boolean light = true;
  private int latest;
  private long recentHits;
  private long oldHits;
  private long reserved;
  private long addedSinceFlush;
  private long weighAt = 1;

  AggregatingCollector(TaskState task, Job.Shuffle shuffle, RecordSink sink) throws IOException {
    super(task, shuffle, sink);
    aggregator = task.aggregator(shuffle);
    type = shuffle.grouping().type().erased();
    RecordType<?> accumulator =
        Objects.requireNonNull(shuffle.grouping().aggregation()).accumulator();
    grows = !accumulator.isFixedSize();
    samples = !holdsOnlyNumbers(accumulator, 4);
  }

  private static boolean holdsOnlyNumbers(RecordType<?> type, int depth) {
    boolean numbers = type.kind() == Kind.RECORD && depth > 0;
    for (Field field : numbers ? type.fields() : List.<Field>of()) {
      numbers &= holdsOnlyNumbers(field.type(), depth - 1);
    }
    return numbers || type.kind().isNumber() || type.isFixedSize();
  }

  @Override
  boolean hold(int rank, @Nullable Object record) {
    held[rank] = record == null ? null : type.copy(record);
    sampledBytes = samples && --untilSample == 0 ? sample(record) : 0;
    return mayWait();
  }

  private int sample(@Nullable Object record) {
    untilSample = light ? SAMPLE_INTERVAL : 1;
    if (record == null) {
      return 0;
    }
    recordCodec = recordCodec == null ? Codec.of(type) : recordCodec;
    outgoing.clear();
    recordCodec.write(record, outgoing);
    return outgoing.size();
  }

  // Records that an accumulator keeps may be large, so they do not pile up unweighed.
  private boolean mayWait() {
    return light && sampledBytes <= LIGHT_BYTES && collected() > PROMPT_RECORDS;
  }

  @Override
  void absorb(int count) throws IOException {
    for (int rank = 0; rank < count; rank++) {
      if (merging) {
        absorbSent(rank);
      } else {
        absorbRecord(rank, held[rank]);
      }
      if (grows && addedSinceFlush >= weighAt) {
        weigh();
      }
    }
    if (sampledBytes > LIGHT_BYTES) {
      chargeLargeRecord();
    }
    if (accumulators.size() >= CACHED_KEYS && isClustered()) {
      flush();
    }
    if (count > 1) {
      held = new Object[KeyTable.BATCH]; // Stores into a young array cost the collector least.
    }
  }

  /** Whether a key's records come close together, so that older accumulators are done with. */
  private boolean isClustered() {
    return recentHits > accumulators.size() / 2 && oldHits < recentHits / 256;
  }

  /** Brings the next weighing nearer, unless the aggregate keeps nothing of its records. */
  private void chargeLargeRecord() throws IOException {
    light = light && !accumulators.isEmpty() && encodedSize(latest) <= LIGHT_BYTES;
    addedSinceFlush += light ? 0 : sampledBytes / 8;
    sampledBytes = 0;
    if (addedSinceFlush >= weighAt && !accumulators.isEmpty()) {
      weigh();
    }
  }

  private void absorbRecord(int rank, @Nullable Object record) throws IOException {
    int slot = table.find(rank);
    if (slot == KeyTable.NONE) {
      scratch.clear();
      codec.writeKeyValue(record, scratch);
      slot = insert(rank, aggregator.create());
    } else {
      latest = (int) table.get(slot, PLACES);
      if (latest >= accumulators.size() - RECENT_KEYS) {
        recentHits++;
      } else {
        oldHits++;
      }
    }
    Object before = accumulators.get(latest);
    Object after = add(before, record);
    if (after != before) {
      accumulators.set(latest, after);
    }
    table.set(slot, RECORDS, table.get(slot, RECORDS) + 1);
    addedSinceFlush++;
  }

  private void absorbSent(int rank) throws IOException {
    int records = afterKey(rank, source).readVarInt() >>> 1;
    int keyValue = source.position();
    codec.readKeyValue(source);
    int keyValueEnd = source.position();
    Object sent = codec.readValue(NO_FIELDS, source);
    int slot = table.find(rank);
    if (slot == KeyTable.NONE) {
      scratch.clear();
      scratch.write(batch.array(), keyValue, keyValueEnd - keyValue);
      slot = insert(rank, sent);
    } else {
      latest = (int) table.get(slot, PLACES);
      accumulators.set(latest, aggregator.merge(accumulators.get(latest), sent));
    }
    table.set(slot, RECORDS, table.get(slot, RECORDS) + records);
    addedSinceFlush += 1 + (starts[rank + 1] - keyValueEnd) / 8;
  }

  private Object add(Object accumulator, @Nullable Object record) {
    try {
      return aggregator.add(accumulator, record);
    } catch (RuntimeException e) {
      String group = ShuffleCodec.inGroup(codec.showKeyOf(record));
      String place = collected() > PROMPT_RECORDS ? "in " + task.inputPath : task.where.get();
      throw task.fail(phase, place + ", " + group, e);
    }
  }

  /** Adds an entry for a key whose exact value is in {@link #scratch}. */
  private int insert(int rank, Object accumulator) throws IOException {
    int room = rooms.enlarge(ValueBuffers.NONE, scratch.size());
    int slot =
        room != ValueBuffers.NONE && memory.tryGrow(OBJECT_BYTES)
            ? insertReserved(rank)
            : KeyTable.NONE;
    if (slot == KeyTable.NONE) {
      flush();
      room = rooms.enlarge(ValueBuffers.NONE, scratch.size());
      memory.grow(OBJECT_BYTES);
      slot = insertReserved(rank);
    }
    rooms.append(room, scratch.array(), 0, scratch.size());
    latest = accumulators.size();
    accumulators.add(accumulator);
    table.set(slot, PLACES, (long) room << 32 | latest);
    return slot;
  }

  private int insertReserved(int rank) {
    reserved += OBJECT_BYTES;
    return table.insert(rank);
  }

  /** Weighs an even sample of the accumulators, and the latest, which is likely a heavy one. */
  private void weigh() throws IOException {
    int stride = accumulators.size() / WEIGHED_AT_MOST + 1;
    long encoded = encodedSize(latest);
    light &= encoded <= LIGHT_BYTES;
    for (int i = 0; i < accumulators.size(); i += stride) {
      encoded += i == latest ? 0 : encodedSize(i) * stride;
    }
    long more =
        encoded * HEAP_PER_ENCODED_BYTE + (long) OBJECT_BYTES * accumulators.size() - reserved;
    // Never so rarely that records of a usual size could fill the task's share in between.
    long interval = Math.min(addedSinceFlush / 4, Math.max(16, memory.guaranteed() / 256));
    weighAt = addedSinceFlush + Math.max(1, interval);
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
    outgoing.writeVarInt(2);
    codec.writeKeyValue(record, outgoing);
    codec.writeValue(add(aggregator.create(), record == null ? null : type.copy(record)), outgoing);
    send(keyEnd, keyEnd);
  }

  @Override
  void sendEntry(int slot) throws IOException {
    long places = table.get(slot, PLACES);
    int room = (int) (places >>> 32);
    int keyEnd = startWithKey(slot);
    outgoing.writeVarInt(2 * (int) Math.min(table.get(slot, RECORDS), Integer.MAX_VALUE / 2));
    outgoing.write(rooms.page(room), rooms.start(room), rooms.used(room));
    codec.writeValue(accumulators.get((int) places), outgoing);
    send(keyEnd, keyEnd);
  }

  @Override
  void flush() throws IOException {
    super.flush();
    accumulators.clear();
    memory.shrink(reserved);
    reserved = 0;
    addedSinceFlush = 0;
    // Light accumulators have been weighed often enough on the way here.
    weighAt = light ? Math.min(CACHED_KEYS, memory.guaranteed() / 1024) : 1;
    recentHits = 0;
    oldHits = 0;
  }
}
