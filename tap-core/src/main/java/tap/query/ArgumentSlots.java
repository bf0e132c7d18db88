package tap.query;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.query.GoalTerm.Constant;
import tap.query.GoalTerm.Variable;
import tap.type.Row;

/** Terms compiled to positions, for reading their values from the slots of a row. */
final class ArgumentSlots implements Serializable {
  private static final long serialVersionUID = 1;

  private final List<String> names;

  /** For each term its slot, or -1 for a constant. */
  private final int[] slots;

  /** The constants. {@link #row} fills in the rest, as each task has its own copy. */
  private final @Nullable Object[] values;

  ArgumentSlots(List<? extends GoalTerm> terms, List<Variable> layout) {
    names = terms.stream().map(GoalTerm::toString).toList();
    slots = terms.stream().mapToInt(layout::indexOf).toArray();
    values = new Object[slots.length];
    for (int i = 0; i < slots.length; i++) {
      if (terms.get(i) instanceof Constant constant) {
        values[i] = constant.value();
      } else if (slots[i] < 0) {
        throw new IllegalStateException(terms.get(i) + " is not among " + layout);
      }
    }
  }

  List<String> names() {
    return names;
  }

  Tuple tuple(@Nullable Object[] frame) {
    Tuple tuple = Tuple.size(slots.length);
    for (int i = 0; i < slots.length; i++) {
      tuple.set(i, slots[i] < 0 ? values[i] : frame[slots[i]]);
    }
    return tuple;
  }

  Tuple tuple(Row row) {
    Tuple tuple = Tuple.size(slots.length);
    for (int i = 0; i < slots.length; i++) {
      tuple.set(i, slots[i] < 0 ? values[i] : row.get(slots[i]));
    }
    return tuple;
  }

  TupleEntry entry(Row row) {
    return new TupleEntry(names, tuple(row));
  }

  Row row(@Nullable Object[] frame) {
    for (int i = 0; i < slots.length; i++) {
      if (slots[i] >= 0) {
        values[i] = frame[slots[i]];
      }
    }
    return Row.of(values);
  }
}
