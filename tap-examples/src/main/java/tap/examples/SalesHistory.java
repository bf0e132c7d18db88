package tap.examples;

import static tap.relational.Aggregates.count;
import static tap.relational.Aggregates.sumLong;

import java.time.LocalDate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.formats.ParquetFormat;
import tap.relational.Relation;

/**
 * Keeps three tables from each day's orders: all sales, partitioned by day and country; each
 * country's sum over seven days; and each customer's history, which builds on that of the day
 * before. A corrected day reaches all that was built on it.
 */
@Command(
    name = "sales",
    description = "Keeps a table of sales, a 7-day sum and a customer history.")
public final class SalesHistory extends TapApp {
  /** A row of the input. */
  public record Order(String customer, String country, long cents) {}

  /** An order with its day. */
  public record Sale(LocalDate day, String country, String customer, long cents) {}

  /** A country's sales in the seven days that end with the run's. */
  public record Week(String country, long orders, long cents) {}

  /** All that a customer has bought up to the run's day. */
  public record Customer(String customer, LocalDate since, LocalDate latest, long cents) {
    static Customer of(Sale sale) {
      return new Customer(sale.customer(), sale.day(), sale.day(), sale.cents());
    }

    Customer plus(Customer other) {
      return new Customer(
          customer,
          since.isBefore(other.since) ? since : other.since,
          latest.isAfter(other.latest) ? latest : other.latest,
          cents + other.cents);
    }
  }

  @Parameters(
      index = "0",
      paramLabel = "ORDERS",
      description =
          "Has a file such as 2026-12-30.csv for each day, with customer, country and cents.")
  String in = "";

  @Parameters(index = "1", paramLabel = "OUT", description = "Gets sales, week and customers.")
  String out = "";

  @Override
  protected void define(Tap tap) {
    LocalDate day = tap.period().date();
    Pipe<Order> orders = Pipe.of(Order.class).at(in + "/{yyyy-MM-dd}.csv");
    Pipe<Sale> sales =
        Pipe.of(Sale.class)
            .at(out + "/sales")
            .format(new ParquetFormat())
            .partitionBy("day, country");
    Relation.of(orders)
        .map(Sale.class, order -> new Sale(day, order.country(), order.customer(), order.cents()))
        .writes(sales);

    Pipe<Week> week = Pipe.of(Week.class).at(out + "/week/{yyyy-MM-dd}.csv");
    Relation.of(sales.history(-6, 0))
        .groupBy(Sale::country)
        .aggregate(Week.class, count(), sumLong(Sale::cents))
        .writes(week);

    Pipe<Customer> customers = Pipe.of(Customer.class).at(out + "/customers/{yyyy-MM-dd}.csv");
    Relation.of(customers.history(-1, -1))
        .unionAll(Relation.of(sales).map(Customer.class, Customer::of))
        .groupBy(Customer::customer)
        .reduce(Customer::plus)
        .writes(customers);

    tap.produces(sales, week, customers);
  }

  /** Runs the example. */
  public static void main(String[] args) {
    new SalesHistory().runAndExit(args);
  }
}
