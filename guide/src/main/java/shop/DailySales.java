package shop;

import static tap.relational.Aggregates.count;
import static tap.relational.Aggregates.countDistinct;
import static tap.relational.Aggregates.sumDecimal;

import java.math.BigDecimal;
import java.time.LocalDate;
import picocli.CommandLine.Parameters;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.formats.ParquetFormat;
import tap.relational.On;
import tap.relational.Relation;

/** Turns a day's orders into a Parquet table of sales and a report of revenue by country. */
public class DailySales extends TapApp {
  record Order(long id, LocalDate day, String customer, BigDecimal eur, boolean paid) {}

  record Customer(String customer, String country) {}

  record Sale(long id, LocalDate day, String customer, String country, BigDecimal eur) {}

  record Revenue(String country, long orders, long buyers, BigDecimal eur) {}

  @Parameters(index = "0", paramLabel = "IN", description = "Holds the orders and customers.")
  String in;

  @Parameters(index = "1", paramLabel = "OUT", description = "Gets the sales and the revenue.")
  String out;

  @Override
  protected void define(Tap tap) {
    Relation<Order> orders =
        Relation.of(Pipe.of(Order.class).at(in + "/orders/{yyyy-MM-dd}").waitFor("_DONE"));
    Relation<Customer> customers = Relation.of(Pipe.of(Customer.class).at(in + "/customers.csv"));
    Relation<Order> paid = orders.filter(Order::paid).named("paid");

    Relation<Sale> sales = paid.join(customers, On.fields("customer"), Sale.class).named("sales");
    tap.write(
        sales,
        Pipe.of(Sale.class).at(out + "/sales").format(new ParquetFormat()).partitionBy("day"));

    Relation<Revenue> revenue =
        sales
            .groupBy(Sale::country)
            .aggregate(Revenue.class, count(), countDistinct(Sale::customer), sumDecimal(Sale::eur))
            .named("revenue");
    tap.write(revenue, Pipe.of(Revenue.class).at(out + "/revenue/{yyyy-MM-dd}.csv"));

    tap.check(orders).unique("id").references(customers, On.fields("customer"));
  }

  public static void main(String[] args) {
    new DailySales().runAndExit(args);
  }
}
