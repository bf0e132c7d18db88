package tap.query.op;

import tap.Aggregate;
import tap.query.MergeableAggregator;
import tap.query.Tuple;
import tap.relational.Aggregates;
import tap.type.RecordType;

/** One of the relations' {@link Aggregates} as an aggregator with one output. */
abstract class BuiltInAggregator extends MergeableAggregator<Object> {
  private static final long serialVersionUID = 1;

  private final Aggregate<Object, Object, ?> aggregate;
  private final boolean ofNumbers;

  /** With the scope of one column, it aggregates that column's numbers; otherwise the tuples. */
  @SuppressWarnings("unchecked") // It is given only the accumulators that it made.
  BuiltInAggregator(Scope scope, Aggregate<Object, ?, ?> aggregate) {
    super(scope);
    this.aggregate = (Aggregate<Object, Object, ?>) aggregate.fittedTo(RecordType.any());
    this.ofNumbers = scope == Scope.EACH_COLUMN;
  }

  @Override
  public final RecordType<Object> accumulatorType() {
    return aggregate.accumulatorType();
  }

  @Override
  public final Object create() {
    return aggregate.create();
  }

  @Override
  public final Object add(Object accumulator, Tuple inputs) {
    return aggregate.add(accumulator, ofNumbers ? Numbers.require(inputs.get(0)) : inputs);
  }

  @Override
  public final Object merge(Object earlier, Object later) {
    return aggregate.merge(earlier, later);
  }

  @Override
  public final Tuple finish(Object accumulator) {
    return new Tuple(new Object[] {aggregate.finish(accumulator)});
  }
}
