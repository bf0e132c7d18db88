package tap.benchmarks.peers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A query of TPC-H in DuckDB, on all cores, straight from the Parquet files. */
public final class DuckDbTpch {
  private static final List<String> TABLES =
      List.of("region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem");

  private DuckDbTpch() {}

  /** Takes {@code QUERY TABLES OUT}. */
  public static void main(String[] args) throws IOException, SQLException {
    String sql = Files.readString(Path.of(args[1], "sql", args[0] + ".sql"));
    List<String> words = List.of(sql.split("\\W+"));
    List<String> statements = List.of(sql.split(";"));
    Path out = Files.createDirectories(Path.of(args[2])).resolve("part.tsv");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute("SET threads = " + Runtime.getRuntime().availableProcessors());
      for (String table : TABLES) {
        if (words.contains(table)) {
          String file = DuckDb.literal(args[1] + "/" + table + ".parquet");
          statement.execute("CREATE VIEW " + table + " AS FROM " + file);
        }
      }
      for (String view : statements.subList(0, statements.size() - 1)) {
        statement.execute(view);
      }
      statement.execute(
          "COPY (%s) TO %s (DELIMITER '\t', HEADER false)"
              .formatted(statements.get(statements.size() - 1), DuckDb.literal(out.toString())));
    }
  }
}
