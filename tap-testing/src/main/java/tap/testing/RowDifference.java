package tap.testing;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rows that two lists do not share, with duplicates counted and order ignored. */
final class RowDifference {
  private static final int MAX_SHOWN = 20;
  private static final int NONE = -1;

  private final List<RowImage> missing = new ArrayList<>();
  private final List<RowImage> extra = new ArrayList<>();
  private final double tolerance;

  RowDifference(List<RowImage> expected, List<RowImage> actual, double tolerance) {
    this.tolerance = tolerance;
    Map<String, List<RowImage>> found = bySkeleton(actual);
    bySkeleton(expected)
        .forEach(
            (skeleton, rows) -> {
              List<RowImage> alike = found.remove(skeleton);
              pairOff(rows, alike == null ? List.of() : alike);
            });
    found.values().forEach(extra::addAll);
  }

  boolean isEmpty() {
    return missing.isEmpty() && extra.isEmpty();
  }

  @Override
  public String toString() {
    return list("Missing", missing) + list("Extra", extra);
  }

  private static Map<String, List<RowImage>> bySkeleton(List<RowImage> rows) {
    Map<String, List<RowImage>> groups = new LinkedHashMap<>();
    rows.forEach(
        row -> groups.computeIfAbsent(row.skeleton(), unused -> new ArrayList<>()).add(row));
    groups.values().forEach(group -> group.sort(RowDifference::byNumbers));
    return groups;
  }

  private static int byNumbers(RowImage a, RowImage b) {
    return Arrays.compare(a.numbers().toArray(Double[]::new), b.numbers().toArray(Double[]::new));
  }

  /**
   * Walking both sorted lists pairs all that can be paired, unless a row has several numbers and a
   * tolerance makes it near to several rows. Then pairs may have to be swapped.
   */
  private void pairOff(List<RowImage> expected, List<RowImage> actual) {
    int[] ofExpected = new int[expected.size()];
    int[] ofActual = new int[actual.size()];
    Arrays.fill(ofExpected, NONE);
    Arrays.fill(ofActual, NONE);
    for (int e = 0, a = 0; e < expected.size() && a < actual.size(); ) {
      if (expected.get(e).matches(actual.get(a), tolerance)) {
        ofExpected[e] = a;
        ofActual[a++] = e++;
      } else if (byNumbers(expected.get(e), actual.get(a)) < 0) {
        e++;
      } else {
        a++;
      }
    }
    for (int e = 0; e < expected.size(); e++) {
      boolean swappable = expected.get(e).numbers().size() > 1;
      if (ofExpected[e] == NONE
          && !(swappable && augment(e, expected, actual, ofExpected, ofActual))) {
        missing.add(expected.get(e));
      }
    }
    for (int a = 0; a < actual.size(); a++) {
      if (ofActual[a] == NONE) {
        extra.add(actual.get(a));
      }
    }
  }

  /** Looks, breadth first, for a chain of swaps that frees a partner for an expected row. */
  private boolean augment(
      int start, List<RowImage> expected, List<RowImage> actual, int[] ofExpected, int[] ofActual) {
    int[] reachedFrom = new int[actual.size()];
    Arrays.fill(reachedFrom, NONE);
    Deque<Integer> pending = new ArrayDeque<>(List.of(start));
    while (!pending.isEmpty()) {
      int e = pending.poll();
      for (int a = 0; a < actual.size(); a++) {
        if (reachedFrom[a] != NONE || !expected.get(e).matches(actual.get(a), tolerance)) {
          continue;
        }
        reachedFrom[a] = e;
        if (ofActual[a] != NONE) {
          pending.add(ofActual[a]);
          continue;
        }
        for (int free = a; free != NONE; ) {
          int taker = reachedFrom[free];
          int released = ofExpected[taker];
          ofExpected[taker] = free;
          ofActual[free] = taker;
          free = released;
        }
        return true;
      }
    }
    return false;
  }

  private static String list(String title, List<RowImage> rows) {
    if (rows.isEmpty()) {
      return "";
    }
    Map<String, Integer> counts = new LinkedHashMap<>();
    rows.forEach(row -> counts.merge(row.text(), 1, Integer::sum));
    StringBuilder text = new StringBuilder("\n" + title + " (" + rows.size() + "):");
    counts.entrySet().stream()
        .limit(MAX_SHOWN)
        .forEach(
            row ->
                text.append("\n  ")
                    .append(row.getKey())
                    .append(row.getValue() > 1 ? " (" + row.getValue() + " times)" : ""));
    return text
        + (counts.size() > MAX_SHOWN ? "\n  and " + (counts.size() - MAX_SHOWN) + " more" : "");
  }
}
