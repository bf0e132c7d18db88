package tap.internal.exec.lowering;

import org.jspecify.annotations.Nullable;
import tap.Lookup;
import tap.MapFunction;
import tap.Pipe;
import tap.Spool;
import tap.TapContext;
import tap.format.Pushdown;
import tap.internal.plan.Frozen;
import tap.type.Key;
import tap.type.RecordType;

/** A mapper that is known to be a filter, as a test of whether it would write a record. */
final class FilterTest implements Pushdown.Test {
  private static final long serialVersionUID = 1;

  private final Frozen<?> snapshot;

  /** It changes nothing, so all tasks may share it. */
  private transient volatile @Nullable MapFunction<Object, Object> filter;

  FilterTest(Frozen<?> snapshot) {
    this.snapshot = snapshot;
  }

  @Override
  @SuppressWarnings("unchecked")
  public boolean passes(Object record) {
    MapFunction<Object, Object> known = filter;
    if (known == null) {
      known = (MapFunction<Object, Object>) snapshot.peek();
      filter = known;
    }
    WriteDetector detector = new WriteDetector();
    try {
      known.map(record, detector);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    return detector.written;
  }

  /** A filter calls no other method of its context than {@code write}. */
  private static final class WriteDetector implements TapContext<Object> {
    boolean written;

    @Override
    public void write(Object out) {
      written = true;
    }

    @Override
    public <T> void write(Pipe<T> pipe, T record) {
      throw new UnsupportedOperationException();
    }

    @Override
    public <T> Iterable<T> read(Pipe<T> pipe) {
      throw new UnsupportedOperationException();
    }

    @Override
    public <P, T> Lookup<P, T> lookup(
        Pipe<T> pipe, Key<T, ?> key, RecordType<P> probeType, Key<P, ?> probeKey) {
      throw new UnsupportedOperationException();
    }

    @Override
    public <T> Spool<T> spool(RecordType<T> type) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void count(String name, long n) {
      throw new UnsupportedOperationException();
    }

    @Override
    public String get(String key) {
      throw new UnsupportedOperationException();
    }

    @Override
    public String inputPath() {
      throw new UnsupportedOperationException();
    }

    @Override
    public String splitId() {
      throw new UnsupportedOperationException();
    }

    @Override
    public int splitIndex() {
      throw new UnsupportedOperationException();
    }
  }
}
