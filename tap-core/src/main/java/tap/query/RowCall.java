package tap.query;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.BaseStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A filter or a function at work in one task, on the row in its {@link RowMapper}'s frame. */
final class RowCall implements Runnable, TupleEntryCollector {
  private final RowMapper.Step step;
  private final Call call;
  private final @Nullable Object[] frame;
  private final FlowProcess process;
  private final @Nullable Consumer<List<String>> trap;
  private final Runnable next;
  private final CallState state;

  /** With a trap, a row's results wait here, so that a trapped row gives none. */
  private final List<Tuple> held = new ArrayList<>();

  /** What the later steps threw into the operation's call to its collector. */
  private @Nullable RuntimeException downstream;

  RowCall(
      RowMapper.Step step,
      @Nullable Object[] frame,
      FlowProcess process,
      @Nullable Consumer<List<String>> trap,
      Runnable next) {
    this.step = step;
    this.call = step.call();
    this.frame = frame;
    this.process = process;
    this.trap = trap;
    this.next = next;
    this.state = new CallState(call.inputs().names(), this);
  }

  void prepare() {
    call.operation().prepare(process, state);
  }

  void cleanup() {
    call.operation().cleanup(process, state);
  }

  /** As a filter: whether the row passes. */
  boolean keeps() {
    Tuple inputs = call.inputs().tuple(frame);
    Object value;
    try {
      value = value(inputs);
      if (value instanceof Stream<?> results) {
        try (results) {
          value = results.anyMatch(result -> true);
        }
      }
    } catch (Exception | AssertionError e) {
      throw call.failed(e, inputs);
    }
    return call.outputs() == 0 ? CellValues.isTrue(value) : step.outputs().bind(0, value, frame);
  }

  /** As a function: runs the later steps for each result. */
  @Override
  public void run() {
    Tuple inputs = call.inputs().tuple(frame);
    try {
      operate(inputs);
    } catch (Exception | AssertionError e) {
      if (downstream == null) {
        held.clear();
        trapOrThrow(call.failed(e, inputs));
      }
    }
    if (downstream != null) {
      throw downstream;
    }
    if (!held.isEmpty()) {
      held.forEach(this::pass);
      held.clear();
    }
  }

  void trapOrThrow(RuntimeException problem) {
    if (trap == null || !(problem instanceof Call.Failure)) {
      throw problem;
    }
    trap.accept(step.bound());
  }

  private void operate(Tuple inputs) {
    if (call.operation() instanceof CascalogFunction function) {
      state.arguments = new TupleEntry(call.inputs().names(), inputs);
      function.operate(process, state);
      return;
    }
    Object value = value(inputs);
    if (value instanceof Stream<?> results) {
      try (results) {
        results.sequential().forEachOrdered(this::addValue);
      }
    } else {
      addValue(value);
    }
  }

  private @Nullable Object value(Tuple inputs) {
    if (call.operation() instanceof CascalogFilter filter) {
      state.arguments = new TupleEntry(call.inputs().names(), inputs);
      return filter.isKeep(process, state);
    }
    Object value = ((ValueFunction) call.operation()).apply(inputs);
    return value instanceof BaseStream<?, ?> numbers && !(value instanceof Stream<?>)
        ? StreamSupport.stream(numbers.spliterator(), false).onClose(numbers::close)
        : value;
  }

  private void addValue(@Nullable Object value) {
    if (value instanceof Tuple tuple) {
      add(tuple);
    } else if (value == null) {
      add(Tuple.size(call.outputs()));
    } else if (call.outputs() > 1 && value instanceof List<?> values) {
      add(new Tuple(values.toArray()));
    } else if (call.outputs() > 1 && value instanceof Object[] values) {
      add(new Tuple(values));
    } else {
      add(new Tuple(new Object[] {value}));
    }
  }

  @Override
  public void add(Tuple result) {
    try {
      call.checkWidth(result);
      if (trap == null) {
        pass(result);
      } else {
        held.add(result.snapshot());
      }
    } catch (RuntimeException e) {
      downstream = e;
      throw e;
    }
  }

  private void pass(Tuple result) {
    if (step.outputs().bind(result, frame)) {
      next.run();
    }
  }
}
