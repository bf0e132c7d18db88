package tap.benchmarks.suites;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Suite;
import tap.benchmarks.peers.CopyLoop;
import tap.servers.Postgres;

/** A {@link TableComparison} on PostgreSQL. With no index, the server does as little as it can. */
public final class PostgresSuite implements Suite {
  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    execute(
        "CREATE SCHEMA bench CREATE TABLE visits (\"user\" text, ts bigint, page text, cents bigint)");
    String url =
        Postgres.url(Postgres.get().port())
            + "?user="
            + Postgres.USER
            + "&password="
            + Postgres.PASSWORD;
    TableComparison comparison =
        new TableComparison(
            "PostgreSQL", url, CopyLoop.class, () -> execute("TRUNCATE bench.visits"));
    comparison.run(bench);
    comparison.report(bench, "write", 1.3);
    comparison.report(bench, "read", 1.3);
  }

  private static void execute(String sql) {
    try (Connection connection = Postgres.get().connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
