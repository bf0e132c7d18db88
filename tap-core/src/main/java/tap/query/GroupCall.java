package tap.query;

import java.util.Iterator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.type.Row;

/** An aggregator of either kind, or a buffer, at work in one task after the shuffle. */
final class GroupCall {
  private final Call call;
  private final FlowProcess process;
  private final CallState state;
  private @Nullable Object accumulator;

  /** What {@code results} threw into the operation's call to its collector. */
  private @Nullable RuntimeException downstream;

  GroupCall(Call call, FlowProcess process, TupleEntryCollector results) {
    this.call = call;
    this.process = process;
    this.state = new CallState(call.inputs().names(), tuple -> collect(tuple, results));
    call.operation().prepare(process, state);
  }

  private void collect(Tuple tuple, TupleEntryCollector results) {
    try {
      call.checkWidth(tuple);
      results.add(tuple);
    } catch (RuntimeException e) {
      downstream = e;
      throw e;
    }
  }

  void start(TupleEntry group) {
    state.group = group;
    if (call.operation() instanceof CascalogAggregator aggregator) {
      attempt(() -> aggregator.start(process, state), group);
    } else {
      accumulator = MergedAggregates.aggregator(call).create();
    }
  }

  void add(Row row) {
    TupleEntry inputs = call.inputs().entry(row);
    state.arguments = inputs;
    attempt(this::addInputs, inputs.getTuple());
  }

  private void addInputs() {
    if (call.operation() instanceof CascalogAggregator aggregator) {
      aggregator.aggregate(process, state);
    } else {
      accumulator =
          MergedAggregates.aggregator(call)
              .add(Objects.requireNonNull(accumulator), state.arguments.getTuple());
    }
  }

  void complete() {
    attempt(this::addResults, state.group);
  }

  private void addResults() {
    if (call.operation() instanceof CascalogAggregator aggregator) {
      aggregator.complete(process, state);
    } else {
      Object whole = Objects.requireNonNull(accumulator);
      state.getOutputCollector().add(MergedAggregates.aggregator(call).finish(whole));
    }
  }

  /** Gives a buffer a whole group. */
  void operate(TupleEntry group, Iterator<Row> rows) {
    state.group = group;
    state.rows =
        new Iterator<>() {
          @Override
          public boolean hasNext() {
            return rows.hasNext();
          }

          @Override
          public TupleEntry next() {
            return call.inputs().entry(rows.next());
          }
        };
    attempt(() -> ((CascalogBuffer) call.operation()).operate(process, state), group);
  }

  void cleanup() {
    call.operation().cleanup(process, state);
  }

  private void attempt(Runnable work, Object subject) {
    try {
      work.run();
    } catch (Exception | AssertionError e) {
      if (downstream == null) {
        throw call.failed(e, subject);
      }
    }
    if (downstream != null) {
      throw downstream;
    }
  }
}
