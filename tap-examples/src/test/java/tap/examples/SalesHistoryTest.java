package tap.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.RunReport;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

/** The example's tables, as DuckDB reads them, against DuckDB's own answers from the orders. */
@ExtendWith(WorkspaceExtension.class)
class SalesHistoryTest {
  private static final int DAYS = 10;

  private final Random random = new Random(16);

  private void orders(Workspace workspace, int day) {
    List<String> lines = new ArrayList<>(List.of("customer,country,cents"));
    for (int n = day == 5 ? 0 : 1 + random.nextInt(30); n > 0; n--) {
      lines.add(
          "c%d,%s,%d"
              .formatted(
                  random.nextInt(25),
                  List.of("de", "fr", "pt").get(random.nextInt(3)),
                  random.nextInt(5000)));
    }
    workspace.write("orders/2026-12-%02d.csv".formatted(day), lines.toArray(String[]::new));
  }

  @Test
  void theTablesEqualDuckDbsAlsoAfterADayIsCorrected(Workspace workspace) throws SQLException {
    for (int day = 1; day <= DAYS; day++) {
      orders(workspace, day);
    }
    workspace.run(
        new SalesHistory(), "orders", "out", "--from", "2026-12-01", "--to", "2026-12-09");
    orders(workspace, 2);

    workspace.run(new SalesHistory(), "orders", "out", "--date", "2026-12-10");
    compare(workspace, "2026-12-10");

    RunReport rest =
        workspace.run(
            new SalesHistory(), "orders", "out", "--from", "2026-12-01", "--to", "2026-12-10");
    assertThat(rest.ran()).as("the weeks that hold the corrected day").hasSize(7);
    compare(workspace, "2026-12-01");
  }

  private static void compare(Workspace workspace, String weeksFrom) throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duck.createStatement()) {
      sql.execute("SET file_search_path = '" + workspace.path("") + "'");
      sql.execute(
          "CREATE MACRO day_of(file) AS regexp_extract(file, '([0-9-]{10}).csv$', 1)::DATE");
      sql.execute(
          """
          CREATE TABLE orders AS SELECT day_of(filename) AS day, country, customer, cents
          FROM read_csv('orders/*.csv', filename = true, header = true, columns = {customer: TEXT, country: TEXT, cents: BIGINT});
          CREATE TABLE days AS SELECT DATE '2026-12-01' + n::INT AS day FROM range(10) AS numbers(n)
          """);
      assertSame(
          sql,
          "SELECT day, country, customer, cents FROM read_parquet('out/sales/*/*/*.parquet')",
          "FROM orders");
      assertSame(
          sql,
          "SELECT day_of(filename) AS day, country, orders, cents FROM read_csv('out/week/2*.csv', filename = true) WHERE day >= '%s'"
              .formatted(weeksFrom),
          """
          SELECT days.day, country, count(*), sum(cents) FROM days JOIN orders ON orders.day BETWEEN days.day - 6 AND days.day
          WHERE days.day >= '%s' GROUP BY ALL
          """
              .formatted(weeksFrom));
      assertSame(
          sql,
          "SELECT day_of(filename), customer, since, latest, cents FROM read_csv('out/customers/2*.csv', filename = true)",
          """
          SELECT days.day, customer, min(orders.day), max(orders.day), sum(cents)
          FROM days JOIN orders ON orders.day <= days.day GROUP BY ALL
          """);
    }
  }

  private static void assertSame(Statement sql, String actual, String expected)
      throws SQLException {
    assertThat(rows(sql, actual))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(rows(sql, expected));
  }

  private static List<List<String>> rows(Statement sql, String query) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (ResultSet result = sql.executeQuery(query)) {
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row);
      }
    }
    return rows;
  }
}
