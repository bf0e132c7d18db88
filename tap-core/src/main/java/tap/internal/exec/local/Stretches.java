package tap.internal.exec.local;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Deals units to workers in stretches of consecutive ones. A worker that needs work takes the later
 * half of the longest stretch. So threads finish together, a combining table lasts long, and the
 * stretches in order of their starts are the input in order.
 */
final class Stretches {
  private final List<Stretch> taken = new ArrayList<>();
  private final int units;

  Stretches(int units) {
    this.units = units;
  }

  /** A stretch with at least one unit, or null when every unit has been started. */
  synchronized @Nullable Stretch take() {
    Stretch longest = null;
    for (Stretch stretch : taken) {
      if (longest == null || stretch.left() > longest.left()) {
        longest = stretch;
      }
    }
    Stretch stretch;
    if (longest == null) {
      stretch = new Stretch(0, units);
    } else if (longest.left() > 0) {
      stretch = new Stretch(longest.next + longest.left() / 2, longest.end);
      longest.end = stretch.first;
    } else {
      return null;
    }
    taken.add(stretch);
    return stretch;
  }

  /** Consecutive units, of which the first is already its taker's. */
  final class Stretch {
    final int first;
    private int next;
    private int end;

    private Stretch(int first, int end) {
      this.first = first;
      this.next = first + 1;
      this.end = end;
    }

    private int left() {
      return end - next;
    }

    /** The next unit, or -1. */
    int next() {
      synchronized (Stretches.this) {
        return next < end ? next++ : -1;
      }
    }
  }
}
