package tap.internal.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.reflect.AvroAlias;
import org.apache.avro.reflect.AvroDefault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.Split;
import tap.format.WriteContext;
import tap.format.text.TextFormat;
import tap.internal.storage.ForwardingStorage;
import tap.internal.storage.Storages;
import tap.type.Field;
import tap.type.RecordType;

/** Parts and partitions, written and then read back through a {@link FileSource}. */
class PartFilesTest {
  private static final RecordType<String> STRING = RecordType.of(String.class);
  private static final RecordType<Sale> SALE = RecordType.of(Sale.class);
  private static final Format TEXT = new TextFormat();

  record Sale(String shop, LocalDate day, long cents) {}

  @TempDir Path dir;
  private Storages storages = Storages.standard();
  private int open;
  private int mostOpen;

  @Test
  void partsAreNamedByTheirStyle() throws IOException {
    for (Format format :
        List.of(
            TEXT, TEXT.gzipped(), TEXT.withBarePartNames(), TEXT.gzipped().withBarePartNames())) {
      write(parts("out", STRING, format, null), 7, List.of("a"));
    }
    assertThat(files())
        .containsExactly(
            "out/part-00007", "out/part-00007.gz", "out/part-00007.txt", "out/part-00007.txt.gz");
    assertThat(read("out", STRING, TEXT, 100)).containsExactly("a", "a", "a", "a");
  }

  @Test
  void partsAreJoinedInOrder() throws IOException {
    for (String name : List.of("one.txt", "one.TXT.gz")) {
      FormatChoice choice = FormatChoice.forOutput(name, null);
      assertThat(choice.oneFile()).isTrue();
      PartFiles<String> parts = new PartFiles<>(storages, dir + "/staged", STRING, choice, null);
      write(parts, 100_000, List.of("d"));
      write(parts, 20_000, List.of("c"));
      write(parts, 0, List.of("a", "b"));
      parts.join(dir + "/" + name);
      assertThat(read(name, STRING, null, 3)).containsExactly("a", "b", "c", "d");
      parts.join(dir + "/empty-" + name);
      assertThat(read("empty-" + name, STRING, null, 3)).isEmpty();
    }
  }

  @Test
  void aPathThatContradictsItsFormatIsRefused() {
    assertThatThrownBy(() -> FormatChoice.forOutput("a.txt", TEXT.gzipped()))
        .hasMessageContaining("Name it a.txt.gz");
    assertThatThrownBy(() -> FormatChoice.forOutput("a.parquet", null))
        .hasMessageContaining("tap:tap-formats");
  }

  @Test
  void splitsAreEvenAndIgnoreWhatIsAppendedAfterListing() throws IOException {
    Path file = Files.writeString(dir.resolve("a.txt"), "aa\nbb\ncc\nd");
    List<Split<String>> splits = this.<String>source("a.txt", null).splits(STRING, 4);
    Files.writeString(file, "d\nee\n", StandardOpenOption.APPEND);
    assertThat(splits).extracting(Split::id).containsExactly("a.txt@0", "a.txt@4", "a.txt@7");
    assertThat(read(splits)).containsExactly("aa", "bb", "cc", "d");
  }

  @Test
  void valuesThatTheFileSystemCannotTellApartAreRefused() throws IOException {
    PartFiles<Sale> parts = parts("out", SALE, null, "shop");
    Sale first = new Sale("US", LocalDate.EPOCH, 1);
    write(parts, 0, List.of(first));
    Path otherCase = dir.resolve("out/shop=us");
    if (!Files.exists(otherCase)) {
      // Two names for one folder, as where letter case is ignored.
      Files.createSymbolicLink(otherCase, Path.of("shop=US"));
    }

    assertThatThrownBy(() -> write(parts, 0, List.of(new Sale("us", LocalDate.EPOCH, 2))))
        .hasMessageContaining("shop=US and shop=us would share a folder");
    assertThat(read("out/shop=US", SALE, null, 1000)).containsExactly(first);
  }

  @Test
  void noValueLeavesTheFolderAndEachIsRestored() throws IOException {
    List<Sale> sales =
        Arrays.asList(
                "../../up",
                "/root",
                "a=b",
                "50%25",
                "",
                null,
                "null",
                "__HIVE_DEFAULT_PARTITION__",
                ".",
                "_x",
                "a\nb\\c*")
            .stream()
            .map(shop -> new Sale(shop, LocalDate.of(2026, 1, 2), 5))
            .toList();
    write(parts("out", SALE, null, "shop"), 0, sales);
    assertThat(files())
        .hasSameSizeAs(sales)
        .allMatch(name -> name.matches("out/shop=[^/]+/part-00000(\\.empty)?\\.avro"))
        .contains(
            "out/shop=..%2F..%2Fup/part-00000.avro",
            "out/shop=__HIVE_DEFAULT_PARTITION__/part-00000.avro",
            "out/shop=__HIVE_DEFAULT_PARTITION__/part-00000.empty.avro");
    assertThat(read("out", SALE, null, 1 << 20)).containsExactlyInAnyOrderElementsOf(sales);
    assertThat(read("out/shop=a%3Db", SALE, null, 1 << 20)).containsExactly(sales.get(2));
    assertThat(source("out", null).recordType(new KnownTypes(storages)).fields())
        .extracting(Field::name)
        .containsExactly("day", "cents", "shop");
  }

  @Test
  void manyPartitionsNeedFewOpenFilesAndKeepTheirOrder() throws IOException {
    countOpenFiles();
    List<Sale> sales =
        IntStream.range(0, 1500)
            .mapToObj(i -> new Sale("s", LocalDate.ofEpochDay(i % 300), i))
            .toList();
    write(parts("out", SALE, null, "day"), 3, sales);
    assertThat(mostOpen).isLessThanOrEqualTo(20);
    assertThat(open).isZero();
    assertThat(files()).hasSize(300).contains("out/day=1970-01-01/part-00003.avro");
    assertThat(read("out", SALE, null, 1 << 20))
        .isEqualTo(sales.stream().sorted(Comparator.comparing(Sale::day)).toList());
  }

  @Test
  void aFilesOwnFieldWinsOverItsFolder() throws IOException {
    List<Sale> sales = List.of(new Sale("own", LocalDate.of(2026, 1, 2), 5));
    write(parts("in/shop=other", SALE, null, null), 0, sales);
    assertThat(read("in", SALE, null, 1 << 20)).isEqualTo(sales);
  }

  record Renamed(
      @AvroAlias(alias = "day") LocalDate date,
      String shop,
      long cents,
      @AvroDefault("3") int items) {}

  @Test
  void partitionsOfAnOlderClassGetAliasesAndDefaults() throws IOException {
    write(parts("out", SALE, null, "shop"), 0, List.of(new Sale("a", LocalDate.EPOCH, 5)));
    assertThat(read("out", RecordType.of(Renamed.class), null, 1 << 20))
        .containsExactly(new Renamed(LocalDate.EPOCH, "a", 5, 3));
  }

  @Test
  void partitionsKeepTheUnitsOfAGivenSchema() throws IOException {
    Schema millis = LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG));
    RecordType<GenericRecord> type =
        RecordType.of(
            SchemaBuilder.record("Hit")
                .fields()
                .requiredString("page")
                .name("at")
                .type(millis)
                .noDefault()
                .endRecord());
    GenericRecord hit = type.create(new Object[] {"home", Instant.ofEpochMilli(7)});
    write(parts("out", type, null, "page"), 0, List.of(hit));
    assertThat(read("out", type, null, 1 << 20)).containsExactly(hit);
    assertThat(
            source("out/page=home", null)
                .recordType(new KnownTypes(storages))
                .schema()
                .getField("at")
                .schema())
        .isEqualTo(millis);
  }

  record Tagged(long cents, String shopId) {}

  @Test
  void aFolderMaySpellItsFieldAsAColumnDoes() throws IOException {
    List<Sale> sales = List.of(new Sale("s", null, 5));
    write(parts("in/a=1", SALE, null, null), 0, sales);
    write(parts("in/a=2/shop_id=7", SALE, null, null), 0, sales);
    assertThat(read("in", RecordType.of(Tagged.class), null, 1 << 20))
        .containsExactly(new Tagged(5, null), new Tagged(5, "7"));
    assertThat(source("in", null).recordType(new KnownTypes(storages)).fields())
        .extracting(Field::name)
        .containsExactly("shop", "day", "cents", "a", "shop_id");
  }

  @Test
  void whatCannotNameAPartitionIsRefused() {
    FormatChoice avro = FormatChoice.forOutput("out", null);
    assertThatThrownBy(() -> PartFiles.check(SALE, avro, "store"))
        .hasMessage("Sale has no field store. Its fields: shop, day, cents");
    assertThatThrownBy(
            () -> PartFiles.check(SALE, FormatChoice.forOutput("out.avro", null), "shop"))
        .hasMessageContaining("is a folder");
    assertThatThrownBy(
            () ->
                write(
                    parts("out", SALE, null, "shop"),
                    0,
                    List.of(new Sale("x".repeat(300), null, 1))))
        .hasMessageContainingAll("field shop", "255 bytes");
  }

  private void countOpenFiles() {
    storages =
        storages.decorated(
            storage ->
                new ForwardingStorage(storage) {
                  @Override
                  public OutputStream create(String path) throws IOException {
                    mostOpen = Math.max(mostOpen, ++open);
                    return new BufferedOutputStream(super.create(path)) {
                      private boolean closed;

                      @Override
                      public void close() throws IOException {
                        open -= closed ? 0 : 1;
                        closed = true;
                        super.close();
                      }
                    };
                  }
                });
  }

  private <T> PartFiles<T> parts(String folder, RecordType<T> type, Format format, String field) {
    return new PartFiles<>(
        storages, dir + "/" + folder, type, FormatChoice.forOutput(folder, format), field);
  }

  private static <T> void write(PartFiles<T> parts, int part, List<T> records) throws IOException {
    try (RecordWriter<T> writer = parts.open(part, WriteContext.UNCOUNTED)) {
      for (T record : records) {
        writer.write(record);
      }
    }
  }

  private <T> FileSource<T> source(String name, Format format) throws IOException {
    String path = dir + "/" + name;
    return new FileSource<>(InputListing.list(storages.of(path), path, false), format, storages);
  }

  private <T> List<T> read(String name, RecordType<T> type, Format format, long splitBytes)
      throws IOException {
    return read(this.<T>source(name, format).splits(type, splitBytes));
  }

  private static <T> List<T> read(List<Split<T>> splits) throws IOException {
    List<T> records = new ArrayList<>();
    for (Split<T> split : splits) {
      try (RecordReader<T> reader = split.open(ReadContext.STRICT)) {
        while (reader.next()) {
          records.add(reader.record());
        }
      }
    }
    return records;
  }

  private List<String> files() throws IOException {
    try (Stream<Path> all = Files.walk(dir)) {
      return all.filter(Files::isRegularFile)
          .map(file -> dir.relativize(file).toString())
          .sorted()
          .toList();
    }
  }

  @Test
  void aFolderMaySpellATimeAsSparkDoes() throws IOException {
    record Timed(String shop, LocalDateTime at) {}
    write(
        parts("out/at=2026-01-01 10%3A00%3A00", SALE, null, null),
        0,
        List.of(new Sale("a", null, 1)));
    assertThat(read("out", RecordType.of(Timed.class), null, 1 << 20))
        .containsExactly(new Timed("a", LocalDateTime.of(2026, 1, 1, 10, 0)));
  }

  @Test
  void eachSplitReportsItsOwnBytesAsProgress() throws IOException {
    Files.writeString(dir.resolve("a.txt"), "aa\nbb\ncc\nd");
    List<Long> consumed = new ArrayList<>();
    ReadContext context =
        new ReadContext() {
          @Override
          public void count(String name, long n) {}

          @Override
          public void reject(FormatException problem, String rawText) {}

          @Override
          public void consumed(long bytes) {
            consumed.add(bytes);
          }
        };
    for (Split<String> split : this.<String>source("a.txt", null).splits(STRING, 4)) {
      try (RecordReader<String> reader = split.open(context)) {
        reader.next();
      }
    }
    assertThat(consumed).containsExactly(4L, 3L, 3L);
  }
}
