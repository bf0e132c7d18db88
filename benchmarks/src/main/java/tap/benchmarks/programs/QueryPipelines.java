package tap.benchmarks.programs;

import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.format.text.TextFormat;
import tap.formats.TsvFormat;
import tap.query.CascalogFunction;
import tap.query.FlowProcess;
import tap.query.FunctionCall;
import tap.query.Subquery;
import tap.query.Tuple;
import tap.query.op.Count;
import tap.query.op.GT;
import tap.query.op.Sum;
import tap.relational.Aggregates;
import tap.relational.Relation;
import tap.type.Key;

/** Word count and a join, each as a query and as a relation, on the same pipes. */
public final class QueryPipelines extends TapApp {
  record WordCount(String word, long count) {}

  record Event(String user, long cents) {}

  record User(String user, String country) {}

  record Revenue(String country, long cents) {}

  @Option(names = "--query", description = "Run the query, not the relation.")
  boolean asQuery;

  @Parameters(description = "wordcount TEXT OUT, or revenue EVENTS USERS OUT")
  String[] arguments = {};

  static final class Split extends CascalogFunction {
    @Override
    public void operate(FlowProcess flowProcess, FunctionCall call) {
      for (String word : Objects.requireNonNull(call.getArguments().getString(0)).split(" ")) {
        call.getOutputCollector().add(new Tuple(word));
      }
    }
  }

  @Override
  protected void define(Tap tap) {
    tap.produces(arguments[0].equals("wordcount") ? wordCount() : revenue());
  }

  private Pipe<WordCount> wordCount() {
    Pipe<String> lines = Pipe.of(String.class).at(arguments[1]).format(new TextFormat());
    Pipe<WordCount> counts = Pipe.of(WordCount.class).at(arguments[2]).format(new TsvFormat());
    if (asQuery) {
      return new Subquery("?word", "?count")
          .predicate(lines, "?line")
          .predicate(new Split(), "?line")
          .out("?word")
          .predicate(new Count(), "?count")
          .writes(counts);
    }
    Relation.of(lines)
        .flatMap(String.class, line -> List.of(line.split(" ")))
        .groupBy(Key.whole())
        .aggregate(Aggregates.count(), WordCount.class, WordCount::new)
        .writes(counts);
    return counts;
  }

  private Pipe<Revenue> revenue() {
    Pipe<Event> events = Pipe.of(Event.class).at(arguments[1]);
    Pipe<User> users = Pipe.of(User.class).at(arguments[2]);
    Pipe<Revenue> revenue = Pipe.of(Revenue.class).at(arguments[3]).format(new TsvFormat());
    if (asQuery) {
      return new Subquery("?country", "?total")
          .predicate(events, "?user", "?cents")
          .predicate(new GT(), "?cents", 0)
          .predicate(users, "?user", "?country")
          .predicate(new Sum(), "?cents")
          .out("?total")
          .writes(revenue);
    }
    Relation.of(events)
        .filter(event -> event.cents() > 0)
        .join(
            Relation.of(users),
            Event::user,
            User::user,
            Revenue.class,
            (event, user) -> new Revenue(user.country(), event.cents()))
        .groupBy(Revenue::country)
        .aggregate(Aggregates.sumLong(Revenue::cents), Revenue.class, Revenue::new)
        .writes(revenue);
    return revenue;
  }

  /** Takes {@code [--query] NAME INPUTS OUT}. */
  public static void main(String[] args) {
    new QueryPipelines().runAndExit(args);
  }
}
