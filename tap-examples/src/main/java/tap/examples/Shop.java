package tap.examples;

import static tap.relational.Aggregates.approxCountDistinct;
import static tap.relational.Aggregates.count;
import static tap.relational.Aggregates.countIf;
import static tap.relational.Aggregates.median;
import static tap.relational.Aggregates.sumDecimal;
import static tap.relational.Over.lag;
import static tap.relational.Over.rowNumber;
import static tap.relational.Over.running;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.relational.On;
import tap.relational.Relation;
import tap.relational.Windows;

/** A shop's nightly pipeline. If the day's data fails a check, none of its reports is published. */
@Command(name = "shop", description = "Prices a day's orders, checks them and writes four reports.")
public final class Shop extends TapApp {
  record Order(
      long id, String user, Instant time, String currency, BigDecimal amount, boolean paid) {}

  record Rate(String currency, Instant since, BigDecimal eur) {}

  record Customer(String user, String country) {}

  record Click(String user, Instant time, String page) {}

  record Priced(long id, String user, Instant time, @Nullable BigDecimal eur, boolean paid) {}

  record Sale(long id, String user, String country, Instant time, BigDecimal eur, boolean paid) {}

  record Country(
      String country,
      long orders,
      long paid,
      long buyers,
      BigDecimal eur,
      @Nullable Double median) {}

  record Step(String user, long id, long nth, @Nullable Instant previous, BigDecimal spent) {}

  record Visit(String user, Instant start, Instant end, long clicks, long checkouts) {}

  @Parameters(index = "0", paramLabel = "IN", description = "A folder like sample/shop.")
  String in = "";

  @Parameters(index = "1", paramLabel = "OUT", description = "Gets a folder for each day.")
  String out = "";

  @Override
  protected void define(Tap tap) {
    Relation<Order> orders = read(Order.class, "orders/{yyyy-MM-dd}.csv");
    Relation<Click> clicks = read(Click.class, "clicks/{yyyy-MM-dd}.csv");
    Relation<Rate> rates = read(Rate.class, "rates.csv");
    Relation<Customer> customers =
        read(Customer.class, "customers.csv").upsert(read(Customer.class, "changes.csv"), "user");

    Relation<Priced> priced =
        orders.asOfJoin(
            rates, On.fields("currency"), Order::time, Rate::since, Priced.class, Shop::price);
    Relation<Sale> sales = priced.join(customers, On.fields("user"), Sale.class);

    tap.check(orders).atLeast(1).unique("id").references(customers, On.fields("user"));
    tap.check(priced)
        .notNull("user, eur")
        .that("not negative", p -> p.eur() == null || p.eur().signum() >= 0);

    Relation<Country> countries =
        sales
            .groupBy(Sale::country)
            .aggregate(
                Country.class,
                count(),
                countIf(Sale::paid),
                approxCountDistinct(Sale::user),
                sumDecimal(Sale::eur),
                median(Sale::eur));
    Relation<Step> steps =
        sales
            .groupBy(Sale::user)
            .sortBy(Sale::time)
            .over(Step.class, rowNumber(), lag(1, Sale::time), running(sumDecimal(Sale::eur)));
    Relation<Visit> visits =
        clicks
            .groupBy(Click::user)
            .window(Windows.sessions(Duration.ofMinutes(30), Click::time))
            .aggregate(Visit.class, count(), countIf(c -> "/checkout".equals(c.page())));

    write(tap, sales, "sales.csv");
    write(tap, countries, "countries.csv");
    write(tap, steps, "steps.csv");
    write(tap, visits, "visits.csv");
  }

  private static Priced price(Order order, @Nullable Rate rate) {
    BigDecimal eur =
        rate == null ? null : order.amount().multiply(rate.eur()).setScale(2, RoundingMode.HALF_UP);
    return new Priced(order.id(), order.user(), order.time(), eur, order.paid());
  }

  private <T> Relation<T> read(Class<T> type, String path) {
    return Relation.of(Pipe.of(type).at(in + "/" + path));
  }

  private <T> void write(Tap tap, Relation<T> report, String name) {
    tap.write(report, Pipe.of(report.type()).at(out + "/{yyyy-MM-dd}/" + name));
  }

  /** Runs the example. */
  public static void main(String[] args) {
    new Shop().runAndExit(args);
  }
}
