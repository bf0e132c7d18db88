package tap.internal.fingerprint;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The state of the objects that a static field leads to, from which a change can be taken back. */
final class FieldSnapshot {
  private record Saved(Cell cell, List<?> state) {
    /** The cell's state if it is another by now; else null. */
    @Nullable List<?> changed() {
      List<?> now = read(cell);
      return now == null || Cell.same(state, now) ? null : now;
    }
  }

  private final Cells cells;
  private final List<Saved> saved = new ArrayList<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Object> pending = new ArrayDeque<>();

  /** With {@code assigned}, the code plainly changes the field or its object. */
  FieldSnapshot(Field field, boolean assigned, Cells cells) {
    this.cells = cells;
    Cell root = Cell.ofFields(null, List.of(field));
    List<?> state = field.trySetAccessible() ? read(root) : null;
    if (state != null) {
      if (assigned) {
        saved.add(new Saved(root, state));
        Object held = state.get(0);
        if (held instanceof Iterator<?>
            || held instanceof SplittableRandom
            || (held instanceof Future<?> future && !future.isDone())) {
          saved.add(new Saved(Cell.ofSpent(field, held), List.of()));
        }
      }
      saveAll(state, saved);
    }
  }

  private void saveAll(List<?> roots, List<Saved> into) {
    enqueue(roots);
    for (Object next = pending.poll(); next != null; next = pending.poll()) {
      for (Cell cell : cellsOf(next)) {
        List<?> state = read(cell);
        // A view that makes its members anew for each reader has no state of its own.
        if (state != null && new Saved(cell, state).changed() == null) {
          into.add(new Saved(cell, state));
          enqueue(state);
        }
      }
    }
  }

  private void enqueue(List<?> objects) {
    for (Object object : objects) {
      if (object != null && !Cell.isValue(object) && seen.add(object)) {
        pending.add(object);
      }
    }
  }

  private List<Cell> cellsOf(Object object) {
    try {
      return cells.of(object);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError closed) {
      return List.of();
    }
  }

  /** Null if it cannot be read, as when its class fails to initialise; a task will report that. */
  private static @Nullable List<?> read(Cell cell) {
    try {
      return cell.state();
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      return null;
    }
  }

  /** What has changed since the snapshot; null if nothing. Call it once. */
  @Nullable Change change() {
    Change change = new Change();
    for (Saved before : saved) {
      List<?> left = before.changed();
      if (left != null) {
        change.before.add(before);
        change.left.add(left);
        saveAll(left, change.made);
      }
    }
    return change.before.isEmpty() ? null : change;
  }

  /** The cells that changed, and those of the objects that were put into them. */
  static final class Change {
    private final List<Saved> before = new ArrayList<>();
    private final List<List<?>> left = new ArrayList<>();
    private final List<Saved> made = new ArrayList<>();

    /** Whether nothing that {@link #undo} would drop has been changed by others since. */
    boolean isIntact() {
      boolean stillThere = false;
      for (int i = 0; i < before.size(); i++) {
        stillThere |= new Saved(before.get(i).cell, left.get(i)).changed() == null;
      }
      return !stillThere || made.stream().allMatch(each -> each.changed() == null);
    }

    /** Takes the change back as far as it can; false if some of it remains. */
    boolean undo() {
      boolean whole = true;
      for (int i = 0; i < before.size(); i++) {
        Saved old = before.get(i);
        try {
          whole &= old.changed() == null || old.cell.undo(old.state, left.get(i));
        } catch (ReflectiveOperationException | RuntimeException unmodifiable) {
          whole = false;
        }
      }
      return whole;
    }
  }
}
