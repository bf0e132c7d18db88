package tap.internal.exec.task;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import tap.Lookup;
import tap.format.Pushdown;
import tap.internal.codec.ByteSource;
import tap.internal.codec.Codec;
import tap.internal.exec.Job;
import tap.internal.exec.index.LongIndex;
import tap.internal.exec.index.LongIndexBuild;
import tap.internal.exec.index.Segment;
import tap.internal.plan.Frozen;
import tap.type.BoundKey;
import tap.type.Field;
import tap.type.Key;
import tap.type.KeyPart;
import tap.type.Kind;
import tap.type.RecordType;

/** One task's view of a side input that is indexed by one whole number, or by two small ones. */
final class LongLookup<P, T> implements Lookup<P, T> {
  private static final long NULL = Long.MIN_VALUE;
  // Stands for each key that a long cannot hold. A side input with one is left to the general
  // index.
  private static final long UNFIT = Long.MIN_VALUE + 1;

  private final LongIndex index;
  private final List<KeyPart<P>> probeKey;
  private final Consumer<Pushdown.KeyFilter> scan;
  private final Codec<T> codec;
  private final ByteSource source = new ByteSource();

  private LongLookup(
      LongIndex index,
      List<KeyPart<P>> probeKey,
      Codec<T> codec,
      Consumer<Pushdown.KeyFilter> scan) {
    this.scan = scan;
    this.index = index;
    this.probeKey = probeKey;
    this.codec = codec;
  }

  /** Returns null if the keys are of another kind, or the index does not fit in memory. */
  @SuppressWarnings("unchecked")
  static <P, T> @Nullable LongLookup<P, T> of(
      TaskState task,
      String phase,
      Job.Side side,
      Key<T, ?> key,
      BoundKey<P, ?> probe,
      Consumer<Pushdown.KeyFilter> scan)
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
                    bound.parts(),
                    codec,
                    build));
    if (index == null) {
      return null;
    }
    task.indexed(side, index.size());
    return new LongLookup<>(index, probe.parts(), codec, scan);
  }

  private static boolean isLong(BoundKey<?, ?> key) {
    boolean whole = key.parts().size() == 1 || key.parts().size() == 2;
    for (KeyPart<?> part : key.parts()) {
      whole &= part.type().kind().isWholeNumber() && part.type().kind() != Kind.BIG_INTEGER;
    }
    return whole;
  }

  /** A record's key as a long. Two parts take half of its bits each. */
  private static <R> long pack(List<KeyPart<R>> key, R record) {
    Number first = (Number) key.get(0).get(record);
    if (key.size() == 1) {
      return first == null ? NULL : Math.max(first.longValue(), UNFIT);
    }
    Number second = (Number) key.get(1).get(record);
    if (first == null || second == null) {
      return UNFIT;
    }
    long high = first.longValue();
    long low = second.longValue();
    return high == (int) high && low == (int) low
        ? Math.max((high << 32) | (low & 0xFFFFFFFFL), UNFIT)
        : UNFIT;
  }

  private static <T> boolean fill(
      Segment segment,
      Iterator<T> records,
      List<KeyPart<T>> key,
      Codec<T> codec,
      LongIndexBuild build) {
    long reserved = 0;
    while (records.hasNext()) {
      T record = records.next();
      long packed = pack(key, record);
      if (packed == UNFIT) {
        return false;
      }
      codec.write(record, segment.add(packed));
      long bytes = segment.bytes();
      if (bytes > reserved && !build.reserve(bytes - reserved)) {
        return false;
      }
      reserved = bytes;
    }
    return true;
  }

  private int rank(P probe) {
    return index.rank(pack(probeKey, probe));
  }

  @Override
  public void skipUnmatchedInput() {
    for (int part = 0; part < probeKey.size(); part++) {
      KeyPart<P> key = probeKey.get(part);
      Optional<Field> field = key.sameField();
      if (field.isPresent() && key.recordType().isPlainClass()) {
        LongPredicate test = probeKey.size() == 1 ? index.keys() : index.halves(part == 0);
        scan.accept(new Pushdown.KeyFilter(field.get().name(), test));
      }
    }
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
