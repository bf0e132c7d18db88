package tap.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static tap.testing.TapAssertions.assertRows;

import java.math.BigDecimal;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.servers.Postgres;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

/** The samples of the manual's page. */
@ExtendWith({Postgres.Installed.class, WorkspaceExtension.class})
class JdbcPageTest {
  record Order(long id, LocalDate day, BigDecimal eur) {}

  record Rate(String currency, double rate) {}

  @Test
  void tablesAndQueries(Workspace workspace) {
    TestDatabase server = TestDatabase.postgres();
    String columns = "id bigint, day date, eur numeric(9, 2)";
    server.create(
        "orders", columns, "1, '2026-03-01', -5", "2, '2026-03-01', 9", "3, '2026-03-02', -1");
    server.create("refunds", columns, "7, '2026-03-01', -7", "8, '2026-02-28', -8");
    server.create("rates", "currency text, rate float8, since date", "'USD', 1.1, '2026-01-01'");
    String url = server.url();
    String password = server.password();
    LocalDate day = LocalDate.of(2026, 3, 1);
    Tap tap = workspace.tap();

    Jdbc db = Jdbc.at(url).login("tap", password);
    Pipe<Order> orders = db.table("orders").where("day = ? and eur < 0", day).pipe(Order.class);
    Pipe<Order> refunds = db.table("refunds").where("day = ?", day).replacing().pipe(Order.class);
    new Phase().reads(orders).writes(refunds);
    tap.produces(refunds).run();

    Pipe<Rate> rates =
        db.query("select * from rates where since < ?", day)
            .versionQuery("select max(since), count(*) from rates")
            .pipe(Rate.class);

    assertThat(server.select("select id, eur from refunds order by id"))
        .containsExactly("1 -5.00", "8 -8.00");
    assertRows(workspace.rows(rates)).are(new Rate("USD", 1.1));
  }
}
