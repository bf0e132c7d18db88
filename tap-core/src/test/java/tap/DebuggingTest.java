package tap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.relational.Relation;

/** Looking inside a pipeline whose steps were fused. */
class DebuggingTest {
  record Square(int n, long square) {}

  @TempDir Path dir;

  private TapApp app() {
    return new TapApp() {
      @Override
      protected void define(Tap tap) {
        Pipe<Square> out = Pipe.of(Square.class).at(dir + "/out.avro");
        Relation.of(Pipe.from(Integer.class, IntStream.range(0, 50).boxed().toList()))
            .filter(n -> n % 2 == 0)
            .named("keep the even numbers")
            .map(Square.class, n -> new Square(n, (long) n * n))
            .named("square each of them")
            .filter(each -> each.square() < 10)
            .named("keep the small squares")
            .writes(out);
        tap.produces(out);
      }
    };
  }

  private String shown(String phase) {
    return Printed.by(() -> app().run("--show", phase, "--quiet")).out();
  }

  @Test
  void showPrintsTheFirstRowsOfAnyStep() {
    assertThat(shown("keep the even numbers"))
        .startsWith("  value\n  0\n  2\n")
        .endsWith("  38\nThe first 20 rows\n");
    assertThat(shown("keep the small squares")).isEqualTo("  n  square\n  0  0\n  2  4\n2 rows\n");
    assertThat(shown("square each of them")).contains("  38  1444\n");
    assertThatThrownBy(() -> shown("nope"))
        .hasMessageStartingWith("There is no phase nope to show. The phases: keep the even");
  }

  @Test
  void aStepsNameStandsForItsPhaseAndALongNameIsShortened() {
    RunReport first = app().run("--quiet");
    assertThat(first.phaseOf("square each of them")).isEqualTo(first.ran().get(0));
    assertThat(first.reason("square each of them")).endsWith("has not been built");
    assertThat(app().run("--quiet", "--force=square each of them").ran()).isEqualTo(first.ran());

    List<String> table = first.toString().lines().toList();
    assertThat(table.get(1)).startsWith("  keep the even numbers ");
    assertThat(table.get(1).indexOf(" ran "))
        .isEqualTo(table.get(0).indexOf(" Result"))
        .isLessThan(60);
  }
}
