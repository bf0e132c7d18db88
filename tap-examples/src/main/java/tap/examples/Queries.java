package tap.examples;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tap.TapException;
import tap.query.Api;
import tap.query.CascalogFunction;
import tap.query.Fields;
import tap.query.FlowProcess;
import tap.query.FunctionCall;
import tap.query.Option;
import tap.query.Predicate;
import tap.query.StdoutTap;
import tap.query.Subquery;
import tap.query.Tuple;
import tap.query.op.Count;
import tap.query.op.GT;
import tap.query.op.LT;
import tap.query.op.Multiply;

/** A tour of logic queries on the {@link Playground}, each printed with its rows. */
@Command(name = "queries", description = "Runs a tour of logic queries and prints their rows.")
public final class Queries implements Runnable {
  /** One row for each piece of a text between single spaces. */
  public static final class Split extends CascalogFunction {
    @Override
    public void operate(FlowProcess flowProcess, FunctionCall call) {
      String text = Objects.requireNonNull(call.getArguments().getString(0));
      for (String word : text.split(" ")) {
        call.getOutputCollector().add(new Tuple(word));
      }
    }
  }

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "TEXT",
      description = "Files whose lines the last query counts. By default, the sentences.")
  @Nullable String textPath;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "OUT",
      description = "Where to write that count. By default it is printed.")
  @Nullable String outputPath;

  @CommandLine.Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  /** The tour by title, on any generators of the Playground's shape. */
  public static Map<String, Subquery> tour(
      Object ages, Object genders, Object follows, Object sentences) {
    Map<String, Subquery> tour = new LinkedHashMap<>();
    tour.put("aged 25", new Subquery("?person").predicate(ages, "?person", 25));

    Predicate age = new Predicate(ages, new Fields("?person", "?age"));
    Predicate young = new Predicate(new LT(), new Fields("?age", 30));
    tour.put("under 30", new Subquery(new Fields("?person"), age, young));
    tour.put("under 30, with their age", new Subquery(new Fields("?person", "?age"), age, young));
    tour.put(
        "twice their age",
        new Subquery(
            new Fields("?person", "?age", "?twice"),
            age,
            new Predicate(new Multiply(), new Fields("?age", 2), new Fields("?twice"))));

    Predicate follower = new Predicate(follows, new Fields("?person", "_"));
    tour.put("followers", new Subquery(new Fields("?person"), follower));
    tour.put(
        "followers, once for each link",
        new Subquery(new Fields("?person"), follower, Option.distinct(false)));
    tour.put(
        "men whom emily follows",
        new Subquery("?person")
            .predicate(follows, "emily", "?person")
            .predicate(genders, "?person", "m"));

    Subquery keen =
        new Subquery("?person")
            .predicate(follows, "?person", "_")
            .predicate(new Count(), "?links")
            .predicate(new GT(), "?links", 2);
    tour.put(
        "links between keen followers",
        new Subquery("?from", "?to")
            .predicate(follows, "?from", "?to")
            .predicate(keen, "?from")
            .predicate(keen, "?to"));
    tour.put(
        "the same, with a macro",
        new Subquery("?from", "?to")
            .predicate(follows, "?from", "?to")
            .predicate(Api.each(keen), "?from", "?to"));

    Predicate sentence = new Predicate(sentences, new Fields("?sentence"));
    Predicate word = new Predicate(new Split(), new Fields("?sentence"), new Fields("?word"));
    Predicate count = new Predicate(new Count(), new Fields("?count"));
    tour.put("words", new Subquery(new Fields("?word"), sentence, word));
    tour.put("word counts", new Subquery(new Fields("?word", "?count"), sentence, word, count));
    return tour;
  }

  /** The number of rows of a generator with one field. */
  public static Subquery lineCount(Object lines) {
    return new Subquery("?count").predicate(lines, "_").predicate(new Count(), "?count");
  }

  @Override
  public void run() {
    tour(Playground.AGE, Playground.GENDER, Playground.FOLLOWS, Playground.SENTENCE)
        .forEach(
            (title, query) -> {
              System.out.println(System.lineSeparator() + "# " + title);
              Api.execute(new StdoutTap(), query);
            });
    if (outputPath == null) {
      System.out.println(System.lineSeparator() + "# lines");
    }
    Api.execute(
        outputPath == null ? new StdoutTap() : Api.hfsTextline(outputPath),
        lineCount(textPath == null ? Playground.SENTENCE : Api.hfsTextline(textPath)));
  }

  /** Runs the example. */
  public static void main(String[] args) {
    CommandLine.IExecutionExceptionHandler printMessage =
        (failure, command, parsed) -> {
          if (!(failure instanceof TapException refused)) {
            throw failure;
          }
          System.err.println(refused.getMessage());
          return refused.exitCode();
        };
    System.exit(
        new CommandLine(new Queries()).setExecutionExceptionHandler(printMessage).execute(args));
  }
}
