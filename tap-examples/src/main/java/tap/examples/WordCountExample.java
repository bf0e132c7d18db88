package tap.examples;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tap.BaseMapper;
import tap.BaseReducer;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.TapContext;
import tap.format.text.TextFormat;
import tap.formats.TsvFormat;

/** Word count with an ordinary mapper, and a reducer that is also the combiner. */
@Command(name = "wordcount", description = "Counts the words between spaces and tabs.")
public final class WordCountExample extends TapApp {
  @Parameters(index = "0", paramLabel = "IN", description = "Text: a file, folder or glob.")
  String input = "";

  @Parameters(index = "1", paramLabel = "OUT", description = "Gets TSV: word, count.")
  String output = "";

  /** A word and how often it occurs. */
  public static final class Count {
    public String word = "";
    public long count;
  }

  /** Writes each word of a line with a count of one. */
  public static final class Words extends BaseMapper<String, Count> {
    @Override
    public void map(String line, Count out, TapContext<Count> context) {
      int start = 0;
      for (int i = 0; i <= line.length(); i++) {
        char c = i < line.length() ? line.charAt(i) : ' ';
        if (c == ' ' || c == '\t') {
          if (i > start) {
            out.word = line.substring(start, i);
            out.count = 1;
            context.write(out);
          }
          start = i + 1;
        }
      }
    }
  }

  /** Adds up the counts of a word. */
  public static final class Sum extends BaseReducer<Count, Count> {
    @Override
    public void reduce(Iterable<Count> counts, Count out, TapContext<Count> context) {
      for (Count count : counts) {
        out.word = count.word;
        out.count += count.count;
      }
      context.write(out);
    }
  }

  @Override
  protected void define(Tap tap) {
    Pipe<String> lines = Pipe.of(String.class).at(input).format(new TextFormat());
    Pipe<Count> counts = Pipe.of(Count.class).at(output).format(new TsvFormat());
    tap.named("wordcount").produces(counts);
    new Phase()
        .named("count words")
        .reads(lines)
        .map(Words.class)
        .groupBy("word")
        .combine(Sum.class)
        .reduce(Sum.class)
        .writes(counts);
  }

  /** Runs the example. */
  public static void main(String[] args) {
    new WordCountExample().runAndExit(args);
  }
}
