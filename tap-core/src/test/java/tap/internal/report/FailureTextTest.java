package tap.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import tap.format.FormatException;

class FailureTextTest {
  private static String ofBadData(RuntimeException cause, String thrower) {
    cause.setStackTrace(
        new StackTraceElement[] {new StackTraceElement(thrower, "make", "A.java", 7)});
    FormatException bad = new FormatException("in.gz", "line 1", "it is damaged", cause);
    bad.setStackTrace(
        new StackTraceElement[] {new StackTraceElement("tap.formats.B", "read", "B.java", 9)});
    return FailureText.of(bad);
  }

  @Test
  void badDataShowsTheUsersFramesAndNotALibrarys() {
    assertThat(ofBadData(new IndexOutOfBoundsException(), "org.apache.commons.compress.A"))
        .hasLineCount(1)
        .endsWith("it is damaged");
    assertThat(ofBadData(new IllegalArgumentException(), "shop.A"))
        .endsWith("at shop.A.make(A.java:7)");
  }
}
