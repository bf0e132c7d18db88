package tap.testing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.BaseReducer;
import tap.Lookup;
import tap.Pipe;
import tap.Spool;
import tap.TapContext;
import tap.internal.plan.Recipe;
import tap.type.Key;
import tap.type.RecordType;

/**
 * A reducer that first puts its whole group through the combiner in a chosen shape. The engine's
 * own combining is off meanwhile, so that the shape is exactly this one.
 */
record Recombining(
    Recipe<BaseReducer<?, ?>> combiner,
    Recipe<BaseReducer<?, ?>> reducer,
    RecordType<?> type,
    Way way)
    implements Recipe<BaseReducer<?, ?>> {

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
  public BaseReducer<?, ?> create() {
    return new Both(this);
  }

  /** One task's copy of a reducer, with the type of its {@code out} argument. */
  private record Copy(BaseReducer<Object, Object> code, @Nullable RecordType<?> out) {
    @SuppressWarnings("unchecked")
    Copy(Recipe<BaseReducer<?, ?>> recipe) {
      this((BaseReducer<Object, Object>) recipe.create(), recipe.out());
    }

    void reduce(List<Object> records, TapContext<Object> context) throws Exception {
      if (out == null) {
        code.reduce(records, context);
      } else {
        code.reduce(records, out.newInstance(), context);
      }
    }
  }

  @SuppressWarnings("serial") // Made inside a task, and never copied.
  private static final class Both extends BaseReducer<Object, Object> {
    private final Copy combiner;
    private final Copy reducer;
    private final ListSpool<Object> combined;
    private final Way way;
    private @Nullable Diverted diverted;

    Both(Recombining recipe) {
      combiner = new Copy(recipe.combiner());
      reducer = new Copy(recipe.reducer());
      combined = new ListSpool<>(recipe.type().erased());
      way = recipe.way();
    }

    @Override
    public void setup(TapContext<Object> context) throws Exception {
      diverted = new Diverted(context, combined);
      combiner.code().setup(diverted);
      reducer.code().setup(context);
    }

    @Override
    public void reduce(Iterable<Object> group, TapContext<Object> context) throws Exception {
      List<Object> records = new ArrayList<>();
      group.forEach(records::add);
      List<Object> rest = records.isEmpty() ? records : shrink(records);
      if (records.isEmpty() || !rest.isEmpty()) {
        reducer.reduce(rest, context);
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
      combiner.reduce(records, Objects.requireNonNull(diverted));
      return combined.toList();
    }

    @Override
    public void cleanup(TapContext<Object> context) throws Exception {
      combiner.code().cleanup(Objects.requireNonNull(diverted));
      reducer.code().cleanup(context);
    }
  }

  /** The task's context as a combiner has it: writes are kept here, and counts are dropped. */
  private record Diverted(TapContext<Object> task, ListSpool<Object> written)
      implements TapContext<Object> {
    @Override
    public void write(Object record) {
      written.add(record);
    }

    @Override
    public <T> void write(Pipe<T> pipe, T record) {
      throw new IllegalStateException("a combiner cannot write to a further output");
    }

    @Override
    public <T> Iterable<T> read(Pipe<T> pipe) {
      return task.read(pipe);
    }

    @Override
    public <P, T> Lookup<P, T> lookup(
        Pipe<T> pipe, Key<T, ?> key, RecordType<P> probe, Key<P, ?> probeKey) {
      return task.lookup(pipe, key, probe, probeKey);
    }

    @Override
    public <T> Spool<T> spool(RecordType<T> type) {
      return task.spool(type);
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
