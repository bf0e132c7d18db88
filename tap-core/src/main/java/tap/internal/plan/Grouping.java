package tap.internal.plan;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.BaseReducer;
import tap.Partitioning;
import tap.type.BoundKey;
import tap.type.RecordType;

/**
 * A step's shuffle and what follows it. With neither reducer nor aggregation, records are written
 * in their sorted order.
 *
 * @param type the records that the mappers write
 * @param key null for one global group
 */
public record Grouping(
    RecordType<?> type,
    @Nullable BoundKey<?, ?> key,
    @Nullable BoundKey<?, ?> order,
    Partitioning partitioning,
    @Nullable Recipe<BaseReducer<?, ?>> combiner,
    @Nullable Recipe<BaseReducer<?, ?>> reducer,
    @Nullable Aggregation aggregation)
    implements Serializable {

  /** A mergeable aggregate and the type of its partial results. */
  public record Aggregation(Recipe<Aggregator> aggregator, RecordType<?> accumulator)
      implements Serializable {}

  /** Whether map tasks shrink their output, which makes partial results worth keeping. */
  public boolean combines() {
    return combiner != null || aggregation != null;
  }

  List<Object> code() {
    List<Object> code = new ArrayList<>();
    if (key != null) {
      code.addAll(key.functions());
    }
    if (order != null) {
      code.addAll(order.functions());
    }
    if (combiner != null) {
      code.addAll(combiner.code());
    }
    if (reducer != null) {
      code.addAll(reducer.code());
    }
    if (aggregation != null) {
      code.addAll(aggregation.aggregator().code());
    }
    return code;
  }

  List<RecordType<?>> types() {
    return aggregation == null ? List.of(type) : List.of(type, aggregation.accumulator());
  }

  String signature() {
    return (key == null ? "all" : key.signature())
        + (order == null ? "" : " sorted by " + order.signature())
        + (" " + partitioning)
        + (combiner == null ? "" : " combine")
        + (reducer == null ? "" : " reduce")
        + (aggregation == null ? "" : " aggregate");
  }
}
