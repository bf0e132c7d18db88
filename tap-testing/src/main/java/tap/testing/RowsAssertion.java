package tap.testing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Assertions on rows, from {@link TapAssertions#assertRows}. Rows are compared field by field, so a
 * class needs no {@code equals}. Duplicates count. A failure lists the missing and the extra rows.
 */
public final class RowsAssertion<T> {
  private final List<RowImage> actual;
  private final double tolerance;

  RowsAssertion(List<RowImage> actual, double tolerance) {
    this.actual = actual;
    this.tolerance = tolerance;
  }

  static List<RowImage> images(Iterable<?> rows) {
    List<RowImage> images = new ArrayList<>();
    rows.forEach(row -> images.add(RowImage.of(row)));
    return images;
  }

  /** Lets each {@code float} and {@code double}, at any depth, be off by at most so much. */
  public RowsAssertion<T> within(double tolerance) {
    if (!(tolerance >= 0)) {
      throw new IllegalArgumentException("a tolerance cannot be " + tolerance);
    }
    return new RowsAssertion<>(actual, tolerance);
  }

  /** Asserts that there are exactly these rows, in any order. */
  @SafeVarargs
  @SuppressWarnings("varargs")
  public final void are(T... expected) {
    areAll(Arrays.asList(expected));
  }

  /** Asserts that there are exactly the rows of a collection, in any order. */
  public void areAll(Iterable<? extends T> expected) {
    sameRows(images(expected));
  }

  /** Asserts that there are exactly these rows, in this order. */
  @SafeVarargs
  @SuppressWarnings("varargs")
  public final void areInOrder(T... expected) {
    areAllInOrder(Arrays.asList(expected));
  }

  /** Asserts that there are exactly the rows of a collection, in its order. */
  public void areAllInOrder(Iterable<? extends T> expected) {
    List<RowImage> wanted = images(expected);
    sameRows(wanted);
    for (int i = 0; i < wanted.size(); i++) {
      if (!wanted.get(i).matches(actual.get(i), tolerance)) {
        throw new AssertionError(
            "The rows are right, but not in order. Row %d should be\n  %s\nbut is\n  %s"
                .formatted(i + 1, wanted.get(i).text(), actual.get(i).text()));
      }
    }
  }

  /** Asserts that there are no rows. */
  public void areNone() {
    sameRows(List.of());
  }

  private void sameRows(List<RowImage> expected) {
    RowDifference difference = new RowDifference(expected, actual, tolerance);
    if (!difference.isEmpty()) {
      throw new AssertionError(
          "The rows differ: expected "
              + expected.size()
              + ", found "
              + actual.size()
              + "."
              + difference);
    }
  }
}
