package tap.benchmarks.programs;

import picocli.CommandLine.Parameters;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.formats.TsvFormat;
import tap.relational.Aggregates;
import tap.relational.On;
import tap.relational.Over;
import tap.relational.Relation;

/** A window function, an exact median and an as-of join, each on the events. */
public final class AnalyticsPipelines extends TapApp {
  record Event(String user, long ts, String page, long cents) {}

  record Price(String page, long since, long price) {}

  record Ranked(String user, long ts, long rank) {}

  record PageMedian(String page, double median) {}

  record Priced(String user, long ts, long price) {}

  @Parameters(description = "rank EVENTS OUT, median EVENTS OUT, or asof EVENTS PRICES OUT")
  String[] arguments = {};

  @Override
  protected void define(Tap tap) {
    Relation<Event> events = Relation.of(Pipe.of(Event.class).at(arguments[1]));
    switch (arguments[0]) {
      case "rank" ->
          write(tap, events.groupBy(Event::user).sortBy(Event::ts).over(Ranked.class, Over.rank()));
      case "median" ->
          write(
              tap,
              events
                  .groupBy(Event::page)
                  .aggregate(PageMedian.class, Aggregates.median(Event::cents)));
      case "asof" ->
          write(
              tap,
              events.asOfJoin(
                  Relation.of(Pipe.of(Price.class).at(arguments[2])),
                  On.fields("page"),
                  Event::ts,
                  Price::since,
                  Priced.class,
                  (e, p) -> new Priced(e.user(), e.ts(), p == null ? 0 : p.price())));
      default -> throw new IllegalArgumentException("No job " + arguments[0]);
    }
  }

  private <T> void write(Tap tap, Relation<T> result) {
    String out = arguments[arguments.length - 1];
    tap.write(result, Pipe.of(result.type()).at(out).format(new TsvFormat()));
  }

  /** Takes {@code NAME INPUTS OUT}. */
  public static void main(String[] args) {
    new AnalyticsPipelines().runAndExit(args);
  }
}
