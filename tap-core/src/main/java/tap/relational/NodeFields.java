package tap.relational;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.Phase;
import tap.spi.FieldUse;
import tap.type.BoundKey;
import tap.type.Field;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.RecordType;

/**
 * Tells the engine which fields of its inputs a node looks at. The engine could not find that in
 * the node's mappers and reducers, since these pass records through indexes, rows and lists.
 */
final class NodeFields implements FieldUse.Declaration {
  private final RelNode node;

  private NodeFields(RelNode node) {
    this.node = node;
  }

  /** Declares the uses of a node's phase, unless the engine's own analysis knows as much. */
  static void declare(Phase phase, RelNode.Computed node) {
    boolean known =
        node instanceof RelNode.Filter
            || node instanceof RelNode.Map
            || node instanceof RelNode.Project
            || node instanceof RelNode.Limit
            || node instanceof RelNode.Sort
            || node instanceof RelNode.Union
            || node instanceof RelNode.Aggregation
            || node instanceof RelNode.Join
            || (node instanceof RelNode.Reduce reduce
                && (reduce.reducer() instanceof SortedGroups.EachGroup<?, ?, ?>
                    || reduce.reducer() instanceof OverReducer<?, ?>
                    || reduce.reducer() instanceof SessionGroups.Splitter<?, ?, ?, ?, ?>))
            || (node instanceof RelNode.Merge merge
                && merge.reducer() instanceof AsOfJoin<?, ?, ?>);
    if (known && !node.origin().hasSettings()) {
      phase.uses(new NodeFields(node));
    }
  }

  @Override
  public List<FieldUse> ofInputs(FieldUse output, FieldUse.Analysis analysis) {
    if (node instanceof RelNode.Join join) {
      return ofJoin(join.pairing(), output, analysis);
    } else if (node instanceof RelNode.Merge merge) {
      AsOfJoin<?, ?, ?> join = (AsOfJoin<?, ?, ?>) merge.reducer();
      List<FieldUse> uses = ofJoin(join.pairing, output, analysis);
      return List.of(
          uses.get(0).plus(analysis.of(join.rightTime.bound())),
          uses.get(1).plus(analysis.of(join.leftTime.bound())));
    } else if (node instanceof RelNode.Union || node instanceof RelNode.Limit) {
      return Collections.nCopies(node.inputs().size(), output);
    }
    return List.of(ofInput(((RelNode.Unary) node).input().type().erased(), output, analysis));
  }

  private FieldUse ofInput(RecordType<Object> input, FieldUse output, FieldUse.Analysis analysis) {
    if (node instanceof RelNode.Filter filter) {
      return output.isAll()
          ? output
          : output.plus(ofCondition(filter.condition(), input, analysis));
    } else if (node instanceof RelNode.Map map) {
      return map.function() instanceof Projections.Getter<?> getter
          ? analysis.of(getter.part(), output)
          : analysis.of(KeyFunction.class, map.function(), List.of(input), output).get(0);
    } else if (node instanceof RelNode.Sort sort) {
      return output.plus(ofKey(sort.order(), input, analysis));
    } else if (node instanceof RelNode.Project project) {
      FieldUse use = FieldUse.NONE;
      for (Field field : project.type().fields()) {
        use = use.plus(analysis.of(project.parts().get(field.index()), ofField(output, field)));
      }
      return use;
    } else if (node instanceof RelNode.Reduce reduce) {
      return ofReducer(reduce.reducer(), input, output, analysis)
          .plus(ofKey(reduce.key(), input, analysis))
          .plus(ofKey(reduce.order(), input, analysis));
    }
    RelNode.Aggregation aggregation = (RelNode.Aggregation) node;
    return ofReads(aggregation.aggregate().reads(), input, analysis)
        .plus(ofKey(aggregation.key(), input, analysis));
  }

  private static FieldUse ofReducer(
      Object reducer, RecordType<Object> input, FieldUse output, FieldUse.Analysis analysis) {
    if (reducer instanceof SessionGroups.Splitter<?, ?, ?, ?, ?> sessions) {
      return ofReads(sessions.typed.reads(), input, analysis);
    } else if (reducer instanceof OverReducer<?, ?> over) {
      FieldUse use = FieldUse.NONE;
      for (Field field : over.filler.type().fields()) {
        use =
            use.plus(over.filler.sources().get(field.index()).uses(false, ofField(output, field)));
      }
      for (FrameFunction<?> function : over.functions) {
        use = use.plus(ofReads(function.reads(), input, analysis));
      }
      return use;
    }
    SortedGroups.EachGroup<?, ?, ?> each = (SortedGroups.EachGroup<?, ?, ?>) reducer;
    List<RecordType<?>> arguments = List.of(RecordType.any(), input);
    return analysis.of(GroupFunction.class, each.function, arguments, output).get(1);
  }

  private static FieldUse ofReads(
      @Nullable List<Object> reads, RecordType<Object> input, FieldUse.Analysis analysis) {
    if (reads == null) {
      return FieldUse.ALL;
    }
    FieldUse use = FieldUse.NONE;
    for (Object read : reads) {
      use =
          use.plus(
              read instanceof BoundKey<?, ?> key
                  ? analysis.of(key)
                  : ofCondition(read, input, analysis));
    }
    return use;
  }

  /** A field that is filled counts as used even if nothing reads it, as it may not take null. */
  private static FieldUse ofField(FieldUse record, Field field) {
    FieldUse use = record.field(field.name());
    return use == null ? FieldUse.NONE : use;
  }

  private static FieldUse ofCondition(
      Object test, RecordType<?> input, FieldUse.Analysis analysis) {
    return analysis.of(Condition.class, test, List.of(input), FieldUse.NONE).get(0);
  }

  private static FieldUse ofKey(
      @Nullable Key<?, ?> key, RecordType<Object> input, FieldUse.Analysis analysis) {
    return key == null ? FieldUse.NONE : analysis.of(Erased.<Key<Object, ?>>cast(key).bind(input));
  }

  /** The right side comes first, as in the join's phase. */
  private static List<FieldUse> ofJoin(
      Pairing<?, ?, ?> pairing, FieldUse output, FieldUse.Analysis analysis) {
    List<RecordType<?>> sides = List.of(pairing.left().type(), pairing.right().type());
    FieldUse left = analysis.of(pairing.left().bound());
    FieldUse right = analysis.of(pairing.right().bound());
    if (pairing.kind().filters()) {
      left = left.plus(output);
    } else if (pairing.function() instanceof RecordFiller<?, ?, ?> filler) {
      for (Field field : filler.type().fields()) {
        FieldSource source = filler.sources().get(field.index());
        left = left.plus(source.uses(false, ofField(output, field)));
        right = right.plus(source.uses(true, ofField(output, field)));
      }
    } else {
      List<FieldUse> uses = analysis.of(PairFunction.class, pairing.function(), sides, output);
      left = left.plus(uses.get(0));
      right = right.plus(uses.get(1));
    }
    if (pairing.condition() != null) {
      List<FieldUse> uses =
          analysis.of(PairCondition.class, pairing.condition(), sides, FieldUse.NONE);
      left = left.plus(uses.get(0));
      right = right.plus(uses.get(1));
    }
    return List.of(right, left);
  }
}
