package tap.query;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.query.GoalTerm.Constant;
import tap.query.GoalTerm.Variable;

/** Output terms compiled to what each does with a value: fill a slot, or test for equality. */
final class Binding implements Serializable {
  private static final long serialVersionUID = 1;

  private enum Action {
    FILL,
    FILL_UNLESS_NULL,
    EQUAL_SLOT,
    EQUAL_CONSTANT
  }

  private final Action[] actions;
  private final int[] slots;
  private final @Nullable Object[] constants;

  /** Appends the variables that are new to {@code layout}, whose positions are the slots. */
  Binding(List<? extends GoalTerm> terms, List<Variable> layout) {
    actions = new Action[terms.size()];
    slots = new int[terms.size()];
    constants = new Object[terms.size()];
    for (int i = 0; i < slots.length; i++) {
      if (terms.get(i) instanceof Constant constant) {
        actions[i] = Action.EQUAL_CONSTANT;
        constants[i] = constant.value();
      } else if (terms.get(i) instanceof Variable variable) {
        if (layout.contains(variable)) {
          actions[i] = Action.EQUAL_SLOT;
        } else {
          actions[i] = variable.isNullable() ? Action.FILL : Action.FILL_UNLESS_NULL;
          layout.add(variable);
        }
        slots[i] = layout.indexOf(variable);
      }
    }
  }

  int size() {
    return slots.length;
  }

  /** Gives one term its value; false if that drops the row. */
  boolean bind(int term, @Nullable Object value, @Nullable Object[] frame) {
    Action action = actions[term];
    if (action == Action.EQUAL_CONSTANT) {
      return CellValues.equal(constants[term], value);
    } else if (action == Action.EQUAL_SLOT) {
      return CellValues.equal(frame[slots[term]], value);
    }
    frame[slots[term]] = value;
    return value != null || action == Action.FILL;
  }

  boolean bind(Tuple values, @Nullable Object[] frame) {
    for (int i = 0; i < slots.length; i++) {
      if (!bind(i, values.get(i), frame)) {
        return false;
      }
    }
    return true;
  }
}
