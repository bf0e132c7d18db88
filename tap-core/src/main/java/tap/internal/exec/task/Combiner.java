package tap.internal.exec.task;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tap.Pipe;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.exec.Job;
import tap.internal.exec.Misuse;
import tap.internal.exec.shuffle.Bytes;
import tap.type.RecordType;

/**
 * Runs the user's combiner from encoded values to encoded values, and holds it to its rules. A
 * value that encodes to nothing takes one byte here, so that values can be counted.
 */
final class Combiner {
  /** The values that the last {@link #combine} gave. */
  final ByteSink combined = new ByteSink(256);

  int combinedValues;

  private final TaskState task;
  private final ShuffleCodec codec;
  private final RecordType<Object> type;
  private final ReducerContext link;
  private final ByteSink scratch = new ByteSink(64);
  private final ByteSource source = new ByteSource();
  private @Nullable Values current;

  Combiner(TaskState task, Job.Shuffle shuffle, ShuffleCodec codec) {
    this.task = task;
    this.codec = codec;
    type = shuffle.grouping().type().erased();
    link = new CombinerContext(task, shuffle, this::keep);
    link.open();
  }

  void encode(@Nullable Object record, ByteSink out) {
    int start = out.size();
    codec.writeValue(record, out);
    if (out.size() == start) {
      out.writeByte(0);
    }
  }

  /** A key's values: those in a range of an array, and then {@code repeats} times another. */
  Values values(ByteSink key, byte[] bytes, int from, int length, byte[] repeated, int repeats) {
    return new Values(key, bytes, from, from + length, repeated, repeats);
  }

  void combine(Values values) {
    Supplier<String> where = task.where;
    combined.clear();
    combinedValues = 0;
    current = values;
    task.where = values;
    link.accept(codec.sorts() ? sorted(values) : values);
    task.check();
    task.where = where;
    current = null;
  }

  private List<Object> sorted(Values values) {
    List<Map.Entry<byte[], Object[]>> keyed = new ArrayList<>();
    for (Object value : values) {
      scratch.clear();
      codec.writeSortKey(value, scratch);
      keyed.add(Map.entry(scratch.toByteArray(), new Object[] {value}));
    }
    keyed.sort(Map.Entry.comparingByKey(Arrays::compareUnsigned));
    return keyed.stream().map(entry -> entry.getValue()[0]).toList();
  }

  private void keep(@Nullable Object record) {
    if (current == null) {
      throw new Misuse("a combiner may write only from reduce, as it runs any number of times");
    }
    scratch.clear();
    codec.writeGroupKey(record, scratch);
    if (scratch.size() != current.keyLength
        || !Bytes.equal(scratch.array(), 0, current.key, 0, scratch.size())) {
      throw new Misuse(
          "the combiner wrote a record with key "
              + codec.showKeyOf(record)
              + ". It must keep its group's key: copy the key's fields to what it writes");
    }
    encode(record, combined);
    combinedValues++;
  }

  void close() {
    link.close();
  }

  /** Decodes values as they are asked for. As a supplier, it says where a failure happened. */
  final class Values implements Iterable<Object>, Supplier<String> {
    private final byte[] key;
    private final int keyLength;
    private final Object[] group;
    private final byte[] bytes;
    private final int from;
    private final int end;
    private final byte[] repeated;
    private final int repeats;
    // The repeated value, which is quicker to copy than to decode.
    private final @Nullable Object model;

    private Values(ByteSink key, byte[] bytes, int from, int end, byte[] repeated, int repeats) {
      this.key = key.array();
      this.keyLength = key.size();
      this.bytes = bytes;
      this.from = from;
      this.end = end;
      this.repeated = repeated;
      this.repeats = repeats;
      source.reset(this.key, 0, keyLength);
      group = codec.readGroup(source);
      model = repeats > 1 ? decodeRepeated() : null;
    }

    private Object decodeRepeated() {
      source.reset(repeated, 0, repeated.length);
      return codec.readValue(group, source);
    }

    @Override
    public String get() {
      return "while combining " + ShuffleCodec.inGroup(codec.showKeyOf(iterator().next()));
    }

    @Override
    public Iterator<Object> iterator() {
      return new Iterator<>() {
        private int at = from;
        private int left = repeats;

        @Override
        public boolean hasNext() {
          return at < end || left > 0;
        }

        @Override
        public Object next() {
          if (at < end) {
            source.reset(bytes, at, end);
            Object value = codec.readValue(group, source);
            at = Math.max(at + 1, source.position());
            return value;
          }
          if (left-- <= 0) {
            throw new NoSuchElementException();
          }
          return left == 0 || model == null ? decodeRepeated() : type.copy(model);
        }
      };
    }
  }

  /** A combiner runs any number of times, so it may have no effect but its output. */
  private static final class CombinerContext extends ReducerContext {
    CombinerContext(TaskState task, Job.Shuffle shuffle, Downstream next) {
      super(
          task,
          shuffle.scope(),
          Objects.requireNonNull(shuffle.grouping().combiner()),
          shuffle.grouping().type(),
          Set.of(),
          next);
    }

    @Override
    public <T> void write(Pipe<T> pipe, T record) {
      throw fail(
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
