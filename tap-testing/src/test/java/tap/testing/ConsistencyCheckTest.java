package tap.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.Aggregate;
import tap.BaseMapper;
import tap.BaseReducer;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.TapContext;
import tap.format.Rejected;
import tap.relational.Relation;
import tap.testing.Words.Count;
import tap.testing.Words.Sum;
import tap.testing.Words.Tokenize;

@ExtendWith(WorkspaceExtension.class)
class ConsistencyCheckTest {
  static final class AddsOneForEach extends BaseReducer<Count, Count> {
    @Override
    public void reduce(Iterable<Count> group, TapContext<Count> context) {
      Count total = new Count("", 0);
      for (Count count : group) {
        total = new Count(count.word(), total.count() + 1);
      }
      context.write(total);
    }
  }

  /** Folds numbers with the same operation in add and merge. */
  record Arithmetic(double start, char operation) implements Aggregate<Double, Double, Double> {
    @Override
    public Double create() {
      return start;
    }

    @Override
    public Double add(Double sum, Double number) {
      return merge(sum, number);
    }

    @Override
    public Double merge(Double earlier, Double later) {
      return switch (operation) {
        case '+' -> earlier + later;
        case 'm' -> (earlier + later) / 2;
        default -> later == start ? earlier : later;
      };
    }

    @Override
    public Double finish(Double sum) {
      return sum;
    }
  }

  static final class Numbering extends BaseMapper<String, String> {
    private int seen;

    @Override
    public void map(String line, TapContext<String> context) {
      context.write(++seen + line);
    }
  }

  private static Pipe<Double> folded(Arithmetic arithmetic) {
    Pipe<Double> result = Pipe.of(Double.class);
    new Phase()
        .named("fold")
        .reads(Pipe.from(Double.class, List.of(0.1, 0.2, 0.3, 0.7)))
        .groupAll()
        .aggregate(arithmetic)
        .writes(result);
    return result;
  }

  @ParameterizedTest
  @ValueSource(classes = {Sum.class, AddsOneForEach.class, Void.class})
  void aCombinerThatAddsOneForEachValueIsReportedWhateverTheReducer(
      Class<?> reducer, Workspace workspace) {
    Pipe<Count> counts = Pipe.of(Count.class);
    Phase phase =
        new Phase()
            .named("count")
            .reads(Pipe.from(String.class, List.of("a a a a")))
            .map(Tokenize.class)
            .groupBy("word")
            .combine(AddsOneForEach.class)
            .writes(counts);
    if (reducer != Void.class) {
      phase.reduce(reducer);
    }

    assertThatThrownBy(workspace.consistencyOf(counts)::verify)
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "The combiner AddsOneForEach of phase count", "not associative", "Missing", "Extra");
  }

  @Test
  void aSampleIsNoDifference(Workspace workspace) {
    Relation<Integer> numbers =
        Relation.of(Pipe.from(Integer.class, IntStream.range(0, 40).boxed().toList()));

    assertThat(workspace.rows(numbers.sample(0.5, 1))).hasSizeBetween(8, 32);
    workspace.consistencyOf(numbers.sample(0.5, 1).pipe()).verify();
  }

  @Test
  void aggregatesThatBreakTheLawsAreReported(Workspace workspace) {
    for (Arithmetic broken : List.of(new Arithmetic(0, 'm'), new Arithmetic(1, '+'))) {
      assertThatThrownBy(workspace.consistencyOf(folded(broken)).within(1e-9)::verify)
          .hasMessageContaining("The aggregate Arithmetic of phase fold");
    }
  }

  @Test
  void aFloatingPointSumNeedsATolerance(Workspace workspace) {
    Pipe<Double> sum = folded(new Arithmetic(0, '+'));

    assertThatThrownBy(workspace.consistencyOf(sum)::verify).isInstanceOf(AssertionError.class);
    workspace.consistencyOf(sum).within(1e-9).verify();
  }

  @Test
  void dependingOnInputOrderMustBeMeant(Workspace workspace) {
    Pipe<Double> last = folded(new Arithmetic(0, 'l'));

    assertThatThrownBy(workspace.consistencyOf(last)::verify)
        .hasMessageContaining("order of the input");
    workspace.consistencyOf(last).keepingInputOrder().verify();
  }

  @Test
  void stateInAMapperShowsWithOtherSplitsAndNoOutputIsWritten(Workspace workspace) {
    workspace.write("in.txt", "a", "b", "c");
    Pipe<String> numbered = Pipe.of(String.class).at("out.txt");
    new Phase().reads(new Pipe<>("in.txt")).map(Numbering.class).writes(numbered);

    assertThatThrownBy(workspace.consistencyOf(numbered)::verify)
        .hasMessageContaining("with splits of");
    assertThat(workspace.path("out.txt")).doesNotExist();
  }

  /** Its second output has the combiner that is under test. */
  private static TapApp app(Class<? extends BaseReducer<Count, Count>> combiner) {
    return new TapApp() {
      @Override
      protected void define(Tap tap) {
        Pipe<String> lines =
            Pipe.of(String.class)
                .at("in/{yyyy-MM-dd}.txt")
                .rejects(Pipe.of(Rejected.class).at("out/bad"), 1);
        Pipe<String> copy = Pipe.of(String.class).at("out/{yyyy-MM-dd}.txt");
        Pipe<Count> counts = Pipe.of(Count.class).at("out/{yyyy-MM-dd}");
        new Phase().reads(lines).writes(copy);
        new Phase()
            .named("count")
            .reads(lines)
            .map(Tokenize.class)
            .groupBy("word")
            .combine(combiner)
            .writes(counts);
        tap.produces(copy, counts);
      }
    };
  }

  @Test
  void anApplicationIsCheckedInAllItsOutputsAndWritesNone(Workspace workspace) {
    workspace.write("in/2026-12-30.txt", "a a", "a a");

    workspace.consistencyOf(app(Sum.class), "--date", "2026-12-30").verify();
    assertThatThrownBy(
            workspace.consistencyOf(app(AddsOneForEach.class), "--date", "2026-12-30")::verify)
        .hasMessageStartingWith("The combiner AddsOneForEach of phase count");
    assertThat(workspace.path("out")).doesNotExist();
  }
}
