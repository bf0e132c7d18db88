package tap.query;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import tap.TapException;
import tap.query.GoalTerm.Constant;
import tap.query.GoalTerm.Variable;
import tap.query.PlanNode.Join;

/**
 * Plans a query. Each generator starts a branch. A filter is applied to every branch that has its
 * inputs and a function to the first, as early as possible; branches are joined until one is left;
 * that one is grouped; and whatever needed an aggregate follows.
 *
 * <p>Goals are taken in the order of their kind and text, so the order in which they were written
 * does not show in the plan.
 */
final class QueryPlanner {
  private final Query query;
  private final List<JoinBranch> branches = new ArrayList<>();
  private final List<Goal> filters = new ArrayList<>();
  private final List<Goal> functions = new ArrayList<>();
  private final List<Goal> aggregators = new ArrayList<>();
  private final List<SetTest> sets;

  private QueryPlanner(Query query) {
    this.query = query;
    List<Goal> goals = new ArrayList<>(query.goals());
    goals.sort(Comparator.comparing(Goal::kind).thenComparing(Goal::toString));
    sets = new ArrayList<>(SetTest.of(goals));
    sets.forEach(set -> goals.removeAll(set.calls()));
    for (Goal goal : goals) {
      switch (goal.kind()) {
        case GENERATOR -> branches.add(new JoinBranch(goal));
        case FILTER -> filters.add(goal);
        case FUNCTION -> functions.add(goal);
        case AGGREGATOR, BUFFER -> aggregators.add(goal);
        case SET -> {}
      }
    }
    functions.sort(Comparator.comparing(function -> !selects(function)));
  }

  /**
   * The plan, whose root binds the query's outputs.
   *
   * @throws TapException if the query cannot run
   */
  static PlanNode plan(Query query) {
    QueryRules.check(query);
    return new QueryPlanner(query).plan();
  }

  private PlanNode plan() {
    applyFunctionsOfConstants();
    branches.get(0).optional &= branches.size() > 1;
    branches.forEach(this::advance);
    while (branches.size() > 1) {
      joinTwo();
    }
    JoinBranch all = branches.get(0);
    Set<Variable> beforeGrouping = all.node.variables();
    if (!aggregators.isEmpty()) {
      all.node = group(all.node);
      advance(all);
    }
    checkNothingIsLeft(all, beforeGrouping);
    return all.node;
  }

  /** Whether a function is there to drop rows, so that it should go before the others. */
  private boolean selects(Goal function) {
    return function.outputs().stream().anyMatch(Constant.class::isInstance)
        || filters.stream().flatMap(f -> f.reads().stream()).anyMatch(function.binds()::contains);
  }

  private void applyFunctionsOfConstants() {
    for (Goal function : List.copyOf(functions)) {
      if (function.reads().isEmpty() && !function.binds().isEmpty()) {
        functions.remove(function);
        branches.forEach(branch -> branch.apply(function));
      }
    }
  }

  /** Applies whatever has its inputs. An optional branch takes only filters on its keys. */
  private void advance(JoinBranch branch) {
    do {
      Set<Variable> known = branch.optional ? branch.keys() : branch.node.variables();
      for (Goal filter : filters) {
        if (known.containsAll(filter.reads()) && branch.passed.add(filter)) {
          branch.apply(filter);
        }
      }
    } while (!branch.optional && (applyFunction(branch) || applySet(branch)));
  }

  private boolean applyFunction(JoinBranch branch) {
    Set<Variable> known = branch.node.variables();
    for (int i = 0; i < functions.size(); i++) {
      if (known.containsAll(functions.get(i).reads())) {
        branch.apply(functions.remove(i));
        return true;
      }
    }
    return false;
  }

  private boolean applySet(JoinBranch branch) {
    Set<Variable> known = branch.node.variables();
    for (int i = 0; i < sets.size(); i++) {
      if (known.containsAll(sets.get(i).keys())) {
        SetTest set = sets.remove(i);
        GoalTerm found = set.goal().outputs().get(0);
        branch.node = new PlanNode.Membership(branch.node, set.rows(), set.keys(), found);
        return true;
      }
    }
    return false;
  }

  private void joinTwo() {
    boolean joined =
        join(Join.Kind.INNER, (a, b) -> !a.optional && !b.optional)
            || join(
                Join.Kind.LEFT,
                (a, b) -> !a.optional && b.optional && a.node.variables().containsAll(b.keys()))
            || join(
                Join.Kind.FULL, (a, b) -> a.optional && b.optional && a.keys().equals(b.keys()));
    if (!joined) {
      throw cannotJoin();
    }
  }

  private boolean join(Join.Kind kind, BiPredicate<JoinBranch, JoinBranch> fits) {
    for (JoinBranch left : branches) {
      for (JoinBranch right : branches) {
        if (left != right && !left.shared(right).isEmpty() && fits.test(left, right)) {
          left.join(kind, right);
          branches.remove(right);
          left.optional &= sharesAnything(left);
          advance(left);
          return true;
        }
      }
    }
    return false;
  }

  private boolean sharesAnything(JoinBranch branch) {
    return branches.stream().anyMatch(other -> other != branch && !other.shared(branch).isEmpty());
  }

  private TapException cannotJoin() {
    for (JoinBranch branch : branches) {
      for (JoinBranch other : branches) {
        Set<Variable> loose = branch.keys();
        loose.removeAll(other.node.variables());
        if (branch.optional && !loose.isEmpty() && !branch.shared(other).isEmpty()) {
          return branch.first.mistake(
              "a generator with a !! variable is optional, so its other variables must all be join"
                  + " keys, and "
                  + GoalTerm.text(loose)
                  + " is not. Write it with !!, or as _");
        }
      }
    }
    JoinBranch one = branches.get(0);
    JoinBranch other = branches.get(1);
    return other.first.mistake(
        ("this generator has no variable in common with %s (%s): one side binds %s, the other %s."
                + " Give them a shared variable, or add Api.crossJoin() to pair all their rows")
            .formatted(
                one.first,
                one.first.origin(),
                GoalTerm.text(other.node.variables()),
                GoalTerm.text(one.node.variables())));
  }

  private PlanNode group(PlanNode input) {
    Set<Variable> known = input.variables();
    Set<Variable> keys = new LinkedHashSet<>(query.outputs());
    keys.retainAll(known);
    for (Goal aggregator : aggregators) {
      String missing = missing(aggregator.reads(), known);
      if (!missing.isEmpty()) {
        throw aggregator.mistake(
            missing + " has no value before grouping. Compute it in a subquery");
      }
      for (Variable output : aggregator.binds()) {
        if (known.contains(output) && !keys.contains(output)) {
          throw aggregator.mistake(
              output + " is already bound before grouping. Give the output a new name");
        }
      }
    }
    String missing = missing(query.sort(), known);
    if (!missing.isEmpty()) {
      throw query.mistake("in Option.sort, " + missing + " has no value before grouping");
    }
    return new PlanNode.Group(input, List.copyOf(keys), aggregators, query.sort(), query.reverse());
  }

  private void checkNothingIsLeft(JoinBranch all, Set<Variable> beforeGrouping) {
    Set<Variable> known = all.node.variables();
    List<Goal> left = new ArrayList<>(functions);
    filters.stream().filter(filter -> !all.passed.contains(filter)).forEach(left::add);
    sets.forEach(set -> left.add(set.goal()));
    for (Goal goal : left) {
      Set<Variable> lost = goal.reads();
      lost.retainAll(beforeGrouping);
      lost.removeAll(known);
      if (!lost.isEmpty() && !aggregators.isEmpty()) {
        throw goal.mistake(
            "its inputs never exist together: it needs an aggregate, and "
                + GoalTerm.text(lost)
                + " is gone after grouping. Make that an output, or aggregate in a subquery");
      }
    }
    if (!left.isEmpty()) {
      Goal goal = left.get(0);
      throw goal.mistake(
          "its inputs never exist together: "
              + missing(goal.reads(), known)
              + " is bound only inside a set, or by something that waits for this predicate");
    }
    String missing = missing(query.outputs(), known);
    if (!missing.isEmpty()) {
      throw query.mistake(
          "the output " + missing + " is bound only inside a set. Use that set as a generator");
    }
  }

  private static String missing(Collection<Variable> needed, Set<Variable> known) {
    return GoalTerm.text(needed.stream().filter(variable -> !known.contains(variable)).toList());
  }
}
