package tap.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tap.MapFunction;
import tap.Pipe;
import tap.query.GoalTerm.Variable;
import tap.query.MergeableAggregator.Scope;
import tap.relational.Grouped;
import tap.relational.Relation;
import tap.type.Key;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.Row;

/**
 * Declares a query's grouping. Its aggregators share one pass, except that each one over distinct
 * rows has a pass of its own, whose results are joined to the rest by their keys.
 */
final class GroupLowering {
  private final QueryLowering lowering;
  private final Expansion query;
  private final PlanNode.Group group;
  private final int keys;
  private final List<Variable> layout;

  GroupLowering(QueryLowering lowering, Expansion query, PlanNode.Group group) {
    this.lowering = lowering;
    this.query = query;
    this.group = group;
    this.keys = group.keys().size();
    Set<Variable> needed = new LinkedHashSet<>(group.sort());
    group.aggregators().forEach(aggregator -> needed.addAll(aggregator.reads()));
    layout = QueryLowering.keysFirst(group.keys(), lowering.keptFor(group.input(), needed));
  }

  /** Rows of the keys and then the aggregators' outputs. */
  QueryLowering.Unbound results() {
    Relation<Row> rows = lowering.rows(group.input(), layout);
    List<Goal> together = new ArrayList<>();
    List<Goal> apart = new ArrayList<>();
    for (Goal goal : group.aggregators()) {
      (scope(goal) == Scope.DISTINCT_ROWS ? apart : together).add(goal);
    }
    List<Relation<Row>> passes = new ArrayList<>();
    Pipe<Row> untrapped = null;
    boolean mergeable =
        !together.isEmpty()
            && group.sort().isEmpty()
            && together.stream().allMatch(goal -> scope(goal) != null);
    boolean mayTrap =
        lowering.hasTrap() && together.stream().anyMatch(goal -> !goal.reads().isEmpty());
    if (mergeable && !mayTrap) {
      passes.add(name(merge(rows, together, layout), together));
    } else if (mergeable && apart.isEmpty()) {
      passes.add(mergeOrTrap(rows, together));
    } else if (!together.isEmpty()) {
      untrapped = lowering.hasTrap() && !apart.isEmpty() ? Pipe.of(rows.type()) : null;
      passes.add(name(reduce(rows, together, untrapped), together));
    }
    Relation<Row> counted = untrapped == null ? rows : Relation.of(untrapped);
    apart.forEach(goal -> passes.add(name(overDistinctRows(counted, goal), List.of(goal))));
    List<GoalTerm> columns = new ArrayList<>(group.keys());
    together.forEach(goal -> columns.addAll(goal.outputs()));
    apart.forEach(goal -> columns.addAll(goal.outputs()));
    return new QueryLowering.Unbound(
        passes.stream().reduce(this::join).orElseThrow().pipe(), columns);
  }

  private @Nullable Scope scope(Goal goal) {
    return query.operation(goal) instanceof MergeableAggregator<?> known ? known.scope() : null;
  }

  private List<Call> calls(List<Goal> goals, List<Variable> columns) {
    return goals.stream().map(goal -> new Call(goal, query.operation(goal), columns)).toList();
  }

  private Relation<Row> merge(Relation<Row> rows, List<Goal> goals, List<Variable> columns) {
    int width = keys;
    return rows.groupBy(DeclaredRows.firstColumns(keys))
        .aggregate(
            new MergedAggregates(calls(goals, columns)),
            resultType(goals),
            (key, outputs) -> withKey(width, key, outputs));
  }

  /** Merges every group, and then aggregates row by row those in which something threw. */
  private Relation<Row> mergeOrTrap(Relation<Row> rows, List<Goal> goals) {
    int count = keys;
    RecordType<Row> results = resultType(goals);
    int width = results.fields().size();
    Relation<Pair<Boolean, Row>> attempts =
        rows.groupBy(DeclaredRows.firstColumns(count))
            .aggregate(
                new GuardedAggregate(new MergedAggregates(calls(goals, layout))),
                RecordType.pair(RecordType.of(Boolean.class), results),
                (key, end) ->
                    new Pair<>(end.first(), resized(withKey(count, key, end.second()), width)));
    name(attempts, goals);
    Relation<Row> failed = outcomes(attempts, false, count);
    Relation<Row> suspects = lowering.name(RowJoins.filter(rows, failed, true), "(failed groups)");
    Relation<Row> again =
        lowering.name(reduce(suspects, goals, null), "trap rows of failed groups");
    return lowering.name(outcomes(attempts, true, width).unionAll(again), "(all groups)");
  }

  /** The first columns of the attempts that went well, or of those that did not. */
  private Relation<Row> outcomes(Relation<Pair<Boolean, Row>> attempts, boolean good, int width) {
    MapFunction<Pair<Boolean, Row>, Row> pick =
        (attempt, out) -> {
          if (attempt.first() == good) {
            out.write(resized(attempt.second(), width));
          }
        };
    return lowering.name(attempts.process(DeclaredRows.rowType(width), pick), "(outcomes)");
  }

  private static Row resized(Row row, int width) {
    return Row.of(Arrays.copyOf(row.toArray(), width));
  }

  private static Row withKey(int keys, @Nullable Object key, Row outputs) {
    @Nullable Object[] values = new Object[keys + outputs.size()];
    for (int i = 0; i < keys; i++) {
      values[i] = keys > 1 && key instanceof Row parts ? parts.get(i) : key;
    }
    for (int i = keys; i < values.length; i++) {
      values[i] = outputs.get(i - keys);
    }
    return Row.of(values);
  }

  private Relation<Row> reduce(
      Relation<Row> rows, List<Goal> goals, @Nullable Pipe<Row> untrapped) {
    List<Variable> bound = lowering.keptFor(group.input(), layout);
    Pipe<Trap.Caught> caught = lowering.trapPipe(QueryLowering.names(bound));
    GroupReducer reducer =
        new GroupReducer(
            calls(goals, layout),
            new ArgumentSlots(bound, layout),
            new ArgumentSlots(group.keys(), layout),
            caught,
            untrapped);
    Grouped<?, Row> groups = rows.groupBy(DeclaredRows.firstColumns(keys));
    Key<Row, ?> order = DeclaredRows.key(group.sort().stream().mapToInt(layout::indexOf).toArray());
    Relation<Row> results =
        group.sort().isEmpty()
            ? groups.process(resultType(goals), reducer)
            : groups
                .sortBy(group.reverse() ? order.descending() : order)
                .process(resultType(goals), reducer);
    if (untrapped != null) {
      results.with(phase -> phase.writes(untrapped));
    }
    return caught == null ? results : results.with(phase -> phase.writes(caught));
  }

  private Relation<Row> overDistinctRows(Relation<Row> rows, Goal goal) {
    List<Variable> columns = QueryLowering.keysFirst(group.keys(), goal.reads());
    ArgumentSlots pick = new ArgumentSlots(columns, layout);
    Relation<Row> picked =
        columns.equals(layout)
            ? rows
            : lowering.name(
                rows.map(DeclaredRows.rowType(columns.size()), row -> pick.row(row.toArray())),
                "select " + GoalTerm.text(columns));
    Relation<Row> distinct = lowering.name(picked.distinct(), "distinct " + GoalTerm.text(columns));
    return merge(distinct, List.of(goal), columns);
  }

  private Relation<Row> join(Relation<Row> left, Relation<Row> right) {
    int before = RowJoins.width(left);
    int width = before + RowJoins.width(right) - keys;
    int[] fromLeft = IntStream.range(0, width).map(i -> i < before ? i : -1).toArray();
    int[] fromRight =
        IntStream.range(0, width).map(i -> i < before ? -1 : i - before + keys).toArray();
    return lowering.name(
        RowJoins.join(PlanNode.Join.Kind.INNER, left, right, keys, fromLeft, fromRight),
        "join aggregates");
  }

  private RecordType<Row> resultType(List<Goal> goals) {
    return DeclaredRows.rowType(
        keys + goals.stream().mapToInt(goal -> goal.outputs().size()).sum());
  }

  private <T> Relation<T> name(Relation<T> step, List<Goal> goals) {
    String names = String.join(", ", goals.stream().map(Goal::name).distinct().toList());
    return lowering.name(step, keys == 0 ? names : names + " by " + GoalTerm.text(group.keys()));
  }
}
