package tap.relational;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.MapFunction;
import tap.Phase;
import tap.Pipe;
import tap.ReduceFunction;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.KeyPart;
import tap.type.RecordType;

/** Declares one phase for each node of a graph. It runs each time that a run is planned. */
final class RelationLowering {
  private final Rewrites rewrites;
  private final IdentityHashMap<RelNode, Pipe<?>> pipes = new IdentityHashMap<>();

  RelationLowering(Rewrites rewrites) {
    this.rewrites = rewrites;
  }

  /** For each root's declared step, the phase that takes the place of its outline. */
  Map<Phase, Phase> lower(Dag graph, List<StepOrigin> declared) {
    IdentityHashMap<RelNode, StepOrigin> roots = new IdentityHashMap<>();
    for (int i = 0; i < declared.size(); i++) {
      roots.put(graph.roots().get(i), declared.get(i));
    }
    Map<Phase, Phase> replacements = new HashMap<>();
    for (RelNode node : graph.nodes()) {
      if (node instanceof RelNode.Scan scan) {
        pipes.put(scan, scan.pipe());
        continue;
      }
      Phase phase = ((RelNode.Computed) node).origin().outline().copy();
      fill(phase, node);
      NodeFields.declare(phase, (RelNode.Computed) node);
      StepOrigin root = roots.get(node);
      if (root != null) {
        pipes.put(node, root.pipe());
        replacements.put(root.outline(), phase);
      } else {
        Pipe<?> output = Pipe.of(node.type());
        pipes.put(node, output);
        phase.writes(output);
      }
    }
    return replacements;
  }

  private Pipe<Object> pipe(RelNode node) {
    return Erased.cast(pipes.get(node));
  }

  private void fill(Phase phase, RelNode node) {
    if (node instanceof RelNode.Unary unary) {
      fillUnary(phase.reads(pipe(unary.input())), unary);
    } else if (node instanceof RelNode.Join join) {
      fillJoin(phase, join);
    } else if (node instanceof RelNode.Merge merge) {
      List<Side<?>> sides = merge.sides();
      for (int i = 0; i < sides.size(); i++) {
        Tagged.read(phase, pipe(merge.inputs().get(i)), sides, i, true);
      }
      Tagged.group(phase, sides).sortBy(merge.order()).reduce(merge.reducer());
    } else {
      for (RelNode input : ((RelNode.Union) node).inputs()) {
        phase.reads(pipe(input));
      }
    }
  }

  private void fillUnary(Phase phase, RelNode.Unary node) {
    if (node instanceof RelNode.Filter filter) {
      phase.map(filtering(Erased.cast(filter.condition())));
    } else if (node instanceof RelNode.Project project) {
      phase.map(projecting(Erased.cast(project.parts()), project.type().erased()));
    } else if (node instanceof RelNode.Map map) {
      phase.map(mapping(Erased.cast(map.function())));
    } else if (node instanceof RelNode.FlatMap flatMap) {
      phase.map(flatMapping(Erased.cast(flatMap.function())));
    } else if (node instanceof RelNode.Emit emit) {
      phase.map(emit.function());
    } else if (node instanceof RelNode.Mapper mapper) {
      phase.map(mapper.mapper());
    } else if (node instanceof RelNode.Limit limit) {
      Take.first(phase, limit.type(), limit.n());
    } else if (node instanceof RelNode.Numbered numbered) {
      Numbering.number(phase, pipe(node.input()), numbered.function());
    } else if (node instanceof RelNode.Sort sort) {
      phase.sortBy(sort.order());
    } else if (node instanceof RelNode.Aggregation aggregation) {
      fillAggregation(phase, aggregation);
    } else if (node instanceof RelNode.Reduce reduce) {
      phase.groupBy(reduce.key()).reduce(reduce.reducer());
      if (reduce.order() != null) {
        phase.sortBy(reduce.order());
      }
    } else {
      RelNode.FoldLeft fold = (RelNode.FoldLeft) node;
      phase.dependsOn(fold.seed()).groupAll();
      phase.reduce(folding(Erased.cast(fold.seed()), Erased.cast(fold.function())));
    }
  }

  private static void fillAggregation(Phase phase, RelNode.Aggregation node) {
    Key<Object, Object> key = Erased.cast(node.key() == null ? Key.none() : node.key());
    Typed<Object, Object> typed = Erased.cast(node.aggregate());
    Aggregate.Finisher<Object, Object, Object> finisher = Erased.cast(node.finisher());
    if (node.key() == null) {
      phase.groupAll();
    } else {
      phase.groupBy(key);
    }
    if (typed.percentiles().isEmpty()) {
      phase.aggregate(typed.aggregate(), finisher);
    } else {
      // No partial result is smaller than its values, and only a reducer can spill them.
      phase.reduce(new GroupAggregator<>(key.bind(node.input().type().erased()), typed, finisher));
    }
  }

  /** A sort-merge phase, and hash joins that replace it when a side is small. */
  private void fillJoin(Phase phase, RelNode.Join join) {
    Pairing<Object, Object, Object> pairing = Erased.cast(join.pairing());
    Pipe<Object> left = pipe(join.left());
    Pipe<Object> right = pipe(join.right());
    List<Side<?>> sides = List.of(pairing.right(), pairing.left());
    Tagged.read(phase, right, sides, MergeJoin.RIGHT, pairing.kind().keepsUnmatchedRight);
    Tagged.read(phase, left, sides, MergeJoin.LEFT, pairing.kind().keepsUnmatchedLeft);
    Tagged.group(phase, sides).sortBy(Tagged.bySide()).reduce(new MergeJoin<>(pairing));
    HashJoin.offerRight(phase, left, right, pairing, rewrites.smallRight);
    HashJoin.offerLeft(phase, left, right, pairing, rewrites.smallLeft);
  }

  private static MapFunction<Object, Object> filtering(Condition<Object> condition) {
    return (record, out) -> {
      if (condition.test(record)) {
        out.write(record);
      }
    };
  }

  private static MapFunction<Object, Object> projecting(
      List<KeyPart<Object>> parts, RecordType<Object> result) {
    return (record, out) -> {
      @Nullable Object[] values = new Object[parts.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = parts.get(i).get(record);
      }
      out.write(result.create(values));
    };
  }

  private static MapFunction<Object, Object> mapping(KeyFunction<Object, Object> function) {
    return (record, out) -> out.write(function.apply(record));
  }

  private static MapFunction<Object, Object> flatMapping(
      KeyFunction<Object, Iterable<Object>> function) {
    return (record, out) -> {
      Iterable<Object> results = function.apply(record);
      if (results != null) {
        results.forEach(out::write);
      }
    };
  }

  private static ReduceFunction<Object, Object> folding(
      Pipe<Object> seed, PairFunction<Object, Object, Object> function) {
    return (records, out) -> {
      Object value = out.read(seed).iterator().next();
      for (Object record : records) {
        value = function.apply(value, record);
      }
      out.write(value);
    };
  }
}
