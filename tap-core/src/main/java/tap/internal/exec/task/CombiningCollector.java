package tap.internal.exec.task;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.exec.Job;
import tap.internal.exec.shuffle.Bytes;
import tap.internal.exec.shuffle.KeyTable;
import tap.internal.exec.shuffle.RecordSink;
import tap.internal.exec.shuffle.ValueBuffers;

/**
 * Gathers each key's encoded values for a combiner. They are those in the key's room, and then a
 * run: one short value and how often it came. A repeated value, the rule when counting or removing
 * duplicates, so costs one increment. When a room is full the combiner's output takes the place of
 * its content; a key that keeps coming gets more room, so that the combiner sees many values at
 * once.
 *
 * <p>An entry's first long is the run's value, with its length in the top byte, or 0. The second is
 * the room's address above the length of the run.
 *
 * <p>A value is sent after a varint: twice the number of mapped records that it stands for. In a
 * partial result, a whole entry may be sent as it is, uncombined. The varint is then twice the
 * room's records plus one, and is followed by the varints of the run's length and its value's size,
 * that value, and the room's content.
 */
final class CombiningCollector extends TableCollector {
  private static final int VALUE = 0;
  private static final int STATE = 1;
  private static final int RUN_BYTES = 7;
  private static final int LONG_RUN = 64;
  private static final int LONGEST_RUN = 0xFFFF;
  private static final int HOT_VALUES = 96;
  private static final int HOT_ROOM = 2048;
  // In a partial result, rooms this small are cheaper to copy than to combine.
  private static final int LOOSE_BYTES = 16;

  private final boolean partial;
  private final Combiner combiner;
  private final ByteSink key = new ByteSink(64);
  private final ByteSink listed = new ByteSink(256);
  private final ByteSource source = new ByteSource();
  private final byte[] runValue = new byte[8];

  CombiningCollector(TaskState task, Job.Shuffle shuffle, RecordSink sink, boolean partial)
      throws IOException {
    super(task, shuffle, sink);
    this.partial = partial;
    combiner = new Combiner(task, shuffle, codec);
  }

  @Override
  boolean hold(int rank, @Nullable Object record) {
    combiner.encode(record, batch);
    return true;
  }

  @Override
  void absorb(int count) throws IOException {
    if (merging) {
      for (int rank = 0; rank < count; rank++) {
        absorbSent(rank);
      }
      return;
    }
    for (int rank = extendRuns(0, count); rank < count; rank = extendRuns(rank + 1, count)) {
      int from = starts[rank] + keyLengths[rank];
      int length = starts[rank + 1] - from;
      if (length <= RUN_BYTES) {
        addRun(rank, from, length, 1);
      } else {
        addValues(rank, from, length, 1, 1);
      }
    }
  }

  /** The hot loop, with no slow path: it stops at the first record that does not extend a run. */
  private int extendRuns(int first, int count) {
    byte[] bytes = batch.array();
    int rank = first;
    for (; rank < count; rank++) {
      int from = starts[rank] + keyLengths[rank];
      int length = starts[rank + 1] - from;
      if (length > RUN_BYTES || !extend(table.find(rank), packed(bytes, from, length), 1)) {
        break;
      }
    }
    return rank;
  }

  private static long packed(byte[] bytes, int from, int length) {
    return Bytes.lowBytes(bytes, from, length) | (long) length << 56;
  }

  private boolean extend(int slot, long value, int repeats) {
    if (slot == KeyTable.NONE || table.get(slot, VALUE) != value) {
      return false;
    }
    long state = table.get(slot, STATE) + repeats;
    if ((int) state > LONGEST_RUN) {
      return false;
    }
    table.set(slot, STATE, state);
    return true;
  }

  private void absorbSent(int rank) throws IOException {
    int weight = afterKey(rank, source).readVarInt();
    int end = starts[rank + 1];
    if ((weight & 1) == 0) {
      int from = source.position();
      addValues(rank, from, Math.max(1, end - from), weight >>> 1, 1);
      return;
    }
    int repeats = source.readVarInt();
    int length = source.readVarInt();
    int from = source.position();
    if (from + length < end) {
      addValues(rank, from + length, end - from - length, weight >>> 1, 2);
    }
    if (repeats > 0) {
      addRun(rank, from, length, repeats);
    }
  }

  private void addRun(int rank, int from, int length, int repeats) throws IOException {
    long value = packed(batch.array(), from, length);
    int slot = table.find(rank);
    if (!extend(slot, value, repeats)) {
      startRun(rank, slot, value, repeats);
    }
  }

  private void startRun(int rank, int found, long value, int repeats) throws IOException {
    int slot = found == KeyTable.NONE ? insert(rank) : found;
    if (repeats(slot) > 0 && !makeRoom(slot, 0)) {
      flush();
      slot = findOrInsert(rank);
    }
    table.set(slot, VALUE, value);
    table.set(slot, STATE, table.get(slot, STATE) + repeats);
  }

  private void addValues(int rank, int from, int length, int records, int values)
      throws IOException {
    int slot = findOrInsert(rank);
    while (!makeRoom(slot, length)) {
      flush();
      slot = findOrInsert(rank);
    }
    rooms.append(room(slot), batch.array(), from, length);
    rooms.count(room(slot), records, values);
  }

  private int room(int slot) {
    return (int) (table.get(slot, STATE) >>> 32);
  }

  private int repeats(int slot) {
    return (int) table.get(slot, STATE);
  }

  /** Puts the run's value in {@link #runValue}, and gives its size. */
  private int loadRun(int slot) {
    long value = table.get(slot, VALUE);
    Bytes.putLong(runValue, 0, value);
    return (int) (value >>> 56);
  }

  /**
   * Moves an entry's run into its room, and frees so many bytes there. False, with no change, if
   * memory has run out.
   */
  private boolean makeRoom(int slot, int length) {
    int room = room(slot);
    int repeats = repeats(slot);
    int size = loadRun(slot);
    int capacity = rooms.capacity(room);
    long needed = (long) rooms.used(room) + (long) repeats * size + length;
    long plenty =
        Math.max(2L * length, Math.min((long) HOT_VALUES * Math.max(size, length), HOT_ROOM));
    boolean combines = needed > capacity && needed > plenty;
    if (combines) {
      combine(slot);
      needed = (long) combiner.combined.size() + length;
    }
    if (needed > (combines ? capacity / 2 : capacity)) {
      room = rooms.enlarge(room, Math.toIntExact(Math.max(needed + RUN_BYTES, 2L * capacity)));
      if (room == ValueBuffers.NONE) {
        return false;
      }
    }
    if (combines) {
      rooms.empty(room);
      rooms.append(room, combiner.combined.array(), 0, combiner.combined.size());
    }
    for (int i = 0; !combines && i < repeats; i++) {
      rooms.append(room, runValue, 0, size);
    }
    rooms.count(room, repeats, combines ? combiner.combinedValues : repeats);
    table.set(slot, VALUE, 0);
    table.set(slot, STATE, (long) room << 32);
    return true;
  }

  private void combine(int slot) {
    key.clear();
    table.writeKey(slot, key);
    int room = room(slot);
    int repeats = repeats(slot);
    loadRun(slot);
    byte[] page = room == ValueBuffers.NONE ? runValue : rooms.page(room);
    int start = room == ValueBuffers.NONE ? 0 : rooms.start(room);
    if (repeats < LONG_RUN) {
      combiner.combine(combiner.values(key, page, start, rooms.used(room), runValue, repeats));
      return;
    }
    listed.clear();
    listed.write(page, start, rooms.used(room));
    // Equal pieces of a run combine to equal results, so one piece is combined for all of them.
    int piece = (int) Math.sqrt(repeats);
    combiner.combine(combiner.values(key, runValue, 0, 0, runValue, piece));
    for (; repeats >= piece && combiner.combinedValues == 1; repeats -= piece) {
      listed.write(combiner.combined.array(), 0, combiner.combined.size());
    }
    combiner.combine(combiner.values(key, listed.array(), 0, listed.size(), runValue, repeats));
  }

  @Override
  void sendAlone(@Nullable Object record) throws IOException {
    outgoing.clear();
    codec.writeGroupKey(record, outgoing);
    sendValue(record, 1);
  }

  @Override
  void sendEntry(int slot) throws IOException {
    int room = room(slot);
    int repeats = repeats(slot);
    int records = ValueBuffers.plus(rooms.records(room), repeats);
    if (partial && rooms.used(room) <= LOOSE_BYTES) {
      sendUncombined(slot);
    } else if (rooms.values(room) + repeats > 1) {
      combine(slot);
      ByteSink combined = combiner.combined;
      send(slot, combined.array(), 0, combined.size(), combiner.combinedValues, records);
    } else if (repeats == 1) {
      send(slot, runValue, 0, loadRun(slot), 1, records);
    } else if (rooms.values(room) == 1) {
      send(slot, rooms.page(room), rooms.start(room), rooms.used(room), 1, records);
    }
  }

  private void sendUncombined(int slot) throws IOException {
    int room = room(slot);
    int size = loadRun(slot);
    int keyEnd = startWithKey(slot);
    outgoing.writeVarInt(2 * rooms.records(room) + 1);
    outgoing.writeVarInt(repeats(slot));
    outgoing.writeVarInt(size);
    outgoing.write(runValue, 0, size);
    if (room != ValueBuffers.NONE) {
      outgoing.write(rooms.page(room), rooms.start(room), rooms.used(room));
    }
    send(keyEnd, keyEnd);
  }

  /** Sends encoded values one by one. The first stands for all the records. */
  private void send(int slot, byte[] bytes, int from, int length, int values, int records)
      throws IOException {
    if (values == 1 && !codec.sorts()) {
      int keyEnd = startWithKey(slot);
      outgoing.writeVarInt(2 * records);
      outgoing.write(bytes, from, length);
      send(keyEnd, keyEnd);
      return;
    }
    key.clear();
    table.writeKey(slot, key);
    int weight = records;
    for (Object record : combiner.values(key, bytes, from, length, runValue, 0)) {
      startWithKey(slot);
      sendValue(record, weight);
      weight = 0;
    }
  }

  private void sendValue(@Nullable Object record, int records) throws IOException {
    int groupEnd = outgoing.size();
    codec.writeSortKey(record, outgoing);
    int keyEnd = outgoing.size();
    outgoing.writeVarInt(2 * records);
    codec.writeValue(record, outgoing);
    send(groupEnd, keyEnd);
  }

  @Override
  void finish() throws IOException {
    super.finish();
    combiner.close();
  }
}
