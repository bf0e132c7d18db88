package tap.formats;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static tap.relational.Aggregates.sumLong;

import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.BaseMapper;
import tap.Pipe;
import tap.Tap;
import tap.TapContext;
import tap.relational.Condition;
import tap.relational.On;
import tap.relational.Over;
import tap.relational.Relation;
import tap.type.KeyFunction;
import tap.type.RecordType;

/** Programs that could mislead the optimizer get the rows that plain Java gives. */
class OptimizerDifferentialTest {
  record Shop(String name, int floor) {}

  record Sale(
      long id, Integer size, String name, String paid, double weight, BigDecimal price, Shop shop) {
    String label() {
      return name + "@" + shop.floor();
    }
  }

  record Raw(long id, String city) {}

  /** Its values are not those in the file. */
  record Clean(long id, String city) {
    Clean {
      id = Math.abs(id);
      city = city.toLowerCase(Locale.ROOT);
    }
  }

  record Ranked(long id, long rank, String lag) {}

  record Node(int id, String name, Node parent) {}

  static final class Visit {
    long id;
    String page;
    String agent;
    final transient Supplier<String> summary = () -> page + " by " + agent;
  }

  interface Naming extends Serializable {
    String of(Shop shop);

    default String of(Sale sale) {
      return of(sale.shop());
    }
  }

  private static final List<Sale> SALES =
      IntStream.range(0, 60).mapToObj(OptimizerDifferentialTest::sale).toList();

  private final SoftAssertions softly = new SoftAssertions();
  @TempDir Path folder;

  private static Sale sale(int i) {
    return new Sale(
        i,
        i % 7 == 0 ? null : i % 5,
        List.of("a", "b", "\uFFFD", "😀").get(i % 4),
        String.valueOf(i % 3 == 0),
        List.of(0.0, -0.0, 1.0, Double.NaN, -1.0).get(i % 5),
        new BigDecimal(List.of("2.5", "2.50", "0.00").get(i % 3)),
        new Shop("shop " + i % 2, i % 6));
  }

  @AfterEach
  void reportAllDifferences() {
    softly.assertAll();
  }

  private Tap tap() {
    return new Tap(getClass()).quiet(true).workDir(folder.resolve("work").toString());
  }

  private <T> List<T> rows(Relation<T> relation) {
    try (Stream<T> rows = tap().read(relation.pipe())) {
      return rows.toList();
    }
  }

  private <T> void check(String name, Relation<T> relation, Stream<? extends T> expected) {
    List<T> wanted = new ArrayList<>(expected.toList());
    assertThat(wanted).as(name).isNotEmpty();
    softly.assertThat(rows(relation)).as(name).containsExactlyInAnyOrderElementsOf(wanted);
  }

  private <T> String parquet(RecordType<T> type, List<T> records) throws IOException {
    Path file = Files.createTempFile(folder, "in", ".parquet");
    return Files.write(file, InMemory.write(new ParquetFormat(), type, records)).toString();
  }

  private <T> Relation<T> stored(Class<T> type, List<T> records) throws IOException {
    return Relation.of(Pipe.of(type).at(parquet(RecordType.of(type), records)));
  }

  private <T> void write(Pipe<T> output, List<T> records) {
    Relation.of(Pipe.from(output.type(), records)).writes(output);
    tap().produces(output).run();
  }

  /** One relation for many cases, whose rows start with the number of their case. */
  private static Relation<String> numbered(List<Relation<String>> cases) {
    return Relation.unionAll(
        IntStream.range(0, cases.size())
            .mapToObj(i -> cases.get(i).map(String.class, row -> i + ": " + row))
            .toList());
  }

  @Test
  @SuppressWarnings({"BigDecimalEquals", "CompareToZero"}) // Users write these too.
  void filtersKeepTheRecordsThatPassThem() throws IOException {
    Boolean boxed = Boolean.valueOf("true");
    boolean strict = !boxed;
    BigDecimal price = new BigDecimal("2.50");
    List<Integer> sizes = new ArrayList<>(List.of(1, 2));
    int[] limit = {3};
    List<Condition<Sale>> tests =
        List.of(
            s -> s.paid().equals(String.valueOf(boxed)),
            s -> strict ? s.id() > 50 : s.id() < 5,
            s -> s.weight() >= 0.0,
            s -> s.weight() == -0.0,
            s -> !(s.weight() > 0),
            s -> s.weight() != 1,
            s -> Double.valueOf(s.weight()).equals(-0.0),
            s -> s.price().equals(price),
            s -> !s.price().equals(price),
            s -> s.price().compareTo(price) == 0,
            s -> s.name().compareTo("\uFFFD") < 0,
            s -> s.name().compareTo("b") > 0,
            s -> s.name().compareTo("b") == -1,
            s -> !Set.of("a", "b").contains(s.name()),
            s -> !Objects.equals(s.size(), 2),
            s -> s.size() == null || s.size() > 3,
            s -> sizes.contains(s.size()) || s.id() < limit[0],
            s -> s.label().equals("a@2"),
            s -> {
              try {
                return s.size() > 3;
              } catch (NullPointerException e) {
                return s.id() > 20;
              }
            });
    Relation<Sale> sales = stored(Sale.class, SALES);
    check(
        "filters",
        numbered(
            tests.stream().map(t -> sales.filter(t).map(String.class, s -> "" + s.id())).toList()),
        IntStream.range(0, tests.size())
            .boxed()
            .flatMap(i -> SALES.stream().filter(tests.get(i)::test).map(s -> i + ": " + s.id())));
    RecordType<Sale> nullable = sales.type().nullable();
    check(
        "a step that writes null in place of a record",
        Relation.of(Pipe.of(nullable).at(parquet(sales.type(), SALES)))
            .map(nullable, s -> s.id() < 9 ? null : s)
            .filter(s -> s == null)
            .count(),
        Stream.of(9L));
  }

  @Test
  void functionsSeeTheFieldsThatTheyReach() throws IOException {
    Naming held = shop -> shop.name();
    List<KeyFunction<Sale, String>> functions =
        List.of(
            s -> s.shop().toString(),
            s -> "" + s.shop().hashCode(),
            s -> "" + s.equals(sale(1)),
            s -> (Object) s instanceof Sale same ? same.label() : "",
            s -> Optional.of(s).map(Sale::shop).map(Shop::name).orElseThrow(),
            s -> Stream.of(s.shop(), sale(3).shop()).max(comparing(Shop::floor)).toString(),
            s -> new Sale[] {s}[0].paid(),
            s -> "" + ((Predicate<Sale>) each -> each.weight() > 0).negate().test(s),
            s -> held.of(s),
            s -> ((Naming) shop -> shop.name()).of(s));
    Relation<Sale> sales = stored(Sale.class, SALES);
    check(
        "functions",
        numbered(functions.stream().map(f -> sales.map(String.class, f)).toList()),
        IntStream.range(0, functions.size())
            .boxed()
            .flatMap(i -> SALES.stream().map(s -> i + ": " + functions.get(i).apply(s))));
  }

  @Test
  void filtersAndJoinsSeeWhatAConstructorMakesOfTheStoredValues() throws IOException {
    List<Raw> raw =
        IntStream.range(0, 40).mapToObj(i -> new Raw(-i % 4, i < 20 ? "Oslo" : "Rome")).toList();
    List<Clean> clean = raw.stream().map(r -> new Clean(r.id(), r.city())).toList();
    String parts = folder.resolve("parts").toString();
    write(Pipe.of(Raw.class).at(parts).partitionBy("city"), raw);
    Relation<Clean> file =
        Relation.of(Pipe.of(Clean.class).at(parquet(RecordType.of(Raw.class), raw)));
    Condition<Clean> inOslo = c -> c.city().equals("oslo");
    check("row groups", file.filter(inOslo), clean.stream().filter(inOslo::test));
    check(
        "folders",
        Relation.of(Pipe.of(Clean.class).at(parts)).filter(inOslo),
        clean.stream().filter(inOslo::test));
    check(
        "join keys",
        file.semiJoin(Relation.of(Pipe.from(Long.class, List.of(3L))), Clean::id, id -> id),
        clean.stream().filter(c -> c.id() == 3));
  }

  static final class Previous extends BaseMapper<Visit, String> {
    private Visit last;

    @Override
    public void map(Visit in, TapContext<String> context) {
      if (in.id == 2) {
        context.write(last.agent);
      }
      last = in;
    }
  }

  @Test
  void objectsThatAreKeptOrChangedHaveTheirFields() throws IOException {
    List<Visit> all = new ArrayList<>();
    for (String name : List.of("a", "b", "c")) {
      Visit visit = new Visit();
      visit.id = all.size();
      visit.page = "page " + name;
      visit.agent = "agent " + name;
      all.add(visit);
    }
    Relation<Visit> visits = stored(Visit.class, all);
    check(
        "a field that is not stored refers to its record",
        visits.map(String.class, v -> v.summary.get()),
        all.stream().map(v -> v.summary.get()));
    check("kept in a field", visits.process(String.class, new Previous()), Stream.of("agent b"));
    KeyFunction<Visit, Visit> renumber =
        v -> {
          v.id += 10;
          return v;
        };
    check(
        "changed before a filter",
        visits.map(Visit.class, renumber).filter(v -> v.id > 11).map(String.class, v -> v.page),
        Stream.of("page c"));
  }

  @Test
  void stepsThatShuffleKeepWhatTheyCompare() throws IOException {
    Relation<Sale> sales = stored(Sale.class, SALES);
    Relation<Shop> shops = sales.map(Shop.class, Sale::shop);
    check("distinct", shops.distinct().count(), Stream.of(6L));
    check(
        "difference",
        shops.difference(shops.filter(s -> s.floor() > 0)).map(String.class, Shop::name),
        Stream.of("shop 0"));
    check(
        "full join",
        sales
            .filter(s -> s.id() < 3)
            .fullJoin(sales.filter(s -> s.id() > 1 && s.id() < 4), Sale::id, Sale::id)
            .map(String.class, p -> p.first() == null ? p.second().label() : p.first().paid()),
        Stream.of("true", "false", "false", "😀@3"));
    check(
        "window functions",
        sales
            .groupBy(s -> s.shop().name())
            .sortBy(s -> -s.id())
            .over(Ranked.class, Over.rank(), Over.lag(1, Sale::label))
            .filter(r -> r.rank() == 2)
            .map(String.class, Ranked::lag),
        Stream.of(sale(58).label(), sale(59).label()));
  }

  @Test
  void aSharedRelationThatWasStoredInPartIsReadWhole() throws IOException {
    Relation<Sale> shared = stored(Sale.class, SALES).filter(s -> s.id() < 4);
    check(
        "two readers",
        shared.semiJoin(shared, On.fields("id")).aggregate(sumLong(Sale::id)),
        Stream.of(6L));
    check(
        "a reader added later",
        shared.map(String.class, Sale::paid).distinct(),
        Stream.of("true", "false"));
    check("read itself", shared, SALES.stream().limit(4));
  }

  @ParameterizedTest
  @ValueSource(strings = {"avro", "jsonl"})
  void aRecordInsideOneOfItsOwnTypeKeepsItsFields(String extension) {
    String path = folder.resolve("nodes." + extension).toString();
    write(Pipe.of(Node.class).at(path), List.of(new Node(2, "leaf", new Node(1, "root", null))));
    check(
        extension,
        Relation.of(Pipe.of(Node.class).at(path)).map(String.class, n -> n.parent().name()),
        Stream.of("root"));
  }
}
