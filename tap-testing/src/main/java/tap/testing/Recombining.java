package tap.testing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.internal.plan.Handle;
import tap.internal.plan.Operator;
import tap.internal.plan.Recipe;
import tap.internal.plan.StepContext;
import tap.type.Key;
import tap.type.RecordType;

/**
 * A reducer that first puts its whole group through the combiner in a chosen shape. The engine's
 * own combining is off meanwhile, so that the shape is exactly this one.
 */
record Recombining(
    Recipe<Operator<?, ?>> combiner, Recipe<Operator<?, ?>> reducer, RecordType<?> type, Way way)
    implements Recipe<Operator<?, ?>> {

  enum Way {
    NEVER(
        " is not associative, or the reducer relies on it: the rows change when it does not run."),
    SINGLY(" is not associative: the rows change when it runs on each record alone."),
    IN_HALVES(" is not associative: the rows change when it runs again on its own output."),
    BACKWARDS(" is not commutative: the rows change when it gets a group in reverse.");

    final String blame;

    Way(String blame) {
      this.blame = blame;
    }
  }

  @Override
  public List<Object> code() {
    List<Object> code = new ArrayList<>(combiner.code());
    code.addAll(reducer.code());
    return code;
  }

  @Override
  @SuppressWarnings("unchecked")
  public Operator<?, ?> create() {
    return new Both(
        (Operator<Iterable<Object>, Object>) combiner.create(),
        (Operator<Iterable<Object>, Object>) reducer.create(),
        type.erased(),
        way);
  }

  private static final class Both implements Operator<Iterable<Object>, Object> {
    private final Operator<Iterable<Object>, Object> combiner;
    private final Operator<Iterable<Object>, Object> reducer;
    private final ListSpool<Object> combined;
    private final Way way;

    Both(
        Operator<Iterable<Object>, Object> combiner,
        Operator<Iterable<Object>, Object> reducer,
        RecordType<Object> type,
        Way way) {
      this.combiner = combiner;
      this.reducer = reducer;
      this.combined = new ListSpool<>(type);
      this.way = way;
    }

    @Override
    public void open(StepContext<Object> task) throws Exception {
      combiner.open(new Diverted(task, combined));
      reducer.open(task);
    }

    @Override
    public void accept(Iterable<Object> group) throws Exception {
      List<Object> records = new ArrayList<>();
      group.forEach(records::add);
      List<Object> rest = records.isEmpty() ? records : shrink(records);
      if (records.isEmpty() || !rest.isEmpty()) {
        reducer.accept(rest);
      }
    }

    private List<Object> shrink(List<Object> records) throws Exception {
      List<Object> rest = new ArrayList<>();
      switch (way) {
        case NEVER -> rest.addAll(records);
        case SINGLY -> {
          for (Object record : records) {
            rest.addAll(combine(Collections.singletonList(record)));
          }
        }
        case IN_HALVES -> rest.addAll(inHalves(records));
        case BACKWARDS -> {
          Collections.reverse(records);
          rest.addAll(combine(records));
        }
      }
      return rest;
    }

    private List<Object> inHalves(List<Object> records) throws Exception {
      int half = records.size() / 2;
      if (half == 0) {
        return records;
      }
      List<Object> both = new ArrayList<>(inHalves(records.subList(0, half)));
      both.addAll(inHalves(records.subList(half, records.size())));
      return both.isEmpty() ? both : combine(both);
    }

    private List<Object> combine(List<Object> records) throws Exception {
      combined.clear();
      combiner.accept(records);
      return combined.toList();
    }

    @Override
    public void close() throws Exception {
      combiner.close();
      reducer.close();
    }
  }

  /** The task's context as a combiner has it: writes are kept here, and counts are dropped. */
  private record Diverted(StepContext<Object> task, ListSpool<Object> written)
      implements StepContext<Object> {
    @Override
    public void write(Object record) {
      written.add(record);
    }

    @Override
    public void write(Handle pipe, @Nullable Object record) {
      throw new IllegalStateException("a combiner cannot write to a further output");
    }

    @Override
    public <T> Iterable<T> read(Handle pipe) {
      return task.read(pipe);
    }

    @Override
    public <P, T> Index<P, T> index(
        Handle pipe, Key<T, ?> key, RecordType<P> probe, Key<P, ?> probeKey) {
      return task.index(pipe, key, probe, probeKey);
    }

    @Override
    public <T> Buffer<T> buffer(RecordType<T> type) {
      return task.buffer(type);
    }

    @Override
    public void count(String name, long amount) {}

    @Override
    public @Nullable String get(String key) {
      return task.get(key);
    }

    @Override
    public @Nullable String inputPath() {
      return task.inputPath();
    }

    @Override
    public String splitId() {
      return task.splitId();
    }

    @Override
    public int splitIndex() {
      return task.splitIndex();
    }
  }
}
