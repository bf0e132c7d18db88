package tap.query;

import java.io.Serializable;
import java.util.List;
import tap.query.GoalTerm.Variable;

/**
 * An operation with its inputs compiled to slots.
 *
 * @param label the predicate as text, for messages
 */
record Call(Operation operation, ArgumentSlots inputs, int outputs, String label)
    implements Serializable {

  Call(Goal goal, Operation operation, List<Variable> layout) {
    this(
        operation,
        new ArgumentSlots(goal.inputs(), layout),
        goal.outputs().size(),
        goal.toString());
  }

  /** An operation gave a tuple that does not fit its outputs. That is the query's fault. */
  @SuppressWarnings("OverrideThrowableToString") // This class's name would tell the user nothing.
  static final class WrongWidth extends RuntimeException {
    private static final long serialVersionUID = 1;

    private WrongWidth(String message) {
      super(message);
    }

    @Override
    public String toString() {
      return String.valueOf(getMessage());
    }
  }

  /** An operation threw. A trap catches nothing else. */
  @SuppressWarnings("OverrideThrowableToString") // This class's name would tell the user nothing.
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Failure(String message, Throwable cause) {
      super(message, cause);
    }

    @Override
    public String toString() {
      return String.valueOf(getMessage());
    }
  }

  void checkWidth(Tuple result) {
    if (result.size() != outputs) {
      throw new WrongWidth(
          "%s gave %s, but the predicate has %d output%s"
              .formatted(label, result.toList(), outputs, outputs == 1 ? "" : "s"));
    }
  }

  /** What to throw for something that the operation threw while it worked on {@code subject}. */
  RuntimeException failed(Throwable thrown, Object subject) {
    if (thrown instanceof WrongWidth wrong) {
      return wrong;
    }
    String text = String.valueOf(subject instanceof Tuple tuple ? tuple.toList() : subject);
    String brief = text.length() > 200 ? text.substring(0, 200) + "..." : text;
    return new Failure(label + " failed on " + brief + ": " + thrown, thrown);
  }
}
