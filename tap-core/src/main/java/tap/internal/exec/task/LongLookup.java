package tap.internal.exec.task;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;
import tap.Lookup;
import tap.internal.codec.ByteSource;
import tap.internal.codec.Codec;
import tap.internal.exec.Job;
import tap.internal.exec.index.LongIndex;
import tap.internal.exec.index.LongIndexBuild;
import tap.internal.exec.index.Segment;
import tap.internal.plan.Frozen;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.KeyPart;
import tap.type.Kind;
import tap.type.RecordType;

/** One task's view of a side input that is indexed by one whole number. */
final class LongLookup<P, T> implements Lookup<P, T> {
  // Stands for null. A side input that has this very key is left to the general index.
  private static final long NULL = Long.MIN_VALUE;

  private final LongIndex index;
  private final KeyPart<P> probeKey;
  private final Codec<T> codec;
  private final ByteSource source = new ByteSource();

  private LongLookup(LongIndex index, KeyPart<P> probeKey, Codec<T> codec) {
    this.index = index;
    this.probeKey = probeKey;
    this.codec = codec;
  }

  /** Returns null if the keys are of another kind, or the index does not fit in memory. */
  @SuppressWarnings("unchecked")
  static <P, T> @Nullable LongLookup<P, T> of(
      TaskState task, String phase, Job.Side side, Key<T, ?> key, BoundKey<P, ?> probe)
      throws IOException {
    RecordType<T> type = (RecordType<T>) side.type();
    BoundKey<T, ?> bound = key.bind(type);
    if (!isLong(bound) || !isLong(probe) || !bound.canEqual(probe)) {
      return null;
    }
    Codec<T> codec = Codec.of(type);
    LongIndexBuild build = task.host.longIndex(side, Frozen.of(key));
    LongIndex index =
        build.help(
            (split, segment) ->
                fill(
                    segment,
                    new SideReader<>(task, phase, side, split, split + 1),
                    bound.parts().get(0),
                    codec,
                    build));
    if (index == null) {
      return null;
    }
    task.indexed(side, index.size());
    return new LongLookup<>(index, probe.parts().get(0), codec);
  }

  private static boolean isLong(BoundKey<?, ?> key) {
    Kind kind = key.type().kind();
    return kind == Kind.LONG || kind == Kind.INT || kind == Kind.SHORT || kind == Kind.BYTE;
  }

  private static <T> boolean fill(
      Segment segment, Iterator<T> records, KeyPart<T> key, Codec<T> codec, LongIndexBuild build) {
    long reserved = 0;
    while (records.hasNext()) {
      T record = records.next();
      Number number = (Number) key.get(record);
      if (number != null && number.longValue() == NULL) {
        return false;
      }
      codec.write(record, segment.add(number == null ? NULL : number.longValue()));
      long bytes = segment.bytes();
      if (bytes > reserved && !build.reserve(bytes - reserved)) {
        return false;
      }
      reserved = bytes;
    }
    return true;
  }

  private int rank(P probe) {
    Number number = (Number) probeKey.get(probe);
    if (number == null) {
      return index.rank(NULL);
    }
    return number.longValue() == NULL ? LongIndex.ABSENT : index.rank(number.longValue());
  }

  @Override
  public boolean contains(P probe) {
    return rank(probe) != LongIndex.ABSENT;
  }

  @Override
  public Iterable<T> matches(P probe) {
    int rank = rank(probe);
    return rank == LongIndex.ABSENT ? List.of() : () -> new Matches(rank);
  }

  private final class Matches implements Iterator<T> {
    private final int end;
    private int next;

    Matches(int rank) {
      next = index.firstEntry(rank);
      end = index.firstEntry(rank + 1);
    }

    @Override
    public boolean hasNext() {
      return next < end;
    }

    @Override
    public T next() {
      if (next == end) {
        throw new NoSuchElementException();
      }
      return codec.read(index.read(next++, source));
    }
  }
}
