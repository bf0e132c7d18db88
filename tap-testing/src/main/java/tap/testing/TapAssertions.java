package tap.testing;

import tap.RunReport;

/** Where assertions start. They throw {@link AssertionError}, so any test framework will do. */
public final class TapAssertions {
  private TapAssertions() {}

  /** Starts an assertion on rows. */
  public static <T> RowsAssertion<T> assertRows(Iterable<T> rows) {
    return new RowsAssertion<>(RowsAssertion.images(rows), 0);
  }

  /** Starts assertions on which phases ran, why, and what they counted. */
  public static RunAssertion assertRun(RunReport report) {
    return new RunAssertion(report);
  }
}
