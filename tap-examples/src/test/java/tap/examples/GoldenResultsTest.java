package tap.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static tap.relational.Aggregates.approxCountDistinct;
import static tap.relational.Aggregates.average;
import static tap.relational.Aggregates.averageDecimal;
import static tap.relational.Aggregates.count;
import static tap.relational.Aggregates.median;
import static tap.relational.Aggregates.sumDecimal;
import static tap.relational.Aggregates.sumDouble;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.Pipe;
import tap.internal.build.resolve.Definition;
import tap.query.Subquery;
import tap.query.op.Count;
import tap.relational.On;
import tap.relational.Over;
import tap.relational.Relation;
import tap.relational.TfIdf;
import tap.relational.Tokenizer;
import tap.relational.Windows;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

/**
 * Catches a change of results that forgets to raise {@link Definition#RESULTS_VERSION}, which would
 * leave users with outputs that count as up to date although a new run would differ. Whether the
 * results are right is for other tests.
 */
@ExtendWith(WorkspaceExtension.class)
class GoldenResultsTest {
  private static final Path GOLDEN =
      Path.of("src/test/resources/golden/version-" + Definition.RESULTS_VERSION);

  record Sale(long id, String text, BigDecimal eur, double weight, LocalDate day, Instant time) {}

  record Totals(
      String text,
      long count,
      BigDecimal eur,
      double weight,
      Double mean,
      BigDecimal exactMean,
      Double median,
      long days) {}

  record Ranked(long id, long rank, BigDecimal spent) {}

  record Tally(String text, long count) {}

  private static Relation<Sale> sales() {
    String[] texts = {"a b", "-1,234.56", "=1+1", "Köln \"x\"", "", null};
    Random random = new Random(1);
    List<Sale> sales =
        IntStream.range(0, 12)
            .mapToObj(
                i ->
                    new Sale(
                        i,
                        texts[i % texts.length],
                        BigDecimal.valueOf(random.nextInt(20_000) - 5_000L, random.nextInt(5) - 1),
                        random.nextInt(1_000) / 7.0,
                        LocalDate.of(1500 + 100 * (i % 7), 1, 1),
                        Instant.ofEpochSecond(1_000L * i, 1_000L * random.nextInt(3))))
            .toList();
    return Relation.of(Pipe.from(Sale.class, sales));
  }

  private static void compare(String name, String result) throws IOException {
    Path golden = GOLDEN.resolve(name + ".txt");
    if (Boolean.getBoolean("tap.golden.add") && !Files.exists(golden)) {
      Files.createDirectories(GOLDEN);
      Files.writeString(golden, result);
    }
    assertThat(result)
        .as(
            "%s. If the change is meant, raise Definition.RESULTS_VERSION, delete the old folder and"
                + " run this test with -Dtap.golden.add=true",
            golden)
        .isEqualTo(Files.readString(golden));
  }

  private static String lines(List<?> rows) {
    return rows.stream().map(row -> row + "\n").collect(Collectors.joining());
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "tsv", "json", "jsonl", "edn", "avro", "parquet"})
  void formats(String extension, Workspace workspace) throws IOException, SQLException {
    String path = "sales." + extension;
    Pipe<Sale> output = Pipe.of(Sale.class).at(path);
    sales().writes(output);
    workspace.run(output);
    Path file = workspace.path(path);
    String stored =
        switch (extension) {
          case "avro" -> new Pipe<>(file.toString()).type().schema() + "\n";
          case "parquet" -> columnTypes(file);
          default -> Files.readString(file);
        };
    compare(extension, stored + lines(workspace.rows(path, Sale.class)));
  }

  private static String columnTypes(Path file) throws SQLException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        PreparedStatement query =
            duckDb.prepareStatement(
                "SELECT string_agg(concat_ws(' ', name, type, converted_type, precision, scale), chr(10)) FROM parquet_schema(?)")) {
      query.setString(1, file.toString());
      try (ResultSet types = query.executeQuery()) {
        types.next();
        return types.getString(1) + "\n";
      }
    }
  }

  @Test
  void operators(Workspace workspace) throws IOException {
    Relation<Sale> sales = sales();
    List<Relation<?>> results =
        List.of(
            sales
                .groupBy(Sale::text)
                .aggregate(
                    Totals.class,
                    count(),
                    sumDecimal(Sale::eur),
                    sumDouble(Sale::weight),
                    average(Sale::weight),
                    averageDecimal(Sale::eur),
                    median(Sale::weight),
                    approxCountDistinct(Sale::day)),
            sales
                .groupBy(Sale::day)
                .sortBy(Sale::eur)
                .over(Ranked.class, Over.rank(), Over.running(sumDecimal(Sale::eur))),
            sales.groupBy(Windows.tumbling(Duration.ofHours(1), Sale::time)).count(),
            sales.leftJoin(
                sales,
                On.fields("text"),
                String.class,
                (a, b) -> a.id() + " " + (b == null ? "" : b.id())),
            sales.sortBy("text desc, eur").map(Long.class, Sale::id),
            sales.sample(0.5, 7).map(Long.class, Sale::id),
            sales.map(LocalDate.class, Sale::day).distinct(),
            TfIdf.using(Tokenizer.words()).score(sales, sale -> "" + sale.id(), Sale::text));
    StringBuilder text = new StringBuilder();
    results.forEach(result -> text.append(lines(workspace.rows(result))).append('\n'));
    Subquery query =
        new Subquery("!text", "?count")
            .predicate(sales.project("text").pipe(), "!text")
            .predicate(new Count(), "?count");
    compare("operators", text + lines(workspace.rows(query.writes(Pipe.of(Tally.class)))));
  }
}
