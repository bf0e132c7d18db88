package tap.examples;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.formats.TsvFormat;
import tap.relational.Aggregates;
import tap.relational.Relation;

/** A join and a sum, which run as one phase. */
@Command(name = "revenue", description = "Sums the amounts that the users of each country spent.")
public final class RevenueByCountry extends TapApp {
  record Event(String user, long cents) {}

  record User(String user, String country) {}

  record Sale(String country, long cents) {}

  record Revenue(String country, long cents) {}

  @Parameters(index = "0", paramLabel = "EVENTS", description = "A table of user and cents.")
  String eventsPath = "";

  @Parameters(index = "1", paramLabel = "USERS", description = "A table of user and country.")
  String usersPath = "";

  @Parameters(index = "2", paramLabel = "OUT", description = "Where to write country and cents.")
  String outputPath = "";

  @Override
  protected void define(Tap tap) {
    Pipe<Event> events = Pipe.of(Event.class).at(eventsPath);
    Pipe<User> users = Pipe.of(User.class).at(usersPath);
    Pipe<Revenue> revenue = Pipe.of(Revenue.class).at(outputPath).format(new TsvFormat());
    tap.named("revenue").produces(revenue);

    Relation.of(events)
        .join(
            Relation.of(users),
            Event::user,
            User::user,
            Sale.class,
            (e, u) -> new Sale(u.country(), e.cents()))
        .groupBy(Sale::country)
        .aggregate(Aggregates.sumLong(Sale::cents), Revenue.class, Revenue::new)
        .writes(revenue);
  }

  /** Runs the example. */
  public static void main(String[] args) {
    new RevenueByCountry().runAndExit(args);
  }
}
