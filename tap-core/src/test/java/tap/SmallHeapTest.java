package tap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Shuffles far more than the heap holds, in a JVM of its own. */
class SmallHeapTest extends PipelineFixture {
  private static final int SEEDS = 10;

  record Wide(int key, long number, String padding) {}

  /** Counts the records of a group, which must come in the order of their numbers. */
  static class CountInOrder extends BaseReducer<Wide, Long> {
    @Override
    public void reduce(Iterable<Wide> group, TapContext<Long> context) {
      long previous = -1;
      for (Wide record : group) {
        if (record.number() <= previous) {
          throw new AssertionError(record.number() + " came after " + previous);
        }
        previous = record.number();
        context.count("records", 1);
      }
      context.count("groups", 1);
    }
  }

  /** Arguments: folder, records, keys, bytes of padding. Prints the counters. */
  public static void main(String[] args) {
    long records = Long.parseLong(args[1]);
    int keys = Integer.parseInt(args[2]);
    String padding = "x".repeat(Integer.parseInt(args[3]));
    Pipe<Long> output = Pipe.of(Long.class).at(args[0]);
    new Phase()
        .reads(Pipe.from(Integer.class, IntStream.range(0, SEEDS).boxed().toList()))
        .map(
            (Integer seed, TapContext<Wide> context) -> {
              for (long number = records - 1 - seed; number >= 0; number -= SEEDS) {
                context.write(new Wide((int) (number % keys), number, padding));
              }
            })
        .groupBy("key")
        .sortBy("number")
        .reduce(CountInOrder.class)
        .writes(output);
    RunReport report = new Tap(SmallHeapTest.class).quiet(true).splitSize(2).produces(output).run();
    System.out.println(report.counter("records") + " in " + report.counter("groups"));
  }

  private List<String> shuffle(String records, String keys, String padding) throws IOException {
    return ChildJvm.run("32m", SmallHeapTest.class, path("out"), records, keys, padding);
  }

  @Test
  void tenTimesTheHeapIsSorted() throws IOException {
    assertThat(shuffle("700000", "1000", "500")).endsWith("700000 in 1000");
  }

  @Test
  void oneKeyMayOutgrowTheHeap() throws IOException {
    assertThat(shuffle("5000000", "1", "0")).endsWith("5000000 in 1");
  }
}
