package tap.testing;

import picocli.CommandLine.Parameters;
import tap.BaseMapper;
import tap.BaseReducer;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.TapContext;

/** A daily word count, as the code under test. */
final class Words extends TapApp {
  record Count(String word, long count) {}

  @Parameters(index = "0")
  String out;

  @Override
  protected void define(Tap tap) {
    tap.produces(
        count(Pipe.of(String.class).at("/var/text/{yyyy-MM-dd}")).at(out + "/{yyyy-MM-dd}"));
  }

  static Pipe<Count> count(Pipe<String> lines) {
    Pipe<Count> counts = Pipe.of(Count.class);
    new Phase()
        .named("count")
        .reads(lines)
        .map(Tokenize.class)
        .groupBy("word")
        .combine(Sum.class)
        .writes(counts);
    return counts;
  }

  static final class Tokenize extends BaseMapper<String, Count> {
    @Override
    public void map(String line, TapContext<Count> context) {
      context.count("lines", 1);
      for (String word : line.split(" ")) {
        context.write(new Count(word, 1));
      }
    }
  }

  static final class Sum extends BaseReducer<Count, Count> {
    @Override
    public void reduce(Iterable<Count> group, TapContext<Count> context) {
      Count sum = new Count("", 0);
      for (Count count : group) {
        sum = new Count(count.word(), sum.count() + count.count());
      }
      context.write(sum);
    }
  }
}
