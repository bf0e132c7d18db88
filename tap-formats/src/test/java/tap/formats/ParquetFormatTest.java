package tap.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.formats.InMemory.write;

import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.formats.RandomRecords.Everything;
import tap.type.Field;
import tap.type.RecordType;
import tap.type.Row;

class ParquetFormatTest {
  private static final ParquetFormat PARQUET = new ParquetFormat().trustPackage("tap.formats");

  /** Holds numbers of any size, and times of any precision. */
  private static final ParquetFormat WIDEST = PARQUET.decimalsAsText().nanoseconds();

  record Sale(long id, String note, List<Integer> counts) {}

  record Id(long id) {}

  private static final RecordType<Sale> SALE = RecordType.of(Sale.class);

  private static List<Sale> sales(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> new Sale(i, "note " + i, Collections.nCopies(i % 3, i)))
        .toList();
  }

  private static <T> List<T> read(byte[] bytes, RecordType<T> type) throws IOException {
    return InMemory.read(
        PARQUET, InputFile.of("in", bytes), type, 1 + bytes.length / 9, ReadContext.STRICT);
  }

  @Test
  void everyFieldTypeComesBackExactly() throws IOException {
    RecordType<Everything> everything = RecordType.of(Everything.class);
    assertRandomRecordsComeBack(everything);
    for (Field field : everything.fields()) {
      assertRandomRecordsComeBack(field.type());
    }
    assertRandomRecordsComeBack(RecordType.tuple(List.of(), List.of()));
  }

  private static <T> void assertRandomRecordsComeBack(RecordType<T> type) throws IOException {
    List<T> records =
        new RandomRecords(new Random(1))
            .list(type, 60).stream().filter(record -> inNanosecondRange(type, record)).toList();
    assertThat(records).hasSizeGreaterThan(30);
    assertComesBack(type, records);
  }

  private static boolean inNanosecondRange(RecordType<?> type, Object value) {
    if (value instanceof Everything) {
      return type.fields().stream()
          .allMatch(field -> inNanosecondRange(field.type(), field.get(value)));
    }
    Object instant = value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : value;
    return !(instant instanceof Instant at) || Math.abs(at.getEpochSecond()) < 9_000_000_000L;
  }

  /** Also after a copy that does not know the class. */
  private static <T> void assertComesBack(RecordType<T> type, List<T> records) throws IOException {
    byte[] bytes = write(WIDEST, type, records);
    RecordType<Object> generic = PARQUET.typeOf(InputFile.of("in", bytes)).erased();
    for (byte[] file : List.of(bytes, write(WIDEST, generic, read(bytes, generic)))) {
      assertThat(parts(type, read(file, type))).as("%s", type).isEqualTo(parts(type, records));
    }
  }

  private static Object[] parts(RecordType<?> type, List<?> records) {
    return records.stream().map(record -> RandomRecords.parts(type, record)).toArray();
  }

  @Test
  void valuesOfAnyTypeAndOddNamesComeBack() throws IOException {
    List<Row> rows =
        Stream.of(null, 1, 1L, 1.5, "a", new BigDecimal("1.50"), List.of(1, List.of()), new Id(4))
            .map(value -> Row.of(value, "x"))
            .toList();
    assertComesBack(
        RecordType.tuple(
            List.of("?value", "a.b c"), List.of(RecordType.any(), RecordType.of(String.class))),
        rows);
    assertComesBack(SALE, List.of());
  }

  @ParameterizedTest
  @ValueSource(strings = {"uncompressed", "snappy", "gzip", "zstd"})
  void rowGroupsAreSplitUnderEachCodec(String codec) throws IOException {
    Format format = PARQUET.codec(codec).rowGroupBytes(2000);
    byte[] bytes = write(format, SALE, sales(1000));
    assertThat(read(bytes, SALE)).isEqualTo(sales(1000));
    try (RecordReader<Sale> secondHalf =
        format.reader(
            InputFile.of("in", bytes),
            bytes.length / 2,
            Long.MAX_VALUE,
            SALE,
            ReadContext.STRICT)) {
      assertThat(secondHalf.next()).isTrue();
      assertThat(secondHalf.position())
          .isEqualTo("row " + (secondHalf.record().id() + 1))
          .isNotEqualTo("row 1");
    }
  }

  @Test
  void onlyTheColumnsOfTheTypeAreRead() throws IOException {
    byte[] bytes = write(PARQUET.codec("uncompressed"), SALE, sales(50));
    bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("note 25")]++;
    assertThat(read(bytes, RecordType.of(Id.class)))
        .isEqualTo(IntStream.range(0, 50).mapToObj(Id::new).toList());
    assertThatThrownBy(() -> read(bytes, SALE)).hasMessageContainingAll("in, row", "checksum");
  }

  @Test
  void everyCutIsAnError() throws IOException {
    byte[] bytes = write(PARQUET, SALE, sales(5));
    for (int length = 0; length < bytes.length; length++) {
      byte[] cut = Arrays.copyOf(bytes, length);
      assertThatThrownBy(() -> read(cut, SALE))
          .isInstanceOf(FormatException.class)
          .hasMessageContainingAll("in, byte " + length, "truncated");
    }
    assertThatThrownBy(() -> read("id,note\n".getBytes(UTF_8), SALE))
        .hasMessageContaining("not a Parquet file");
  }

  @Test
  void damageAtAnyByteGivesAClearErrorOrTheRightRows() throws IOException {
    record Line(long id, String note, BigDecimal price, boolean paid, List<Integer> counts) {}
    RecordType<Line> type = RecordType.of(Line.class);
    List<Line> lines =
        sales(40).stream()
            .map(
                sale ->
                    new Line(
                        sale.id(),
                        sale.id() % 5 == 0 ? null : "note " + sale.id() % 3,
                        BigDecimal.valueOf(sale.id() % 4, (int) sale.id() % 3),
                        sale.id() % 2 == 0,
                        sale.counts()))
            .toList();
    byte[] clean = write(PARQUET, type, lines);
    Random random = new Random(2);
    int refused = 0;
    for (int round = 0; round < 4 * clean.length; round++) {
      byte[] bytes = clean.clone();
      bytes[round / 4] ^=
          (byte) (round % 2 == 0 ? 1 << random.nextInt(8) : 1 + random.nextInt(255));
      try {
        assertThat(InMemory.read(PARQUET, bytes, type)).as("byte %d", round / 4).isEqualTo(lines);
      } catch (FormatException e) {
        assertThat(e.path()).isEqualTo("in");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(2 * clean.length);
  }

  @Test
  void whatAColumnCannotHoldIsAnErrorWithTheOption() throws IOException {
    RecordType<Instant> instants = RecordType.of(Instant.class);
    List<Instant> late = List.of(Instant.parse("9999-12-31T00:00:00Z"));
    assertThatThrownBy(() -> write(PARQUET.nanoseconds(), instants, late))
        .isInstanceOf(FormatException.class)
        .hasMessageContainingAll("9999", "microseconds()");
    assertThat(read(write(PARQUET.microseconds(), instants, late), instants)).isEqualTo(late);
    assertThatThrownBy(
            () -> write(PARQUET.microseconds(), instants, List.of(Instant.ofEpochSecond(0, 7))))
        .hasMessageContaining("does not fit");
    assertThatThrownBy(
            () ->
                write(
                    PARQUET.decimals(5, 2),
                    RecordType.of(BigDecimal.class),
                    List.of(new BigDecimal("0.125"))))
        .hasMessageContainingAll("0.125", "DECIMAL(5, 2)");
  }

  @Test
  void limitsAreRefused() throws IOException {
    InputFile file =
        InputFile.of(
            "in", write(PARQUET, SALE, List.of(new Sale(1, "", Collections.nCopies(5000, null)))));
    assertThatThrownBy(
            () ->
                InMemory.read(
                    PARQUET.maxRecordBytes(1000), file, SALE, 1 << 20, ReadContext.STRICT))
        .hasMessageContainingAll("in, row 1", "maxRecordBytes");
    assertThatThrownBy(
            () -> InMemory.read(PARQUET.maxDepth(2), file, SALE, 1 << 20, ReadContext.STRICT))
        .hasMessageContaining("maxDepth");
  }

  /** Run in a class loader of its own. */
  public static final class WriteAndRead implements Callable<byte[]> {
    @Override
    public byte[] call() throws IOException {
      byte[] bytes = write(PARQUET, SALE, sales(100));
      if (!read(bytes, SALE).equals(sales(100))) {
        throw new AssertionError("The rows differ");
      }
      return bytes;
    }
  }

  @Test
  void neitherHadoopNorAParquetLibraryIsNeeded() throws Exception {
    // New classes have new identity hashes, as in another JVM.
    assertThat(runWithout("(hadoop|parquet)-.*")).isEqualTo(new WriteAndRead().call());
  }

  private static Object runWithout(String jars) throws Exception {
    List<URL> kept = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!Path.of(entry).getFileName().toString().matches(jars)) {
        kept.add(Path.of(entry).toUri().toURL());
      }
    }
    try (URLClassLoader loader =
        new URLClassLoader(kept.toArray(new URL[0]), ClassLoader.getPlatformClassLoader())) {
      return ((Callable<?>)
              loader.loadClass(WriteAndRead.class.getName()).getConstructor().newInstance())
          .call();
    }
  }

  @Test
  void onlyTheNamedColumnGetsNanoseconds() throws IOException {
    record Span(List<Instant> seen, Instant until) {}
    RecordType<Span> type = RecordType.of(Span.class);
    Instant never = Instant.parse("9999-12-31T00:00:00Z");
    List<Span> spans =
        List.of(
            new Span(List.of(Instant.EPOCH), never),
            new Span(List.of(Instant.ofEpochSecond(0, 7)), null));
    byte[] bytes = write(PARQUET.nanoseconds("seen"), type, spans);
    assertThat(read(bytes, type)).isEqualTo(spans);
    assertThat(PARQUET.typeOf(InputFile.of("in", bytes)).schema().toString())
        .containsSubsequence("seen", "timestamp-nanos", "until", "timestamp-micros");
  }

  @Test
  void aFinerTimeFarIntoTheFileIsNeverRounded() throws IOException {
    record Hit(String page, Instant at) {}
    RecordType<Hit> type = RecordType.of(Hit.class);
    List<Hit> hits =
        new ArrayList<>(Collections.nCopies(50, new Hit("x".repeat(100_000), Instant.EPOCH)));
    assertThat(read(write(PARQUET, type, hits), type)).isEqualTo(hits);
    hits.add(new Hit("", Instant.ofEpochSecond(0, 7)));
    assertThatThrownBy(() -> write(PARQUET, type, hits))
        .hasMessageContainingAll("field at", "nanoseconds()");
    assertThat(read(write(PARQUET.nanoseconds(), type, hits), type)).isEqualTo(hits);
  }

  record Total(BigDecimal tax) {}

  record Bill(BigDecimal price, List<BigDecimal> parts, Total total) {}

  @Test
  void decimalsComeBackWithTheScaleThatTheyHad() throws IOException {
    Random random = new Random(3);
    List<Bill> bills = new ArrayList<>();
    for (int i = 0; i < 30_000; i++) {
      int scale = random.nextInt(19);
      BigInteger digits = new BigInteger(random.nextInt(3 * (20 + scale)), random);
      BigDecimal any = new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale);
      BigDecimal few = new BigDecimal(List.of("1", "1.0", "1.00", "1E+2", "0E-25").get(i % 5));
      bills.add(new Bill(i % 7 == 0 ? null : few, Arrays.asList(any, null), new Total(any)));
    }
    RecordType<Bill> type = RecordType.of(Bill.class);
    assertThat(read(write(PARQUET, type, bills), type)).isEqualTo(bills);
  }

  @Test
  void eachFieldMayHaveItsOwnPrecisionAndScale() throws IOException {
    RecordType<Bill> type = RecordType.of(Bill.class);
    BigDecimal half = new BigDecimal("0.5");
    ParquetFormat format =
        PARQUET.decimals(9, 2).decimals("total.tax", 20, 4).decimalsAsText("parts");
    format.check(type);
    assertThat(
            read(
                write(format, type, List.of(new Bill(half, List.of(half), new Total(half)))), type))
        .containsExactly(
            new Bill(new BigDecimal("0.50"), List.of(half), new Total(new BigDecimal("0.5000"))));
    assertThatThrownBy(() -> PARQUET.decimals("tax", 9, 2).check(type))
        .hasMessageContainingAll("named tax", "[parts, price, total.tax]");
    Bill third = new Bill(BigDecimal.ONE.movePointLeft(19), null, null);
    assertThatThrownBy(() -> write(PARQUET, type, List.of(third)))
        .hasMessageContainingAll("field price", "DECIMAL(38, 18)", "decimals(\"price\"");
  }

  @Test
  void aUnionOfTextAndATimeComesBack() throws IOException {
    RecordType<GenericRecord> type =
        RecordType.of(
            new Schema.Parser()
                .parse(
                    """
                    {"type": "record", "name": "Slot", "fields": [{"name": "at", "type":
                      ["string", {"type": "int", "logicalType": "time-millis"}]}]}
                    """));
    List<GenericRecord> slots =
        Stream.of("noon", LocalTime.NOON).map(at -> type.create(new Object[] {at})).toList();
    assertComesBack(type, slots);
  }

  @Test
  void aRowThatDoesNotFitIsSetAsideAndTheNextIsRead() throws IOException {
    record Narrow(byte id, int[] counts) {}
    List<Sale> sales =
        List.of(
            new Sale(1, "", Arrays.asList(1, null, 3)),
            new Sale(300, "", List.of(4)),
            new Sale(3, "", List.of(5, 6)));
    List<String> rejects = new ArrayList<>();
    ReadContext keeping =
        new ReadContext() {
          @Override
          public void count(String name, long n) {}

          @Override
          public void reject(FormatException problem, String rawText) {
            rejects.add(
                problem.position() + " " + problem.reason().split(":", -1)[0] + " " + rawText);
          }
        };
    InputFile file = InputFile.of("in", write(PARQUET, SALE, sales));
    assertThat(InMemory.read(PARQUET, file, RecordType.of(Narrow.class), 1 << 20, keeping))
        .singleElement()
        .satisfies(narrow -> assertThat(narrow.counts()).containsExactly(5, 6));
    assertThat(rejects).hasSize(2);
    assertThat(rejects.get(0))
        .isEqualTo("row 1 field counts {\"id\": 1, \"counts\": [1, null, 3]}");
    assertThat(rejects.get(1)).startsWith("row 2 field id {\"id\": 300");
  }
}
