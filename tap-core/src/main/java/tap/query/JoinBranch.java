package tap.query;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tap.query.GoalTerm.Variable;

/** The plan so far for some of a query's generators. */
final class JoinBranch {
  /** The generator to name when this branch cannot be joined. */
  final Goal first;

  /** The filters that all of its rows have passed. */
  final Set<Goal> passed = new HashSet<>();

  PlanNode node;

  /** Whether it waits to be the optional side of a join. */
  boolean optional;

  JoinBranch(Goal generator) {
    first = generator;
    node = new PlanNode.Scan(generator, generator.outputs());
    optional = generator.binds().stream().anyMatch(Variable::isOptional);
  }

  void apply(Goal call) {
    node = new PlanNode.Apply(node, call);
  }

  List<Variable> shared(JoinBranch other) {
    Set<Variable> shared = node.variables();
    shared.retainAll(other.node.variables());
    return List.copyOf(shared);
  }

  /** The variables that an optional branch must be joined on. */
  Set<Variable> keys() {
    Set<Variable> keys = node.variables();
    keys.removeIf(key -> key.isOptional() || (key.isIgnored() && !isCrossKey(node, key)));
    return keys;
  }

  /** Only functions of constants bind anything on an optional branch, and they run on them all. */
  private static boolean isCrossKey(PlanNode node, Variable variable) {
    if (node instanceof PlanNode.Apply apply) {
      return apply.call().binds().contains(variable) || isCrossKey(apply.input(), variable);
    }
    return node instanceof PlanNode.Join join && join.keys().contains(variable);
  }

  void join(PlanNode.Join.Kind kind, JoinBranch right) {
    node = new PlanNode.Join(kind, node, right.node, shared(right));
    switch (kind) {
      case INNER -> passed.addAll(right.passed);
      case FULL -> passed.retainAll(right.passed);
      case LEFT -> {}
    }
  }
}
