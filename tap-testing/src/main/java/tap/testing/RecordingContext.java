package tap.testing;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import tap.BaseMapper;
import tap.BaseReducer;
import tap.Lookup;
import tap.Pipe;
import tap.Spool;
import tap.TapContext;
import tap.TimePeriod;
import tap.type.Key;
import tap.type.RecordType;

/**
 * A context that keeps a snapshot of each write, for testing one mapper or reducer without a
 * pipeline. The code under test is not copied, so it may hold a mock.
 *
 * <pre>{@code
 * RecordingContext<Count> context = new RecordingContext<>(Count.class);
 * context.map(new Tokenize(), List.of("a b"));
 * assertRows(context.written()).areInOrder(new Count("a", 1), new Count("b", 1));
 * }</pre>
 */
public final class RecordingContext<Out> implements TapContext<Out> {
  private final RecordType<Out> type;
  private final ListSpool<Out> written;
  private final Map<Pipe<?>, ListSpool<?>> further = new HashMap<>();
  private final Map<Pipe<?>, ListSpool<?>> sides = new HashMap<>();
  private final Map<String, Long> counters = new TreeMap<>();
  private final Map<String, String> parameters = new HashMap<>();
  private @Nullable String inputPath;

  /** A context for code that writes a class. */
  public RecordingContext(Class<Out> type) {
    this(RecordType.of(type));
  }

  /** A context for code that writes any record type. */
  public RecordingContext(RecordType<Out> type) {
    this.type = type;
    this.written = new ListSpool<>(type);
  }

  /** Sets a parameter for {@link #get}. */
  public RecordingContext<Out> with(String key, Object value) {
    parameters.put(key, value.toString());
    return this;
  }

  /** Gives the records of a side input. */
  public <T> RecordingContext<Out> with(Pipe<T> side, Iterable<? extends T> records) {
    ListSpool<T> spool = new ListSpool<>(side.type());
    records.forEach(spool::add);
    sides.put(side, spool);
    return this;
  }

  /** Sets the period, in UTC, such as {@code 2026-12-30} or {@code 2026-12-30T05}. */
  public RecordingContext<Out> withPeriod(String date) {
    return with(TimePeriod.SETTING, TimePeriod.parse(date, ZoneOffset.UTC) + " Z");
  }

  /** Sets what {@link #inputPath} gives. */
  public RecordingContext<Out> withInputPath(String path) {
    inputPath = path;
    return this;
  }

  /** Runs a mapper as a task would: {@code setup}, {@code map} for each record, {@code cleanup}. */
  public <In> RecordingContext<Out> map(
      BaseMapper<In, Out> mapper, Iterable<? extends In> records) {
    return call(
        () -> {
          mapper.setup(this);
          for (In record : records) {
            if (type.isMutable()) {
              mapper.map(record, type.newInstance(), this);
            } else {
              mapper.map(record, this);
            }
          }
          mapper.cleanup(this);
          return this;
        });
  }

  /** Runs a reducer on groups as a task would. As there, each group can be iterated only once. */
  @SafeVarargs
  public final <In> RecordingContext<Out> reduce(
      BaseReducer<In, Out> reducer, Iterable<? extends In>... groups) {
    List<Iterable<In>> once = new ArrayList<>();
    for (Iterable<? extends In> group : groups) {
      once.add(once(group));
    }
    return call(
        () -> {
          reducer.setup(this);
          for (Iterable<In> group : once) {
            if (type.isMutable()) {
              reducer.reduce(group, type.newInstance(), this);
            } else {
              reducer.reduce(group, this);
            }
          }
          reducer.cleanup(this);
          return this;
        });
  }

  /** What was written to the main output, each record as it was at that moment. */
  public List<Out> written() {
    return written.toList();
  }

  /** What was written to a further output. */
  public <T> List<T> written(Pipe<T> pipe) {
    return output(pipe).toList();
  }

  /** The counters, by name. */
  public Map<String, Long> counters() {
    return Collections.unmodifiableMap(counters);
  }

  @Override
  public void write(Out out) {
    written.add(out);
  }

  @Override
  public <T> void write(Pipe<T> pipe, T record) {
    output(pipe).add(record);
  }

  @Override
  @SuppressWarnings("unchecked")
  public <T> Iterable<T> read(Pipe<T> pipe) {
    ListSpool<?> records = sides.get(pipe);
    if (records == null) {
      throw new IllegalStateException(
          pipe + " has no records here. Give them with with(pipe, records)");
    }
    return (Iterable<T>) records;
  }

  @Override
  public <P, T> Lookup<P, T> lookup(
      Pipe<T> pipe, Key<T, ?> key, RecordType<P> probeType, Key<P, ?> probeKey) {
    return new ScanningLookup<>(read(pipe), key.bind(pipe.type()), probeKey.bind(probeType));
  }

  @Override
  public <T> Spool<T> spool(RecordType<T> type) {
    return new ListSpool<>(type);
  }

  @Override
  public void count(String name, long n) {
    counters.merge(name, n, Long::sum);
  }

  @Override
  public @Nullable String get(String key) {
    return parameters.get(key);
  }

  @Override
  public @Nullable String inputPath() {
    return inputPath;
  }

  @Override
  public String splitId() {
    return "0";
  }

  @Override
  public int splitIndex() {
    return 0;
  }

  @SuppressWarnings("unchecked")
  private <T> ListSpool<T> output(Pipe<T> pipe) {
    return (ListSpool<T>) further.computeIfAbsent(pipe, unused -> new ListSpool<>(pipe.type()));
  }

  private static <In> Iterable<In> once(Iterable<? extends In> group) {
    List<In> records = new ArrayList<>();
    group.forEach(records::add);
    Iterator<Iterator<In>> passes = List.of(records.iterator()).iterator();
    return () -> {
      if (!passes.hasNext()) {
        throw new IllegalStateException(
            "a group can be iterated only once. To go over it again, add it to a spool");
      }
      return passes.next();
    };
  }

  private static <R> R call(Callable<R> task) {
    try {
      return task.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException("the code under test threw " + e, e);
    }
  }
}
