package tap.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.type.Pair;
import tap.type.RecordType;

/** Parquet against an independent implementation, and against the files of the Parquet project. */
class DuckDbParquetTest {
  private static final ParquetFormat PARQUET = new ParquetFormat();

  record Place(String city, int floor) {}

  record Sale(
      long saleId,
      boolean paid,
      short units,
      Double score,
      String note,
      BigDecimal price,
      UUID token,
      LocalDate day,
      LocalTime time,
      LocalDateTime seen,
      Instant placed,
      BigInteger huge,
      List<Integer> counts,
      Map<Integer, String> names,
      Place place) {}

  private static final String SALES =
      """
      SELECT 1::BIGINT sale_id, true paid, -2::SMALLINT units, 0.5::DOUBLE score, 'é😀' note, -12.50::DECIMAL(9,2) price,
        'f0000000-0000-0000-0000-000000000001'::UUID token, DATE '1969-12-31' AS day, TIME '01:02:03.000004' AS time,
        TIMESTAMP '9999-12-31 23:59:59.5' seen, TIMESTAMPTZ '1969-12-31 23:59:59.999999+00' placed, 18446744073709551615::UBIGINT huge,
        [1, NULL] counts, MAP {7: 'a', 8: NULL} AS names, {city: 'Oslo', floor: 3} place
      UNION ALL SELECT 2, false, 0, NULL, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, [], MAP {}, NULL
      """;

  private static List<Sale> sales() {
    Map<Integer, String> names = new LinkedHashMap<>(Map.of(7, "a"));
    names.put(8, null);
    return List.of(
        new Sale(
            1,
            true,
            (short) -2,
            0.5,
            "é😀",
            new BigDecimal("-12.50"),
            new UUID(0xFL << 60, 1),
            LocalDate.of(1969, 12, 31),
            LocalTime.of(1, 2, 3, 4000),
            LocalDateTime.parse("9999-12-31T23:59:59.5"),
            Instant.ofEpochSecond(0, -1000),
            new BigInteger("18446744073709551615"),
            Arrays.asList(1, null),
            names,
            new Place("Oslo", 3)),
        new Sale(
            2, false, (short) 0, null, "", null, null, null, null, null, null, null, List.of(),
            Map.of(), null));
  }

  @ParameterizedTest
  @ValueSource(strings = {"uncompressed", "snappy", "gzip", "zstd, PARQUET_VERSION v2", "lz4_raw"})
  void tapReadsWhatDuckDbWrites(String codec, @TempDir Path folder) throws Exception {
    Path file = folder.resolve("sales.parquet");
    query("COPY (" + SALES + ") TO '" + file + "' (COMPRESSION " + codec + ")");
    assertThat(
            InMemory.read(PARQUET, input(file), RecordType.of(Sale.class), 100, ReadContext.STRICT))
        .isEqualTo(sales());
  }

  @Test
  void duckDbReadsWhatTapWrites(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("sales.parquet");
    for (String codec : List.of("snappy", "gzip", "zstd")) {
      Files.write(
          file,
          InMemory.write(
              PARQUET.codec(codec).microseconds().decimals(9, 2),
              RecordType.of(Sale.class),
              sales()));
      assertThat(query("FROM '" + file + "'")).isEqualTo(query(SALES));
    }
    RecordType<Pair<LocalDateTime, BigDecimal>> defaults =
        RecordType.pair(RecordType.of(LocalDateTime.class), RecordType.of(BigDecimal.class));
    Files.write(
        file,
        InMemory.write(
            PARQUET.nanoseconds(),
            defaults,
            List.of(Pair.of(LocalDateTime.of(2026, 1, 1, 0, 0, 0, 7), new BigDecimal("1.50")))));
    assertThat(query("SELECT first::VARCHAR, second FROM '" + file + "'"))
        .containsExactly(List.of("2026-01-01 00:00:00.000000007", "1.500000000000000000"));
  }

  @Test
  void duckDbTakesDecimalsForNumbers(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("prices.parquet");
    List<BigDecimal> prices =
        Stream.of("10.50", "9.00", "1234.5", "-3").map(BigDecimal::new).toList();
    Files.write(file, InMemory.write(PARQUET, RecordType.of(BigDecimal.class), prices));
    assertThat(
            query(
                "SELECT typeof(max(value)), max(value)::DOUBLE, count(*) FROM '"
                    + file
                    + "' WHERE value > 10"))
        .containsExactly(List.of("DECIMAL(38,18)", "1234.5", "2"));
  }

  record Wide(
      long id,
      Integer few,
      String word,
      String text,
      double ratio,
      Boolean flag,
      BigDecimal price) {}

  @ParameterizedTest
  @ValueSource(strings = {"v1", "v2"})
  void manyPagesAndRowGroupsGoBothWays(String version, @TempDir Path folder) throws Exception {
    Path file = folder.resolve("wide.parquet");
    Path copy = folder.resolve("copy.parquet");
    String rows =
        """
        SELECT i * i AS id, if(i % 7 = 0, NULL, i % 5 - 2)::INT few, 'w' || (i // 100) word,
          if(i % 1000 < 3, NULL, 'text ' || i) AS text, i / 7 - 9 ratio, if(i % 11 = 0, NULL, i % 3 = 0) flag,
          (i / 4)::DECIMAL(15, 2) price FROM range(50000) t(i)
        """;
    query(
        "COPY ("
            + rows
            + ") TO '"
            + file
            + "' (ROW_GROUP_SIZE 20000, PARQUET_VERSION "
            + version
            + ")");
    RecordType<Wide> type = RecordType.of(Wide.class);
    List<Wide> read = InMemory.read(PARQUET, input(file), type, 1 << 17, ReadContext.STRICT);
    Files.write(copy, InMemory.write(PARQUET.rowGroupBytes(1 << 20), type, read));
    assertThat(InMemory.read(PARQUET, input(copy), type, 1 << 17, ReadContext.STRICT))
        .isEqualTo(read);
    assertThat(read).hasSize(50_000);
    assertThat(query(rows + " EXCEPT ALL FROM '" + copy + "'")).isEmpty();
    String filter = " WHERE ratio < -8 OR word = 'w499' OR price > 12499";
    assertThat(query("SELECT count(*) FROM '" + copy + "'" + filter))
        .isEqualTo(query("SELECT count(*) FROM (" + rows + ")" + filter));
  }

  @ParameterizedTest
  @ValueSource(strings = {"NULL", "NULL::INT", "NULL::DATE"})
  void aColumnOfOnlyNullsTakesItsTypeFromOtherFiles(String none, @TempDir Path folder)
      throws Exception {
    record Note(int id, String note) {}
    Path empty = folder.resolve("a.parquet");
    Path filled = folder.resolve("b.parquet");
    query("COPY (SELECT 1 id, " + none + " note) TO '" + empty + "'");
    query("COPY (SELECT 2 id, 'x' note) TO '" + filled + "'");
    RecordType<?> both = PARQUET.typeOf(List.of(input(empty), input(filled)));
    assertThat(both.fields().get(1).type()).isEqualTo(RecordType.of(String.class).nullable());
    assertThat(InMemory.read(PARQUET, Files.readAllBytes(empty), both)).hasSize(1);
    assertThat(InMemory.read(PARQUET, Files.readAllBytes(empty), RecordType.of(Note.class)))
        .containsExactly(new Note(1, null));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"'org.apache.spark.legacyDateTime': ''", "'org.apache.spark.version': '2.4.8'"})
  void sparksLegacyCalendarIsUndoneOrRefused(String mark, @TempDir Path folder) throws Exception {
    record Day(LocalDate day) {}
    record Time(Instant time) {}
    Path file = folder.resolve("old.parquet");
    query(
        """
        COPY (SELECT unnest(['1500-01-10', '1500-03-10', '0000-12-30', '1582-10-14', '1582-10-15'])::DATE AS day,
          TIMESTAMPTZ '1800-01-01 00:00:00+00' AS time) TO '%s' (KV_METADATA {%s})
        """
            .formatted(file, mark));
    byte[] bytes = Files.readAllBytes(file);
    assertThat(InMemory.read(PARQUET, bytes, RecordType.of(Day.class)))
        .map(each -> each.day().toString())
        .containsExactly("1500-01-01", "1500-03-01", "0001-01-01", "1582-10-04", "1582-10-15");
    assertThatThrownBy(() -> InMemory.read(PARQUET, bytes, RecordType.of(Time.class)))
        .hasMessageContainingAll("field time", "legacy calendar", "CORRECTED");
  }

  @TestFactory
  Stream<DynamicTest> conformanceFilesReadToTheExpectedRows(@TempDir Path temporary)
      throws IOException {
    Path folder = Path.of(System.getProperty("tap.conformance", "absent"), "parquet");
    assumeTrue(Files.isDirectory(folder));
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).sorted().toList().stream()
          .map(
              file ->
                  DynamicTest.dynamicTest(
                      file.getFileName().toString(),
                      () -> conforms(file, temporary.resolve("copy.parquet"))));
    }
  }

  private static void conforms(Path file, Path copy) throws Exception {
    RecordType<Object> type = PARQUET.typeOf(input(file)).erased();
    List<Object> records = InMemory.read(PARQUET, input(file), type, 4000, ReadContext.STRICT);
    List<Object> rows = records.stream().map(record -> plain(record, type)).toList();
    Path expected = Path.of(file.toString().replace(".parquet", "_expect.csv"));
    if (Files.exists(expected)) {
      assertThat(rows)
          .isEqualTo(query("FROM read_csv('" + expected + "', header = true, all_varchar = true)"));
    } else {
      assertThat(rows).isNotEmpty().isEqualTo(query("FROM '" + file + "'"));
    }
    Files.write(copy, InMemory.write(PARQUET, type, records));
    assertThat(query("FROM '" + copy + "'")).as("written again").isEqualTo(rows);
  }

  private static InputFile input(Path file) throws IOException {
    return InputFile.of(file.toString(), Files.readAllBytes(file));
  }

  /** Nested lists of text. */
  private static Object plain(Object value, RecordType<?> type) {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case RECORD ->
          type.fields().stream().map(field -> plain(field.get(value), field.type())).toList();
      case LIST -> type.elements(value).stream().map(each -> plain(each, type.element())).toList();
      case MAP ->
          ((Map<?, ?>) value)
              .entrySet().stream()
                  .map(
                      entry ->
                          Arrays.asList(entry.getKey(), plain(entry.getValue(), type.mapValue())))
                  .toList();
      default ->
          type.format(
              value instanceof Instant at ? LocalDateTime.ofInstant(at, ZoneOffset.UTC) : value);
    };
  }

  private static Object plain(Object value) {
    try {
      if (value instanceof java.sql.Array array) {
        return plain(array.getArray());
      } else if (value instanceof Struct struct) {
        return plain(struct.getAttributes());
      } else if (value instanceof Object[] values) {
        return Arrays.stream(values).map(DuckDbParquetTest::plain).toList();
      } else if (value instanceof Map<?, ?> map) {
        return map.entrySet().stream()
            .map(entry -> plain(new Object[] {entry.getKey(), entry.getValue()}))
            .toList();
      } else if (value instanceof Blob blob) {
        return Base64.getEncoder().encodeToString(blob.getBytes(1, (int) blob.length()));
      } else if (value instanceof OffsetDateTime at) {
        return LocalDateTime.ofInstant(at.toInstant(), ZoneOffset.UTC).toString();
      }
      return value instanceof Timestamp time
          ? time.toLocalDateTime().toString()
          : Objects.toString(value, null);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private static List<Object> query(String sql) throws SQLException {
    List<Object> rows = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute("SET autoinstall_known_extensions = false");
      ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
      while (result != null && result.next()) {
        Object[] row = new Object[result.getMetaData().getColumnCount()];
        for (int i = 0; i < row.length; i++) {
          // The driver gives instants with nanoseconds only as text.
          boolean zoned =
              String.valueOf(result.getObject(i + 1)).matches("[-\\d]+ [:.\\d]+[-+][:\\d]+");
          row[i] =
              zoned
                  ? OffsetDateTime.parse(result.getString(i + 1).replace(' ', 'T'))
                  : result.getObject(i + 1);
        }
        rows.add(plain(row));
      }
    }
    return rows;
  }
}
