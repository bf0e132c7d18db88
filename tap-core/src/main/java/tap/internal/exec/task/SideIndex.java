package tap.internal.exec.task;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import tap.Lookup;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.codec.GroupedCodec;
import tap.internal.codec.KeyWriter;
import tap.internal.exec.Job;
import tap.internal.exec.Misuse;
import tap.internal.exec.shuffle.HashIndex;
import tap.internal.plan.Frozen;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.RecordType;

/** One task's view of an indexed side input. */
final class SideIndex<P, T> implements Lookup<P, T> {
  private static final int BATCH = 128;
  // Below this the index is in the cache, and searching at once lets a failure name its input line.
  private static final int SMALL_INDEX = 1 << 15;

  private final TaskState task;
  private final HashIndex index;
  private final KeyWriter<P> probeKey;
  private final GroupedCodec<T> codec;
  private final ByteSink bytes = new ByteSink(64);
  private final ByteSource source = new ByteSource();

  @SuppressWarnings("unchecked")
  SideIndex(TaskState task, Job.Side side, Iterable<T> records, Key<T, ?> key, BoundKey<P, ?> probe)
      throws IOException {
    RecordType<T> type = (RecordType<T>) side.type();
    BoundKey<T, ?> bound = key.bind(type);
    if (!bound.canEqual(probe)) {
      throw new Misuse(
          "lookup: keys of %s and %s are never equal. Convert one"
              .formatted(bound.type(), probe.type()));
    }
    this.task = task;
    probeKey = KeyWriter.of(probe);
    codec = GroupedCodec.of(type, bound);
    index =
        task.host.index(side, Frozen.of(key), empty -> fill(empty, records, KeyWriter.of(bound)));
    task.indexed(side, index.size());
  }

  private void fill(HashIndex empty, Iterable<T> records, KeyWriter<T> key) throws IOException {
    for (T record : records) {
      bytes.clear();
      key.write(record, bytes);
      int keyLength = bytes.size();
      codec.write(record, bytes);
      empty.add(bytes.array(), keyLength, bytes.size() - keyLength);
    }
  }

  private long last(P probe) {
    bytes.clear();
    probeKey.write(probe, bytes);
    bytes.ensure(16);
    return index.last(bytes.array(), bytes.size());
  }

  @Override
  public boolean contains(P probe) {
    return last(probe) != HashIndex.NONE;
  }

  @Override
  public Iterable<T> matches(P probe) {
    return endingAt(last(probe));
  }

  @Override
  public int batchSize() {
    return index.size() < SMALL_INDEX ? 1 : BATCH;
  }

  @Override
  public List<Iterable<T>> matchesOfEach(List<P> probes) {
    task.holdsBack = true;
    int[] starts = new int[probes.size() + 1];
    bytes.clear();
    for (int i = 0; i < probes.size(); i++) {
      probeKey.write(probes.get(i), bytes);
      starts[i + 1] = bytes.size();
    }
    bytes.ensure(16);
    List<Iterable<T>> matches = new ArrayList<>(probes.size());
    for (long last : index.lastOfEach(bytes.array(), starts)) {
      matches.add(endingAt(last));
    }
    return matches;
  }

  private Iterable<T> endingAt(long last) {
    return last == HashIndex.NONE ? List.of() : () -> new Matches(last);
  }

  private final class Matches implements Iterator<T> {
    private final long last;
    private long next;

    Matches(long last) {
      this.last = last;
      next = index.next(last);
    }

    @Override
    public boolean hasNext() {
      return next != HashIndex.NONE;
    }

    @Override
    public T next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      int keyLength = index.keyLength(next);
      index.copy(next, bytes);
      next = next == last ? HashIndex.NONE : index.next(next);
      source.reset(bytes.array(), 0, keyLength);
      Object[] group = codec.readGroup(source);
      source.reset(bytes.array(), keyLength, bytes.size());
      return codec.read(group, source);
    }
  }
}
