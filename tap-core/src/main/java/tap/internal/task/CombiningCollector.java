package tap.internal.task;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.plan.Handle;
import tap.internal.shuffle.Bytes;
import tap.internal.shuffle.RecordSink;

/**
 * Runs a combiner. A key's room in the table holds its encoded values; when the room is full, the
 * combiner's output takes their place. A key that keeps coming gets more room, so that the combiner
 * sees many values at a time. A value that encodes to nothing takes one byte, so it can be counted.
 */
final class CombiningCollector extends TableCollector {
  private static final int FIRST_SPARE_ROOM = 7;
  private static final int HOT_VALUES = 96;
  private static final int HOT_ROOM = 2048;

  // In a partial result, values this short are cheaper to copy than to combine.
  private static final int LOOSE_BYTES = 16;

  private final boolean partial;
  private final Link combiner;
  private final ByteSink combined = new ByteSink(256);
  private final ByteSink key = new ByteSink(64);
  private final ByteSource source = new ByteSource();
  private int combinedValues;
  private @Nullable Values combining;

  CombiningCollector(TaskState task, Job.Shuffle shuffle, RecordSink sink, boolean partial)
      throws IOException {
    super(task, shuffle, sink);
    this.partial = partial;
    Job.Mapping mapping =
        new Job.Mapping(
            shuffle.scope(),
            Objects.requireNonNull(shuffle.grouping().combiner()),
            shuffle.grouping().type(),
            Set.of());
    combiner = new CombinerLink(task, mapping, this::keep);
    combiner.open();
  }

  @Override
  void hold(int rank, @Nullable Object record) {
    encode(record, batch);
  }

  @Override
  void holdPartial(int rank, ByteSource value, int end) {
    batch.write(value.array(), value.position(), end - value.position());
    if (end == value.position()) {
      batch.writeByte(0);
    }
  }

  private void encode(@Nullable Object record, ByteSink out) {
    int start = out.size();
    codec.writeValue(record, out);
    if (out.size() == start) {
      out.writeByte(0);
    }
  }

  @Override
  void absorb(int rank, int from, int keyLength, int end, int hash) throws IOException {
    byte[] bytes = batch.array();
    int value = from + keyLength;
    if (!table.find(bytes, from, keyLength, hash) || !table.tryAppend(bytes, value, end - value)) {
      absorbSlowly(from, keyLength, end - value, hash);
    }
  }

  private void absorbSlowly(int from, int keyLength, int length, int hash) throws IOException {
    byte[] bytes = batch.array();
    if (table.find(bytes, from, keyLength, hash) && !makeRoom(length)) {
      flush();
    }
    while (!table.find(bytes, from, keyLength, hash)
        && !table.insert(bytes, from, keyLength, hash, length + FIRST_SPARE_ROOM)) {
      flush();
    }
    table.tryAppend(bytes, from + keyLength, length);
  }

  /** Frees room for a value in the current entry. False, with no change, if memory has run out. */
  private boolean makeRoom(int length) {
    int capacity = table.capacity();
    boolean hot = capacity < Math.min((long) HOT_VALUES * length, HOT_ROOM);
    if (hot && table.enlarge(Math.max(3 * capacity, table.used() + length))) {
      return true;
    }
    combine();
    int needed = combined.size() + length;
    if (needed > capacity / 2
        && !table.enlarge(Math.max(capacity, needed) * 2)
        && needed > capacity) {
      return false;
    }
    table.replace(combined.array(), combined.size());
    return true;
  }

  /** Runs the combiner on the current entry, into {@link #combined}. */
  private void combine() {
    Values values = new Values(table.page(), table.roomStart(), table.used());
    var where = task.where;
    combined.clear();
    combinedValues = 0;
    combining = values;
    task.where = values::describe;
    combiner.accept(codec.sorts() ? sorted(values) : values);
    task.check();
    task.where = where;
    combining = null;
  }

  private List<Object> sorted(Values values) {
    List<Map.Entry<byte[], Object[]>> keyed = new ArrayList<>();
    for (Object value : values) {
      key.clear();
      codec.writeSortKey(value, key);
      keyed.add(Map.entry(Arrays.copyOf(key.array(), key.size()), new Object[] {value}));
    }
    keyed.sort(Map.Entry.comparingByKey(Arrays::compareUnsigned));
    return keyed.stream().map(entry -> entry.getValue()[0]).toList();
  }

  private void keep(@Nullable Object record) {
    if (combining == null) {
      throw new Misuse("a combiner may write only from reduce, as it runs any number of times");
    }
    key.clear();
    codec.writeGroupKey(record, key);
    if (key.size() != table.keyLength()
        || !Bytes.equal(key.array(), 0, table.page(), table.keyStart(), key.size())) {
      throw new Misuse(
          "the combiner wrote a record with key "
              + codec.showKeyOf(record)
              + ". It must keep its group's key: copy the key's fields to what it writes");
    }
    encode(record, combined);
    combinedValues++;
  }

  @Override
  void sendAlone(@Nullable Object record) throws IOException {
    outgoing.clear();
    codec.writeGroupKey(record, outgoing);
    sendValue(record, Weight.ONE);
  }

  @Override
  void sendEntry() throws IOException {
    int weight = table.weight();
    byte[] values = table.page();
    int from = table.roomStart();
    int length = table.used();
    boolean single = !Weight.isLoose(weight);
    if (!single && !(partial && length <= LOOSE_BYTES)) {
      combine();
      values = combined.array();
      from = 0;
      length = combined.size();
      single = combinedValues == 1;
    }
    if (length > 0 && (partial || (single && !codec.sorts()))) {
      startWithKey();
      outgoing.writeVarInt(single ? Weight.settled(weight) : weight);
      outgoing.write(values, from, length);
      send(table.keyLength(), table.keyLength());
      return;
    }
    for (Object record : new Values(values, from, length)) {
      startWithKey();
      sendValue(record, weight);
      weight = Weight.FURTHER_VALUE;
    }
  }

  private void startWithKey() {
    outgoing.clear();
    outgoing.write(table.page(), table.keyStart(), table.keyLength());
  }

  private void sendValue(@Nullable Object record, int weight) throws IOException {
    int groupEnd = outgoing.size();
    codec.writeSortKey(record, outgoing);
    int keyEnd = outgoing.size();
    outgoing.writeVarInt(weight);
    codec.writeValue(record, outgoing);
    send(groupEnd, keyEnd);
  }

  @Override
  void finish() throws IOException {
    super.finish();
    combiner.close();
  }

  /** Encoded values of the current entry's key. */
  private final class Values implements Iterable<Object> {
    private final byte[] bytes;
    private final int from;
    private final int end;
    private final Object[] group;

    Values(byte[] bytes, int from, int length) {
      this.bytes = bytes;
      this.from = from;
      end = from + length;
      source.reset(table.page(), table.keyStart(), table.roomStart());
      group = codec.readGroup(source);
    }

    String describe() {
      return "while combining " + ShuffleCodec.inGroup(codec.showKeyOf(iterator().next()));
    }

    @Override
    public Iterator<Object> iterator() {
      return new Iterator<>() {
        private int at = from;

        @Override
        public boolean hasNext() {
          return at < end;
        }

        @Override
        public Object next() {
          if (at >= end) {
            throw new NoSuchElementException();
          }
          source.reset(bytes, at, end);
          Object value = codec.readValue(group, source);
          at = Math.max(at + 1, source.position());
          return value;
        }
      };
    }
  }

  /** A combiner runs any number of times, so it may have no effect but its output. */
  private static final class CombinerLink extends Link {
    private final TaskState task;
    private final String phase;

    CombinerLink(TaskState task, Job.Mapping mapping, Output next) {
      super(task, mapping, next);
      this.task = task;
      phase = mapping.scope().phase();
    }

    @Override
    public void write(Handle pipe, @Nullable Object record) {
      throw task.fail(
          phase,
          new Misuse(
              "a combiner cannot write a further output, as it runs any number of times. Do that"
                  + " in the reducer"));
    }

    @Override
    public void count(String name, long amount) {}

    @Override
    public @Nullable String inputPath() {
      return null;
    }
  }
}
