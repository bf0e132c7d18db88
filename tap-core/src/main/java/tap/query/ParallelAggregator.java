package tap.query;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A {@link ParallelAgg} as an aggregate. */
final class ParallelAggregator extends MergeableAggregator<ParallelAggregator.Partial> {
  private static final long serialVersionUID = 1;

  /** The result so far, which is null before the first row. */
  static final class Partial {
    @Nullable List<@Nullable Object> values;
  }

  private final ParallelAgg aggregator;

  ParallelAggregator(ParallelAgg aggregator) {
    super(Scope.ROWS);
    this.aggregator = aggregator;
  }

  @Override
  public void prepare(FlowProcess flowProcess, OperationCall call) {
    aggregator.prepare(flowProcess, call);
  }

  @Override
  public Partial create() {
    return new Partial();
  }

  @Override
  public Partial add(Partial partial, Tuple inputs) {
    return include(partial, aggregator.init(new ArrayList<>(inputs.toList())));
  }

  @Override
  public Partial merge(Partial earlier, Partial later) {
    return later.values == null ? earlier : include(earlier, later.values);
  }

  private Partial include(Partial partial, List<@Nullable Object> later) {
    // A copy, as the user's list may be shared, and combine may change what it is given.
    List<@Nullable Object> own = new ArrayList<>(later);
    partial.values =
        partial.values == null ? own : new ArrayList<>(aggregator.combine(partial.values, own));
    return partial;
  }

  @Override
  public Tuple finish(Partial partial) {
    return new Tuple(Objects.requireNonNull(partial.values).toArray());
  }

  @Override
  String label() {
    return label(aggregator.getClass());
  }
}
