package tap.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static tap.relational.Aggregates.sumDecimal;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.relational.Relation;
import tap.type.RecordType;

/** The optimizer on Parquet files, seen through {@code --explain} and the report. */
class OptimizerPageTest {
  record Sale(long id, long customer, LocalDate day, BigDecimal price, String note) {}

  record Customer(long id, String country, String name) {}

  record Revenue(String country, BigDecimal total) {}

  private static final LocalDate FIRST = LocalDate.of(2026, 1, 1);
  private static final int SALES = 300_000;
  private static final int CUSTOMERS = 150_000;

  @TempDir static Path folder;

  private static Sale sale(int i) {
    return new Sale(
        i,
        i * 7919L % CUSTOMERS,
        FIRST.plusDays(i / 1000),
        BigDecimal.valueOf(i % 900, 2),
        "sale " + i);
  }

  private static Customer customer(int i) {
    return new Customer(i, "country " + i % 3, "customer " + i);
  }

  static final class Report extends TapApp {
    @Override
    protected void define(Tap tap) {
      Relation<Sale> sales = Relation.of(Pipe.of(Sale.class).at(folder + "/sales.parquet"));
      Relation<Customer> customers =
          Relation.of(Pipe.of(Customer.class).at(folder + "/customers.parquet"));
      LocalDate march = LocalDate.of(2026, 3, 1);
      Relation<Revenue> revenue =
          sales
              .filter(s -> !s.day().isBefore(march) && s.day().isBefore(march.plusDays(7)))
              .join(customers, Sale::customer, Customer::id)
              .groupBy(p -> p.second().country())
              .aggregate(Revenue.class, sumDecimal(p -> p.first().price()));
      Pipe<Revenue> output = Pipe.of(Revenue.class).at(folder + "/revenue.parquet");
      revenue.writes(output);
      tap.produces(output);
    }
  }

  private static <T> void write(String name, Class<T> type, int count, IntFunction<T> record)
      throws IOException {
    ParquetFormat format =
        new ParquetFormat().codec("uncompressed").rowGroupBytes(1 << 20).decimals(9, 2);
    Files.write(
        folder.resolve(name),
        InMemory.write(
            format, RecordType.of(type), IntStream.range(0, count).mapToObj(record).toList()));
  }

  private static String explain(String... options) {
    PrintStream before = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      new Report()
          .run(
              Stream.concat(Stream.of("--explain", "--quiet"), Stream.of(options))
                  .toArray(String[]::new));
    } finally {
      System.setOut(before);
    }
    return printed.toString(UTF_8);
  }

  @Test
  void theSideThatIsSmallerAfterItsFilterIsIndexedAndThePlanIsShown() throws IOException {
    write("sales.parquet", Sale.class, SALES, OptimizerPageTest::sale);
    write("customers.parquet", Customer.class, CUSTOMERS, OptimizerPageTest::customer);
    assertThat(Files.size(folder.resolve("sales.parquet")))
        .isGreaterThan(Files.size(folder.resolve("customers.parquet")));
    Path report = folder.resolve("report.html");
    String plan = explain("--report", report.toString());

    assertThat(plan)
        .containsSubsequence(
            "writes 7,000 records of filter Sale with only customer, price",
            "sales.parquet: 3 of 5 fields (customer, day, price)",
            "where day >= 2026-03-01 and day < 2026-03-08",
            "300,000 records in",
            "9 row groups skipped",
            "join Sale with Customer indexes filter Sale",
            "customers.parquet: 2 of 3 fields (id, country)",
            "150,000 records in, 143,000 records skipped");
    assertThat(Files.readString(report)).contains("<h2>Plans</h2>", "3 of 5 fields");
    Map<String, BigDecimal> totals = new TreeMap<>();
    IntStream.range(59_000, 66_000)
        .mapToObj(OptimizerPageTest::sale)
        .forEach(
            s -> totals.merge(customer((int) s.customer()).country(), s.price(), BigDecimal::add));
    byte[] output = Files.readAllBytes(folder.resolve("revenue.parquet"));
    assertThat(InMemory.read(new ParquetFormat(), output, RecordType.of(Revenue.class)))
        .containsExactlyInAnyOrderElementsOf(
            totals.entrySet().stream().map(e -> new Revenue(e.getKey(), e.getValue())).toList());
    assertThat(explain()).contains("Did not run", "3 of 5 fields (customer, day, price)");
  }
}
