package tap.query;

import java.util.List;
import tap.TapException;
import tap.query.GoalTerm.Variable;

/**
 * What is to be planned.
 *
 * @param sort the order within each group
 * @param origin where the user wrote it, for messages only
 */
record Query(
    List<Variable> outputs, List<Goal> goals, List<Variable> sort, boolean reverse, String origin) {

  /** Whether rows are grouped. */
  boolean aggregates() {
    return goals.stream().anyMatch(Goal::aggregates);
  }

  List<Goal> goals(Goal.Kind kind) {
    return goals.stream().filter(goal -> goal.kind() == kind).toList();
  }

  TapException mistake(String problem) {
    return new TapException(origin + ": " + problem);
  }
}
