package tap.benchmarks.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import tap.benchmarks.peers.DuckDb;

/** The tables, queries and answers of TPC-H, from Trino's generator. DuckDB writes the Parquet. */
public final class TpchData {
  private TpchData() {}

  /** Takes {@code FOLDER SCALE}. */
  public static void main(String[] args) throws IOException, SQLException {
    generate(Path.of(args[0]), Double.parseDouble(args[1]));
  }

  /** Writes the tables that the folder does not have yet, and the queries into its {@code sql}. */
  public static void generate(Path folder, double scale) throws IOException, SQLException {
    Path queries = Files.createDirectories(folder.resolve("sql"));
    for (int query = 1; query <= Tpch.QUERIES; query++) {
      String sql =
          resource("q" + query + ".sql")
              .replaceAll("--.*", "")
              .replaceAll("decimal '([\\d.]+)'", "$1")
              .replace("REPLACE VIEW", "REPLACE TEMPORARY VIEW");
      Files.writeString(queries.resolve("q" + query + ".sql"), sql.strip());
    }
    for (TpchTable<?> table : TpchTable.getTables()) {
      Path file = folder.resolve(table.getTableName() + ".parquet");
      if (!Files.exists(file)) {
        write(table, scale, file);
      }
    }
  }

  /** A query's text, or its answer at scale 0.01. */
  static String resource(String name) throws IOException {
    try (InputStream in = TpchTable.class.getResourceAsStream("queries/" + name)) {
      return new String(requireNonNull(in).readAllBytes(), UTF_8);
    }
  }

  private static void write(TpchTable<?> table, double scale, Path file)
      throws IOException, SQLException {
    Path text = file.resolveSibling("_rows.txt");
    Path unfinished = file.resolveSibling("_table.tmp");
    try (Writer out = Files.newBufferedWriter(text)) {
      for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
        String line = row.toLine();
        out.append(line, 0, line.length() - 1).append('\n');
      }
    }
    StringJoiner columns = new StringJoiner(", ");
    for (TpchColumn<?> column : table.getColumns()) {
      columns.add(column.getColumnName() + ": '" + sqlType(column) + "'");
    }
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute(
          ("COPY (FROM read_csv(%s, delim = '|', header = false, auto_detect = false, columns = {%s}))"
                  + " TO %s (FORMAT parquet)")
              .formatted(
                  DuckDb.literal(text.toString()), columns, DuckDb.literal(unfinished.toString())));
    }
    Files.delete(text);
    Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static String sqlType(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INTEGER";
      case DATE -> "DATE";
      case DOUBLE -> "DECIMAL(15, 2)";
      case VARCHAR -> "VARCHAR";
    };
  }

  /** A row's cells as far as the engines must agree: numbers rounded to cents, and no quotes. */
  public static List<String> rounded(String[] cells) {
    List<String> row = new ArrayList<>();
    for (String cell : cells) {
      row.add(
          cell.matches("-?\\d+(\\.\\d+)?(E[-+]?\\d+)?")
              ? new BigDecimal(cell).setScale(2, RoundingMode.HALF_UP).toPlainString()
              : cell.replace("\"", "").strip());
    }
    return row;
  }
}
