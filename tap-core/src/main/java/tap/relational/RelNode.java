package tap.relational;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.BaseMapper;
import tap.BaseReducer;
import tap.MapFunction;
import tap.Pipe;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.KeyPart;
import tap.type.RecordType;
import tap.type.Row;

/**
 * One step in the immutable graph behind a {@link Relation}. A node holds the user's own functions
 * and keys, so that a {@link Rule} can match them. {@link RelationLowering} turns it into a phase.
 *
 * <p>Nodes are compared by identity: the {@code equals} of a record would walk the whole graph.
 */
sealed interface RelNode {
  /** The type of the records that it gives. */
  RecordType<?> type();

  /** The nodes that it reads. */
  List<RelNode> inputs();

  /** The same step on other inputs, which have the same types. */
  RelNode withInputs(List<RelNode> inputs);

  /** The records of a pipe. */
  record Scan(Pipe<?> pipe, RecordType<?> type) implements RelNode {
    @Override
    public List<RelNode> inputs() {
      return List.of();
    }

    @Override
    public RelNode withInputs(List<RelNode> inputs) {
      return this;
    }
  }

  /** A node that becomes a phase. */
  sealed interface Computed extends RelNode {
    /** The declared step whose name, source line and settings the phase gets. */
    StepOrigin origin();
  }

  /** A node with one input. */
  sealed interface Unary extends Computed {
    RelNode input();

    Unary withInput(RelNode input);

    @Override
    default List<RelNode> inputs() {
      return List.of(input());
    }

    @Override
    default RelNode withInputs(List<RelNode> inputs) {
      return withInput(inputs.get(0));
    }
  }

  /** The records that pass a test. */
  record Filter(StepOrigin origin, RelNode input, RecordType<?> type, Condition<?> condition)
      implements Unary {
    @Override
    public Unary withInput(RelNode other) {
      return new Filter(origin, other, type, condition);
    }
  }

  /** For each record, one whose fields are the values of the parts, in order. */
  record Project(
      StepOrigin origin, RelNode input, RecordType<?> type, List<? extends KeyPart<?>> parts)
      implements Unary {
    @Override
    public Unary withInput(RelNode other) {
      return new Project(origin, other, type, parts);
    }
  }

  /** One result for each record. */
  record Map(StepOrigin origin, RelNode input, RecordType<?> type, KeyFunction<?, ?> function)
      implements Unary {
    @Override
    public Unary withInput(RelNode other) {
      return new Map(origin, other, type, function);
    }
  }

  /** The elements of a function's result for each record. Null stands for none. */
  record FlatMap(
      StepOrigin origin,
      RelNode input,
      RecordType<?> type,
      KeyFunction<?, ? extends Iterable<?>> function)
      implements Unary {
    @Override
    public Unary withInput(RelNode other) {
      return new FlatMap(origin, other, type, function);
    }
  }

  /** What a lambda writes to its context. */
  record Emit(StepOrigin origin, RelNode input, RecordType<?> type, MapFunction<?, ?> function)
      implements Unary {
    @Override
    public Unary withInput(RelNode other) {
      return new Emit(origin, other, type, function);
    }
  }

  /** What a mapper writes. It may remember the earlier records of its split. */
  record Mapper(StepOrigin origin, RelNode input, RecordType<?> type, BaseMapper<?, ?> mapper)
      implements Unary {
    @Override
    public Unary withInput(RelNode other) {
      return new Mapper(origin, other, type, mapper);
    }
  }

  /** The first {@code n} records. */
  record Limit(StepOrigin origin, RelNode input, RecordType<?> type, long n) implements Unary {
    @Override
    public Unary withInput(RelNode other) {
      return new Limit(origin, other, type, n);
    }
  }

  /** A function of each record's position, from 0, and the record. */
  record Numbered(
      StepOrigin origin, RelNode input, RecordType<?> type, PairFunction<Long, ?, ?> function)
      implements Unary {
    @Override
    public Unary withInput(RelNode other) {
      return new Numbered(origin, other, type, function);
    }
  }

  /** All records in an order. */
  record Sort(StepOrigin origin, RelNode input, RecordType<?> type, Key<?, ?> order)
      implements Unary {
    @Override
    public Unary withInput(RelNode other) {
      return new Sort(origin, other, type, order);
    }
  }

  /**
   * One record for each group, which the finisher makes from its key and its aggregate.
   *
   * @param key null for one group that exists even without records
   */
  record Aggregation(
      StepOrigin origin,
      RelNode input,
      RecordType<?> type,
      @Nullable Key<?, ?> key,
      Typed<?, ?> aggregate,
      Aggregate.Finisher<?, ?, ?> finisher)
      implements Unary {
    @Override
    public Unary withInput(RelNode other) {
      return new Aggregation(origin, other, type, key, aggregate, finisher);
    }
  }

  /**
   * What a reducer writes for each group.
   *
   * @param order the order within each group; null for input order
   */
  record Reduce(
      StepOrigin origin,
      RelNode input,
      RecordType<?> type,
      Key<?, ?> key,
      @Nullable Key<?, ?> order,
      BaseReducer<?, ?> reducer)
      implements Unary {
    @Override
    public Unary withInput(RelNode other) {
      return new Reduce(origin, other, type, key, order, reducer);
    }
  }

  /** One record: the only record of {@code seed}, to which each record is applied in order. */
  record FoldLeft(
      StepOrigin origin,
      RelNode input,
      RecordType<?> type,
      Pipe<?> seed,
      PairFunction<?, ?, ?> function)
      implements Unary {
    @Override
    public Unary withInput(RelNode other) {
      return new FoldLeft(origin, other, type, seed, function);
    }
  }

  /** The records of one input after another. */
  record Union(StepOrigin origin, List<RelNode> inputs, RecordType<?> type) implements Computed {
    @Override
    public RelNode withInputs(List<RelNode> others) {
      return new Union(origin, others, type);
    }
  }

  /** A join on equal keys. The pairing has its kind, its keys and the user's function. */
  record Join(
      StepOrigin origin, RelNode left, RelNode right, RecordType<?> type, Pairing<?, ?, ?> pairing)
      implements Computed {
    @Override
    public List<RelNode> inputs() {
      return List.of(left, right);
    }

    @Override
    public RelNode withInputs(List<RelNode> others) {
      return new Join(origin, others.get(0), others.get(1), type, pairing);
    }
  }

  /**
   * What a reducer writes for each key of several inputs, whose records reach it as {@link Tagged}
   * rows in an order.
   */
  record Merge(
      StepOrigin origin,
      List<RelNode> inputs,
      RecordType<?> type,
      List<Side<?>> sides,
      Key<Row, ?> order,
      BaseReducer<Row, ?> reducer)
      implements Computed {
    @Override
    public RelNode withInputs(List<RelNode> others) {
      return new Merge(origin, others, type, sides, order, reducer);
    }
  }
}
