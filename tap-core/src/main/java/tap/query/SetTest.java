package tap.query;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tap.query.Goal.Kind;
import tap.query.GoalTerm.Variable;

/**
 * A generator used as a set.
 *
 * @param rows the set, narrowed by the calls on its own variables
 * @param keys the variables that it shares with the rest of the query
 * @param calls those calls
 */
record SetTest(Goal goal, PlanNode rows, List<Variable> keys, List<Goal> calls) {

  static List<SetTest> of(List<Goal> goals) {
    Set<Variable> outside = boundOutsideSets(goals);
    return goals.stream()
        .filter(goal -> goal.kind() == Kind.SET)
        .map(set -> of(set, goals, outside))
        .toList();
  }

  private static SetTest of(Goal set, List<Goal> goals, Set<Variable> outside) {
    PlanNode rows = new PlanNode.Scan(set, set.inputs());
    List<Goal> waiting = new ArrayList<>(goals);
    waiting.removeIf(goal -> !goal.isCall() || outside.containsAll(goal.reads()));
    List<Goal> calls = new ArrayList<>();
    for (int i = 0; i < waiting.size(); i++) {
      if (rows.variables().containsAll(waiting.get(i).reads())) {
        calls.add(waiting.get(i));
        rows = new PlanNode.Apply(rows, waiting.remove(i));
        i = -1;
      }
    }
    Set<Variable> keys = rows.variables();
    keys.retainAll(outside);
    if (keys.isEmpty()) {
      throw set.mistake(
          "this set has no variable in common with the rest of the query. Use one that a generator"
              + " or a function binds");
    }
    return new SetTest(set, rows, List.copyOf(keys), calls);
  }

  private static Set<Variable> boundOutsideSets(List<Goal> goals) {
    Set<Variable> bound = new HashSet<>();
    for (boolean grew = true; grew; ) {
      grew = false;
      for (Goal goal : goals) {
        if (!goal.isCall() || bound.containsAll(goal.reads())) {
          grew |= bound.addAll(goal.binds());
        }
      }
    }
    return bound;
  }
}
