package tap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Keeps partial results whose values are a good part of the heap, in a JVM of its own. */
class HugeValueTest extends PipelineFixture {
  record Huge(int key, String text) {}

  /** Arguments: input, output. */
  public static void main(String[] args) {
    Pipe<String> output = Pipe.of(String.class).at(args[1]);
    new Phase()
        .reads(Pipe.of(String.class).at(args[0]))
        .map(
            (String line, TapContext<Huge> context) -> {
              for (int key = 0; key < 32; key++) {
                context.write(new Huge(key, line.repeat(2_000_000)));
              }
            })
        .shuffles(Huge.class)
        .groupBy("key")
        .combine(
            (Iterable<Huge> group, TapContext<Huge> context) ->
                context.write(group.iterator().next()))
        .reduce(
            (Iterable<Huge> group, TapContext<String> context) ->
                context.count("characters", group.iterator().next().text().length()))
        .writes(output);
    System.out.println(
        new Tap(HugeValueTest.class).quiet(true).threads(2).produces(output).run().counters());
  }

  @Test
  void keepingWorkNeedsNoMoreHeapThanThePhaseDoes() throws IOException {
    file("in/a.txt", "a");
    file("in/b.txt", "b");
    assertThat(ChildJvm.run("104m", HugeValueTest.class, path("in"), path("out.txt")))
        .endsWith("{characters=64000000}");
  }
}
