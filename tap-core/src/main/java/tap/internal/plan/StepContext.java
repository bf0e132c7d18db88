package tap.internal.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.Key;
import tap.type.RecordType;

/** What a task offers to one operator. The public {@code TapContext} documents each method. */
public interface StepContext<O> {
  void write(O record);

  void write(Handle pipe, @Nullable Object record);

  <T> Iterable<T> read(Handle pipe);

  <P, T> Index<P, T> index(Handle pipe, Key<T, ?> key, RecordType<P> probe, Key<P, ?> probeKey);

  <T> Buffer<T> buffer(RecordType<T> type);

  void count(String name, long amount);

  @Nullable String get(String key);

  @Nullable String inputPath();

  String splitId();

  int splitIndex();

  /** A side input by key. */
  interface Index<P, T> {
    Iterable<T> matches(P probe);

    boolean contains(P probe);

    int batchSize();

    List<Iterable<T>> matchesOfEach(List<P> probes);
  }

  /** A list that moves to disk when it outgrows its memory. */
  interface Buffer<T> extends Iterable<T> {
    void add(T record);

    long size();

    void clear();
  }
}
