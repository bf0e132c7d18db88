package tap.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static tap.testing.TapAssertions.assertRows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tap.testing.Words.Count;

class RowsAssertionTest {
  record Point(double x, double y) {}

  static final class Plain {
    byte[] bytes;
    Set<String> tags;
    Map<String, Double> weights;

    static Plain of(int b, double weight, String... tags) {
      Plain plain = new Plain();
      plain.bytes = new byte[] {(byte) b};
      plain.tags = new LinkedHashSet<>(List.of(tags));
      plain.weights = Map.of("w", weight);
      return plain;
    }
  }

  @Test
  void aFailureListsMissingAndExtraRowsWithDuplicatesCounted() {
    Count a = new Count("a", 1);

    assertThatThrownBy(
            () -> assertRows(List.of(a, a, a, new Count("b\t", 2))).are(a, new Count(null, 3)))
        .hasMessage(
            """
            The rows differ: expected 2, found 4.
            Missing (1):
              Count[word=null, count=3]
            Extra (3):
              Count[word="a", count=1] (2 times)
              Count[word="b\\t", count=2]""");
  }

  @Test
  void orderCountsOnlyWhenAskedFor() {
    assertRows(List.of("a", "b")).are("b", "a");
    assertThatThrownBy(() -> assertRows(List.of("a", "b")).areInOrder("b", "a"))
        .hasMessageContaining("Row 1 should be\n  \"b\"");
  }

  @Test
  void classesWithoutEqualsAreComparedByValueAtAnyDepth() {
    assertRows(List.of(Plain.of(1, 0.1 + 0.2, "x", "y")))
        .within(1e-9)
        .are(Plain.of(1, 0.3, "y", "x"));
    assertThatThrownBy(() -> assertRows(List.of(Plain.of(1, 0.1 + 0.2))).are(Plain.of(1, 0.3)))
        .hasMessageContaining("0.30000000000000004");
    assertThatThrownBy(() -> assertRows(List.of(Plain.of(1, 0))).within(5).are(Plain.of(2, 0)))
        .hasMessageContaining("bytes=0x02");
  }

  @Test
  void lookalikesDifferAndOddNumbersEqualThemselves() {
    assertRows(List.of(Double.NaN, Double.POSITIVE_INFINITY, 0.0))
        .are(-0.0, Double.NaN, Double.POSITIVE_INFINITY);
    assertThatThrownBy(() -> assertRows(Arrays.asList((String) null)).are("null"))
        .isInstanceOf(AssertionError.class);
    assertThatThrownBy(() -> assertRows(List.of(Double.NaN)).within(1e9).are(1.0))
        .isInstanceOf(AssertionError.class);
  }

  @Test
  void aToleranceAcceptsExactlyWhenSomePairingFits() {
    Random random = new Random(7);
    int fitting = 0;
    for (int round = 0; round < 500; round++) {
      List<Point> expected = points(random);
      List<Point> actual = points(random);
      boolean fits = somePairingFits(expected, actual);
      fitting += fits ? 1 : 0;
      assertThat(catchThrowable(() -> assertRows(actual).within(1).areAll(expected)) == null)
          .as("%s and %s", expected, actual)
          .isEqualTo(fits);
    }
    assertThat(fitting).isBetween(50, 450);
  }

  private static List<Point> points(Random random) {
    return Stream.generate(() -> new Point(random.nextInt(3), random.nextInt(4))).limit(5).toList();
  }

  private static boolean somePairingFits(List<Point> expected, List<Point> actual) {
    for (Point point : actual) {
      List<Point> rest = new ArrayList<>(actual);
      rest.remove(point);
      Point first = expected.get(0);
      if (Math.abs(first.x() - point.x()) <= 1
          && Math.abs(first.y() - point.y()) <= 1
          && somePairingFits(expected.subList(1, expected.size()), rest)) {
        return true;
      }
    }
    return expected.isEmpty();
  }
}
