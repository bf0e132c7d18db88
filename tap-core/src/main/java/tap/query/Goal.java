package tap.query;

import java.util.List;
import java.util.Set;
import tap.TapException;
import tap.query.GoalTerm.Variable;

/**
 * A predicate after macro expansion.
 *
 * @param id unique within its query
 * @param name of the generator or operation
 * @param origin where the user wrote it, for messages only
 */
record Goal(
    int id, Kind kind, String name, List<GoalTerm> inputs, List<GoalTerm> outputs, String origin) {

  /** What a goal does to rows. */
  enum Kind {
    /** Binds its outputs to the columns of stored rows. */
    GENERATOR,
    /** Binds its one output to whether stored rows match its inputs. */
    SET,
    /** Keeps or drops a row and binds nothing, so it may be applied more than once. */
    FILTER,
    /** Gives any number of tuples for a row. */
    FUNCTION,
    /** Gives tuples for a group, beside any other aggregators. */
    AGGREGATOR,
    /** Gives tuples for a group, alone. */
    BUFFER
  }

  /** The variables among the inputs. */
  Set<Variable> reads() {
    return GoalTerm.variables(inputs);
  }

  /** The variables among the outputs. */
  Set<Variable> binds() {
    return GoalTerm.variables(outputs);
  }

  boolean isCall() {
    return kind == Kind.FILTER || kind == Kind.FUNCTION;
  }

  boolean aggregates() {
    return kind == Kind.AGGREGATOR || kind == Kind.BUFFER;
  }

  /** The refusal of a query because of this goal. */
  TapException mistake(String problem) {
    return new TapException(origin + ", " + this + ": " + problem);
  }

  @Override
  public String toString() {
    if (kind == Kind.GENERATOR) {
      return name + "(" + GoalTerm.text(outputs) + ")";
    }
    String call = name + "(" + GoalTerm.text(inputs) + ")";
    return outputs.isEmpty() ? call : call + " -> " + GoalTerm.text(outputs);
  }
}
