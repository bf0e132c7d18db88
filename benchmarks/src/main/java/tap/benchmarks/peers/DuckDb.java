package tap.benchmarks.peers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** The workloads in DuckDB, on all cores, with column types declared and row order left free. */
public final class DuckDb {
  private DuckDb() {}

  /** Takes {@code WORKLOAD INPUTS OUT}. */
  public static void main(String[] args) throws IOException, SQLException {
    String query =
        switch (args[0]) {
          case "wordcount" ->
              """
              SELECT word, count(*) AS count
              FROM (SELECT unnest(string_split(line, ' ')) AS word FROM %s)
              GROUP BY word"""
                  .formatted(table(args[1], false, "line: 'VARCHAR'"));
          case "revenue" ->
              "SELECT country, sum(cents) AS cents FROM %s JOIN %s USING (user) GROUP BY country"
                  .formatted(
                      events(args[1]), table(args[2], true, "user: 'VARCHAR', country: 'VARCHAR'"));
          case "sessions" ->
              """
              SELECT user, 1 + count(*) FILTER (gap > 1800) AS sessions
              FROM (SELECT user, ts - lag(ts) OVER (PARTITION BY user ORDER BY ts) AS gap FROM %s)
              GROUP BY user"""
                  .formatted(events(args[1]));
          case "rank" ->
              "SELECT user, ts, rank() OVER (PARTITION BY user ORDER BY ts) AS rank FROM %s"
                  .formatted(events(args[1]));
          case "median" ->
              "SELECT page, median(cents) AS median FROM %s GROUP BY page"
                  .formatted(events(args[1]));
          case "asof" ->
              """
              SELECT user, ts, coalesce(price, 0) AS price
              FROM %s e ASOF LEFT JOIN %s p ON e.page = p.page AND e.ts >= p.since"""
                  .formatted(
                      events(args[1]),
                      table(args[2], true, "page: 'VARCHAR', since: 'BIGINT', price: 'BIGINT'"));
          default -> throw new IllegalArgumentException("No workload " + args[0]);
        };
    Path out = Files.createDirectories(Path.of(args[args.length - 1])).resolve("part.tsv");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute("SET threads = " + Runtime.getRuntime().availableProcessors());
      statement.execute("SET preserve_insertion_order = false");
      statement.execute("COPY (" + query + ") TO " + literal(out.toString()) + " (DELIMITER '\t')");
    }
  }

  private static String events(String folder) {
    return table(folder, true, "user: 'VARCHAR', ts: 'BIGINT', page: 'VARCHAR', cents: 'BIGINT'");
  }

  private static String table(String folder, boolean hasHeader, String columns) {
    return "read_csv(%s, delim = '\t', header = %s, auto_detect = false, columns = {%s})"
        .formatted(literal(folder + "/*"), hasHeader, columns);
  }

  /** Text as an SQL string. */
  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
