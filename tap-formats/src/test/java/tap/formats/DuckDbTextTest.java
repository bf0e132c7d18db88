package tap.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tap.format.Format;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.type.RecordType;

/** DuckDB and Tap read each other's text files to the rows of one table. */
class DuckDbTextTest {
  record Sample(
      Long id,
      String note,
      Double score,
      BigDecimal price,
      Boolean ok,
      LocalDate born,
      LocalDateTime seen,
      Instant sent) {}

  private static final RecordType<Sample> SAMPLE = RecordType.of(Sample.class);
  private static final List<Sample> ROWS = new ArrayList<>();
  private static Connection duck;

  @TempDir Path dir;

  @BeforeAll
  static void fillTable() throws SQLException {
    long id = 0;
    for (String note :
        new String[] {
          "plain",
          "",
          null,
          "a,b",
          "a\tb",
          "\"q\" x",
          "5\" nail",
          " \"x\"",
          "two\nlines",
          "cr\r\nlf",
          "=1+1",
          " pad ",
          "é😀",
          "\\N",
          "#c"
        }) {
      id++;
      LocalDateTime seen = LocalDateTime.of(2026, 1, 2, 3, 4).plusNanos(id % 2 * 5000);
      ROWS.add(
          new Sample(
              id,
              note,
              Math.pow(-10, id * 3 - 20.0),
              BigDecimal.valueOf(id * 150, 2),
              id % 2 == 0,
              LocalDate.of(2026, 3, (int) id),
              seen,
              Instant.ofEpochSecond(id * 100_000_000)));
    }
    ROWS.add(new Sample(Long.MAX_VALUE, null, null, null, null, null, null, null));
    duck = DriverManager.getConnection("jdbc:duckdb:");
    execute(
        "CREATE TABLE t (id BIGINT, note TEXT, score DOUBLE, price DECIMAL(9, 2), ok BOOLEAN, born DATE, seen TIMESTAMP, sent TIMESTAMPTZ)");
    try (PreparedStatement insert =
        duck.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?, ?)")) {
      for (Sample row : ROWS) {
        for (var field : SAMPLE.fields()) {
          Object value = field.get(row);
          insert.setString(
              field.index() + 1,
              value == null
                  ? null
                  : value instanceof LocalDateTime time
                      ? time.toString().replaceFirst("T03:04$", "T03:04:00")
                      : value.toString());
        }
        insert.execute();
      }
    }
  }

  @AfterAll
  static void disconnect() throws SQLException {
    duck.close();
  }

  /** DuckDB takes "" for null unless told otherwise. All else it works out for itself. */
  static Stream<Arguments> formats() {
    return Stream.of(
        Arguments.of(
            new CsvFormat().raw(), "read_csv('%s', allow_quoted_nulls = false)", "FORMAT csv"),
        Arguments.of(
            new TsvFormat(),
            "read_csv('%s', allow_quoted_nulls = false)",
            "FORMAT csv, DELIMITER '\t'"),
        Arguments.of(new JsonLinesFormat(), "read_json('%s')", "FORMAT json"),
        Arguments.of(new JsonFormat(), "read_json('%s')", "FORMAT json, ARRAY true"));
  }

  @ParameterizedTest
  @MethodSource("formats")
  void duckDbReadsTaps(Format format, String function) throws IOException, SQLException {
    List<Sample> rows = new ArrayList<>(ROWS);
    rows.add(new Sample(null, null, null, null, null, null, null, null));
    Path file = dir.resolve("tap." + format.extensions().get(0));
    Files.write(file, InMemory.write(format, SAMPLE, rows));
    execute("SET TimeZone = 'UTC'; CREATE OR REPLACE TABLE got AS FROM t LIMIT 0");
    execute("INSERT INTO got BY NAME FROM " + function.replace("%s", file.toString()));
    assertThat(rowsOf("FROM got")).isEqualTo(rowsOf("FROM t UNION ALL BY NAME SELECT NULL AS id"));
  }

  @ParameterizedTest
  @MethodSource("formats")
  void tapReadsDuckDbs(Format format, String function, String copyOptions)
      throws IOException, SQLException {
    Path file = dir.resolve("duck");
    execute("COPY t TO '" + file + "' (" + copyOptions + ")");
    List<Sample> read =
        InMemory.read(
            format,
            InputFile.of("duck", Files.readAllBytes(file)),
            SAMPLE,
            100,
            ReadContext.STRICT);
    assertThat(read)
        .usingRecursiveComparison()
        .withComparatorForType(BigDecimal::compareTo, BigDecimal.class)
        .isEqualTo(ROWS);
  }

  private static void execute(String sql) throws SQLException {
    try (Statement statement = duck.createStatement()) {
      statement.execute(sql);
    }
  }

  private static List<String> rowsOf(String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = duck.createStatement();
        ResultSet result =
            statement.executeQuery("SELECT to_json(r)::TEXT FROM (" + query + ") r ORDER BY id")) {
      while (result.next()) {
        rows.add(result.getString(1));
      }
    }
    return rows;
  }
}
