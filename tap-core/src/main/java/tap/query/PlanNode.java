package tap.query;

import java.util.List;
import java.util.Set;
import tap.query.GoalTerm.Variable;

/** A step of a logical plan. Binding a variable that is already bound is a test of equality. */
sealed interface PlanNode {
  /** The variables that its rows bind, in the order in which they were bound. */
  Set<Variable> variables();

  /** The rows of a generator or a set, with one term for each column. */
  record Scan(Goal generator, List<GoalTerm> columns) implements PlanNode {
    @Override
    public Set<Variable> variables() {
      return GoalTerm.variables(columns);
    }
  }

  /** A filter or a function on each row. */
  record Apply(PlanNode input, Goal call) implements PlanNode {
    @Override
    public Set<Variable> variables() {
      Set<Variable> variables = input.variables();
      variables.addAll(call.binds());
      return variables;
    }
  }

  /** Pairs of rows that agree on the keys. Null equals null. */
  record Join(Kind kind, PlanNode left, PlanNode right, List<Variable> keys) implements PlanNode {
    /** Which sides keep their unmatched rows: none, the left or both. */
    enum Kind {
      INNER,
      LEFT,
      FULL
    }

    @Override
    public Set<Variable> variables() {
      Set<Variable> variables = left.variables();
      variables.addAll(right.variables());
      return variables;
    }
  }

  /** Each row of the input, with {@code found} bound to whether the set has a row with its keys. */
  record Membership(PlanNode input, PlanNode set, List<Variable> keys, GoalTerm found)
      implements PlanNode {
    @Override
    public Set<Variable> variables() {
      Set<Variable> variables = input.variables();
      variables.addAll(GoalTerm.variables(List.of(found)));
      return variables;
    }
  }

  /** The keys of each group, with the outputs of the aggregators. */
  record Group(
      PlanNode input,
      List<Variable> keys,
      List<Goal> aggregators,
      List<Variable> sort,
      boolean reverse)
      implements PlanNode {
    @Override
    public Set<Variable> variables() {
      Set<Variable> variables = GoalTerm.variables(keys);
      aggregators.forEach(aggregator -> variables.addAll(aggregator.binds()));
      return variables;
    }
  }
}
