package tap.examples.manual;

import tap.BaseMapper;
import tap.BaseReducer;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.TapContext;

public class Words extends TapApp {
  record Count(String word, long count) {}

  static class Split extends BaseMapper<String, Count> {
    @Override
    public void map(String line, TapContext<Count> context) {
      for (String word : line.split(" ")) {
        context.write(new Count(word, 1));
      }
    }
  }

  static class Sum extends BaseReducer<Count, Count> {
    @Override
    public void reduce(Iterable<Count> counts, TapContext<Count> context) {
      Count total = new Count("", 0);
      for (Count count : counts) {
        total = new Count(count.word(), total.count() + count.count());
      }
      context.write(total);
    }
  }

  @Override
  protected void define(Tap tap) {
    Pipe<String> lines = new Pipe<>("input/*.txt");
    Pipe<Count> counts = Pipe.of(Count.class).at("counts.avro");
    new Phase().reads(lines).map(Split.class).groupBy("word").combine(Sum.class).writes(counts);
    tap.produces(counts);
  }

  public static void main(String[] args) {
    new Words().runAndExit(args);
  }
}
