package tap.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.internal.plan.Aggregator;
import tap.internal.plan.Recipe;

/** An aggregate that only collects its group, and at the end folds it in a chosen shape. */
record Remerging(Recipe<Aggregator> aggregate, Way way) implements Recipe<Aggregator> {
  enum Way {
    FROM_THE_LEFT(
        " breaks its laws: the rows change when each record gets an accumulator of its own and these are merged. Check merge."),
    FROM_THE_RIGHT(
        " is not associative: the rows change when accumulators are merged from the right."),
    IN_HALVES(" is not associative: the rows change when the halves of a group are merged."),
    WITH_EMPTIES(
        " breaks its laws: the rows change when create() is merged in, which must make no difference.");

    final String blame;

    Way(String blame) {
      this.blame = blame;
    }
  }

  @Override
  public List<Object> code() {
    return aggregate.code();
  }

  @Override
  public Aggregator create() {
    Aggregator real = aggregate.create();
    return Aggregator.of(new Collecting(real, way), real.finisher());
  }

  private record Collecting(Aggregator aggregator, Way way)
      implements Aggregate<Object, Object, Object> {
    @Override
    public void setup(Function<String, @Nullable String> parameters) {
      aggregator.aggregate().setup(parameters);
    }

    @Override
    public Object create() {
      return new ArrayList<>();
    }

    @Override
    public Object add(Object accumulator, @Nullable Object record) {
      records(accumulator).add(record);
      return accumulator;
    }

    @Override
    public Object merge(Object earlier, Object later) {
      records(earlier).addAll(records(later));
      return earlier;
    }

    @Override
    public Object finish(Object accumulator) {
      List<Object> parts = new ArrayList<>();
      for (Object record : records(accumulator)) {
        if (way == Way.WITH_EMPTIES) {
          parts.add(aggregator.create());
        }
        parts.add(aggregator.add(aggregator.create(), record));
      }
      if (way == Way.WITH_EMPTIES || parts.isEmpty()) {
        parts.add(aggregator.create());
      }
      return aggregator.aggregate().finish(way == Way.IN_HALVES ? inHalves(parts) : inTurn(parts));
    }

    private Object inTurn(List<Object> parts) {
      boolean backwards = way == Way.FROM_THE_RIGHT;
      Object merged = parts.get(backwards ? parts.size() - 1 : 0);
      for (int i = 1; i < parts.size(); i++) {
        merged =
            backwards
                ? aggregator.merge(parts.get(parts.size() - 1 - i), merged)
                : aggregator.merge(merged, parts.get(i));
      }
      return merged;
    }

    private Object inHalves(List<Object> parts) {
      int half = parts.size() / 2;
      return half == 0
          ? parts.get(0)
          : aggregator.merge(
              inHalves(parts.subList(0, half)), inHalves(parts.subList(half, parts.size())));
    }

    @SuppressWarnings("unchecked")
    private static List<@Nullable Object> records(Object accumulator) {
      return (List<@Nullable Object>) accumulator;
    }
  }
}
