package tap.query;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.type.RecordType;
import tap.type.Row;

/**
 * A query's {@link MergeableAggregator}s as one aggregate, whose result is all their outputs. Its
 * accumulator is theirs if there is one, and otherwise a row of theirs.
 */
final class MergedAggregates implements Aggregate<Row, Object, Row> {
  private static final long serialVersionUID = 1;

  private final Call[] calls;

  MergedAggregates(List<Call> calls) {
    this.calls = calls.toArray(new Call[0]);
  }

  @SuppressWarnings("unchecked") // Each is given only the accumulators that it made.
  static MergeableAggregator<Object> aggregator(Call call) {
    return (MergeableAggregator<Object>) call.operation();
  }

  @Override
  public void setup(Function<String, @Nullable String> parameters) {
    FlowProcess process = new TaskProcess(parameters, (counter, amount) -> {});
    for (Call call : calls) {
      aggregator(call).setup(parameters);
      call.operation().prepare(process, new CallState(call.inputs().names(), tuple -> {}));
    }
  }

  @Override
  public RecordType<Object> accumulatorType() {
    List<String> names = new ArrayList<>();
    List<RecordType<Object>> types = new ArrayList<>();
    for (Call call : calls) {
      names.add("part" + names.size());
      types.add(aggregator(call).accumulatorType());
    }
    return calls.length == 1 ? types.get(0) : RecordType.tuple(names, types).erased();
  }

  @Override
  public Object create() {
    Object[] parts = new Object[calls.length];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = aggregator(calls[i]).create();
    }
    return parts.length == 1 ? parts[0] : Row.of(parts);
  }

  @Override
  public Object add(Object accumulator, Row row) {
    Object result = accumulator;
    for (int i = 0; i < calls.length; i++) {
      Tuple inputs = calls[i].inputs().tuple(row);
      try {
        result = with(result, i, aggregator(calls[i]).add(part(result, i), inputs));
      } catch (RuntimeException e) {
        throw calls[i].failed(e, inputs);
      }
    }
    return result;
  }

  @Override
  public Object merge(Object earlier, Object later) {
    Object result = earlier;
    for (int i = 0; i < calls.length; i++) {
      result = with(result, i, aggregator(calls[i]).merge(part(result, i), part(later, i)));
    }
    return result;
  }

  @Override
  public Row finish(Object accumulator) {
    List<@Nullable Object> outputs = new ArrayList<>();
    for (int i = 0; i < calls.length; i++) {
      try {
        Tuple result = aggregator(calls[i]).finish(part(accumulator, i));
        calls[i].checkWidth(result);
        outputs.addAll(result.toList());
      } catch (RuntimeException e) {
        throw calls[i].failed(e, "a group");
      }
    }
    return Row.copyOf(outputs);
  }

  private Object part(Object accumulator, int index) {
    return calls.length == 1 ? accumulator : Objects.requireNonNull(((Row) accumulator).get(index));
  }

  @SuppressWarnings("ReferenceEquality") // Most accumulators change in place, and need no new row.
  private Object with(Object accumulator, int index, Object part) {
    if (calls.length == 1) {
      return part;
    } else if (part(accumulator, index) == part) {
      return accumulator;
    }
    @Nullable Object[] parts = ((Row) accumulator).toArray();
    parts[index] = part;
    return Row.of(parts);
  }
}
