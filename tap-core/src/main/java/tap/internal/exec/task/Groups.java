package tap.internal.exec.task;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.exec.StageResult;
import tap.internal.exec.shuffle.Bytes;
import tap.internal.exec.shuffle.RecordCursor;
import tap.internal.plan.Grouping;

/** Steps through sorted records group by group, and notes which groups are the heaviest. */
final class Groups {
  private record Heavy(byte[] first, int keyLength, long weight) {}

  private final RecordCursor records;
  private final ShuffleCodec codec;
  private final Grouping grouping;
  private final boolean weighted;
  private final ByteSource source = new ByteSource();
  private final List<Heavy> heaviest = new ArrayList<>();
  // The current group's key and first value, from which its key can be shown.
  private final ByteSink first = new ByteSink(64);
  private int keyLength;
  private long weight;
  private long toBeat;
  private boolean more;
  private boolean inGroup;
  private boolean taken;

  Groups(RecordCursor records, ShuffleCodec codec, Grouping grouping) throws IOException {
    this.records = records;
    this.codec = codec;
    this.grouping = grouping;
    weighted = grouping.combines();
    more = records.next();
  }

  /** Moves to the next group, past what is left of this one. */
  boolean nextGroup() throws IOException {
    while (hasValue()) {
      takeValue();
    }
    if (weight > toBeat) {
      noteHeavy();
    }
    weight = 0;
    if (more) {
      keyLength = records.groupLength;
      first.clear();
      first.write(records.bytes, records.from, keyLength);
      first.write(records.bytes, records.end() - records.valueLength, records.valueLength);
      inGroup = true;
    }
    return more;
  }

  /** The fields that the current group's key holds. */
  Object[] fields() {
    source.reset(first.array(), 0, keyLength);
    return codec.readGroup(source);
  }

  boolean hasValue() throws IOException {
    if (taken) {
      taken = false;
      more = records.next();
      inGroup =
          more
              && records.groupLength == keyLength
              && Bytes.equal(records.bytes, records.from, first.array(), 0, keyLength);
    }
    return inGroup;
  }

  /** The value that {@link #hasValue} found, after its weight. */
  ByteSource takeValue() {
    taken = true;
    int end = records.end();
    source.reset(records.bytes, end - records.valueLength, end);
    weight += weighted ? source.readVarInt() >>> 1 : 1;
    return source;
  }

  /** The current group's key, as text. */
  String key() {
    return show(first.array(), keyLength, first.size());
  }

  private String show(byte[] bytes, int valueStart, int end) {
    if (grouping.key() == null) {
      return codec.show(null);
    }
    ByteSource in = new ByteSource();
    in.reset(bytes, 0, valueStart);
    Object[] fields = codec.readGroup(in);
    in.reset(bytes, valueStart, end);
    if (weighted) {
      in.readVarInt();
    }
    return grouping.aggregation() != null
        ? codec.show(codec.readKeyValue(in))
        : codec.showKeyOf(codec.readValue(fields, in));
  }

  private void noteHeavy() {
    heaviest.add(new Heavy(Arrays.copyOf(first.array(), first.size()), keyLength, weight));
    heaviest.sort(Comparator.comparingLong(Heavy::weight).reversed());
    if (heaviest.size() >= StageResult.HEAVIEST) {
      heaviest.subList(StageResult.HEAVIEST, heaviest.size()).clear();
      toBeat = heaviest.get(StageResult.HEAVIEST - 1).weight();
    }
  }

  /** The keys with the most records, heaviest first. */
  Map<String, Long> heaviest() {
    Map<String, Long> keys = new LinkedHashMap<>();
    for (Heavy heavy : heaviest) {
      keys.putIfAbsent(
          show(heavy.first(), heavy.keyLength(), heavy.first().length), heavy.weight());
    }
    return keys;
  }
}
