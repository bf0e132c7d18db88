package tap.query.plan;

import java.util.List;
import java.util.Set;
import tap.query.plan.Term.Variable;

/** A step of a logical plan. Binding a variable that is already bound is a test of equality. */
public sealed interface Node {
  /** The variables that its rows bind, in the order in which they were bound. */
  Set<Variable> variables();

  /** The rows of a generator or a set, with one term for each column. */
  record Scan(Goal generator, List<Term> columns) implements Node {
    @Override
    public Set<Variable> variables() {
      return Term.variables(columns);
    }
  }

  /** A filter or a function on each row. */
  record Apply(Node input, Goal call) implements Node {
    @Override
    public Set<Variable> variables() {
      Set<Variable> variables = input.variables();
      variables.addAll(call.binds());
      return variables;
    }
  }

  /** Pairs of rows that agree on the keys. Null equals null. */
  record Join(Kind kind, Node left, Node right, List<Variable> keys) implements Node {
    /** Which sides keep their unmatched rows: none, the left or both. */
    public enum Kind {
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
  record Membership(Node input, Node set, List<Variable> keys, Term found) implements Node {
    @Override
    public Set<Variable> variables() {
      Set<Variable> variables = input.variables();
      variables.addAll(Term.variables(List.of(found)));
      return variables;
    }
  }

  /** The keys of each group, with the outputs of the aggregators. */
  record Group(
      Node input, List<Variable> keys, List<Goal> aggregators, List<Variable> sort, boolean reverse)
      implements Node {
    @Override
    public Set<Variable> variables() {
      Set<Variable> variables = Term.variables(keys);
      aggregators.forEach(aggregator -> variables.addAll(aggregator.binds()));
      return variables;
    }
  }
}
