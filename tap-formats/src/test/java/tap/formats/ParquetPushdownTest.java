package tap.formats;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import tap.format.Constraint;
import tap.format.Constraint.Sign;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.Pushdown;
import tap.format.ReadContext;
import tap.type.Field;
import tap.type.RecordType;

/** A reader that is offered a pushdown may give fewer rows and fields, but never other ones. */
class ParquetPushdownTest {
  record Item(long id, Integer size, String name, double weight, BigDecimal price, LocalDate day) {}

  record Tagged(long id, Integer size, List<String> tags) {}

  private static final RecordType<Item> ITEM = RecordType.of(Item.class);
  private static final ParquetFormat PARQUET = new ParquetFormat().rowGroupBytes(60_000);
  private static final List<Item> ITEMS = items();

  private final Map<String, Long> counters = new HashMap<>();

  private static List<Item> items() {
    Random random = new Random(1);
    List<Item> items = new ArrayList<>();
    for (int i = 0; i < 12_000; i++) {
      items.add(
          new Item(
              i,
              i % 4000 == 17 ? null : i / 500 - 9,
              "n" + (char) ('a' + i / 900) + "é".repeat(random.nextInt(3)),
              i % 5000 == 3 ? Double.NaN : Math.floor(i / 100.0) - 60,
              BigDecimal.valueOf(i / 10 - 700, 1).setScale(1 + random.nextInt(2)),
              LocalDate.ofEpochDay(i / 50)));
    }
    return items;
  }

  private <T> List<T> read(byte[] bytes, RecordType<T> type, Pushdown pushdown) throws IOException {
    ReadContext context =
        new ReadContext() {
          @Override
          public Pushdown pushdown() {
            return pushdown;
          }

          @Override
          public void count(String name, long n) {
            counters.merge(name, n, Long::sum);
          }

          @Override
          public void reject(FormatException problem, String rawText) throws FormatException {
            throw problem;
          }
        };
    counters.clear();
    return InMemory.read(PARQUET, InputFile.of("in", bytes), type, bytes.length / 3, context);
  }

  @Test
  void statisticsSkipOnlyRowGroupsWithoutAWantedRow() throws IOException {
    byte[] bytes = InMemory.write(PARQUET, ITEM, ITEMS);
    Random random = new Random(2);
    for (Field field : ITEM.fields()) {
      long skipped = 0;
      for (Sign sign : Sign.values()) {
        Object value = requireNonNull(field.get(ITEMS.get(20 + random.nextInt(3900))));
        Constraint constraint = new Constraint(field.name(), sign, List.of(value));
        Predicate<Item> wanted =
            item ->
                !Objects.equals(field.get(item), Double.NaN)
                    && constraint.allows(field.type(), field.get(item));
        assertThat(
                read(bytes, ITEM, Pushdown.NONE.with(constraint)).stream().filter(wanted).toList())
            .as("%s", constraint)
            .isEqualTo(ITEMS.stream().filter(wanted).toList());
        skipped += counters.getOrDefault("row groups skipped", 0L);
      }
      assertThat(skipped).as(field.name()).isPositive();
    }
  }

  @Test
  void filtersRunOnTheirOwnColumnsAndOtherFieldsStayBlank() throws IOException {
    Pushdown pushdown =
        Pushdown.NONE
            .withFields(List.of("id", "name", "price", "day"))
            .with(new Pushdown.KeyFilter("id", id -> id % 3 == 0))
            .with(filter(item -> item.name().startsWith("nc") || item.name().equals("nm"), "name"))
            .with(filter(item -> item.price().scale() == 1 && item.id() > 1900, "price", "id"));
    List<Item> expected =
        ITEMS.stream()
            .filter(item -> item.id() % 3 == 0 && item.id() > 1900 && item.price().scale() == 1)
            .filter(item -> item.name().startsWith("nc") || item.name().equals("nm"))
            .map(item -> new Item(item.id(), null, item.name(), 0, item.price(), item.day()))
            .toList();
    assertThat(read(InMemory.write(PARQUET, ITEM, ITEMS), ITEM, pushdown))
        .isNotEmpty()
        .isEqualTo(expected);
    assertThat(counters)
        .containsEntry(Pushdown.RECORDS_SKIPPED, (long) ITEMS.size() - expected.size());
  }

  @Test
  void aRecordForWhichAFilterThrowsIsKept() throws IOException {
    Pushdown pushdown = Pushdown.NONE.with(filter(item -> item.size() > 1000, "size"));
    assertThat(read(InMemory.write(PARQUET, ITEM, ITEMS), ITEM, pushdown))
        .containsAll(ITEMS.stream().filter(item -> item.size() == null).toList())
        .hasSizeLessThan(ITEMS.size() / 2);
  }

  @Test
  void nestedColumnsKeepInStepWithTheRowsThatAreLeft() throws IOException {
    RecordType<Tagged> type = RecordType.of(Tagged.class);
    List<Tagged> all =
        ITEMS.stream()
            .map(
                each ->
                    new Tagged(
                        each.id(),
                        each.size(),
                        Collections.nCopies((int) each.id() % 4, "t" + each.id())))
            .toList();
    Pushdown pushdown = Pushdown.NONE.with(new Pushdown.KeyFilter("id", id -> id % 2501 == 7));
    assertThat(read(InMemory.write(PARQUET, type, all), type, pushdown))
        .isEqualTo(all.stream().filter(each -> each.id() % 2501 == 7).toList());
  }

  private static Pushdown.Filter filter(Predicate<Item> test, String... fields) {
    return new Pushdown.Filter(Set.of(fields), record -> test.test((Item) record));
  }
}
