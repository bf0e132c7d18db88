package tap.relational;

import static org.assertj.core.api.Assertions.assertThat;
import static tap.relational.Aggregates.count;
import static tap.relational.Aggregates.sumLong;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tap.BaseReducer;
import tap.Phase;
import tap.Pipe;
import tap.TapContext;
import tap.format.Constraint;
import tap.format.Pushdown;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Source;
import tap.format.Split;
import tap.type.Field;
import tap.type.KeyFunction;
import tap.type.Pair;
import tap.type.RecordType;

/** Leaving fields and records unread, and blanking them on the way, changes no row. */
class PruningTest extends RelationFixture {
  record Item(int id, Integer group, String name, double weight, long cents, String note) {}

  record Total(Integer group, long items, long cents) {}

  record Named(int id, String name) {}

  private static final RecordType<Item> ITEM = RecordType.of(Item.class);
  private static final Queue<Pushdown> OFFERS = new ConcurrentLinkedQueue<>();

  /** Takes all that it is offered: it drops every record that it may, and spoils unread fields. */
  private record Eager(List<List<?>> rows) implements Source<Item>, Split<Item> {
    static Pipe<Item> of(List<Item> items) {
      List<List<?>> rows = new ArrayList<>();
      items.forEach(
          item -> rows.add(ITEM.fields().stream().map(field -> field.get(item)).toList()));
      return Pipe.of(Item.class).source(new Eager(rows));
    }

    @Override
    public String describe() {
      return "items";
    }

    @Override
    public Optional<String> version() {
      return Optional.of("1");
    }

    @Override
    public List<Split<Item>> splits(RecordType<Item> type, long splitBytes) {
      return List.of(this);
    }

    @Override
    public String id() {
      return "all";
    }

    @Override
    public String path() {
      return "items";
    }

    @Override
    public long bytes() {
      return rows.size();
    }

    private static Item keeping(List<?> row, Predicate<Field> kept) {
      List<?> spoiled = List.of(-1, -1, "spoiled", -1.0, -1L, "spoiled");
      return ITEM.create(
          ITEM.fields().stream().map(f -> (kept.test(f) ? row : spoiled).get(f.index())).toArray());
    }

    private static boolean isWanted(List<?> row, Pushdown pushdown) {
      for (Constraint constraint : pushdown.constraints()) {
        Field field = ITEM.field(constraint.field()).orElseThrow();
        Object value = row.get(field.index());
        if (Objects.equals(value, Double.NaN) || !constraint.allows(field.type(), value)) {
          return false;
        }
      }
      return pushdown.filters().stream()
          .allMatch(f -> f.test().passes(keeping(row, field -> f.fields().contains(field.name()))));
    }

    @Override
    public RecordReader<Item> open(ReadContext context) {
      Pushdown pushdown = context.pushdown();
      OFFERS.add(pushdown);
      Iterator<Item> items =
          rows.stream()
              .filter(row -> isWanted(row, pushdown))
              .map(row -> keeping(row, pushdown::needs))
              .iterator();
      return new RecordReader<>() {
        private Item item;

        @Override
        public boolean next() {
          item = items.hasNext() ? items.next() : null;
          return item != null;
        }

        @Override
        public Item record() {
          return item;
        }

        @Override
        public String position() {
          return "a row";
        }

        @Override
        public void close() {}
      };
    }
  }

  /** A relation, and the rows that plain Java gives for it. */
  private record Checked(Relation<Item> relation, List<Item> rows) {
    Checked filter(Condition<Item> test) {
      return new Checked(relation.filter(test), rows.stream().filter(test::test).toList());
    }

    Checked map(KeyFunction<Item, Item> function) {
      return new Checked(
          relation.map(Item.class, function), rows.stream().map(function::apply).toList());
    }

    Stream<Item> partners(Item item) {
      return rows.stream().filter(other -> item.group() != null && item.group() == other.id());
    }
  }

  private static final On<Item, Item> ON = On.keys(Item::group, Item::id);

  private static final List<Condition<Item>> TESTS =
      List.of(
          item -> item.id() > 2,
          item -> item.group() == null || item.group() < 4,
          item -> item.group() != null && item.group() >= 1,
          item -> !(item.weight() < 1),
          item -> item.weight() <= 1,
          item -> "a".equals(item.name()) || "b".equals(item.name()),
          item -> item.cents() % 3 != 0 && item.note() != null,
          item -> item.id() > 100);

  private static Checked step(Random random, Checked left, Checked right) {
    Relation<Item> relation = left.relation;
    Stream<Item> rows = left.rows.stream();
    return switch (random.nextInt(9)) {
      case 0 -> left.map(i -> new Item(i.id(), i.group(), i.note(), 1, i.cents() + 1, null));
      case 1 -> new Checked(relation.sortBy("note"), left.rows);
      case 2 ->
          new Checked(
              relation.unionAll(right.relation), Stream.concat(rows, right.rows.stream()).toList());
      case 3 ->
          new Checked(
              relation.semiJoin(right.relation, ON, (a, b) -> b.cents() > a.cents()),
              rows.filter(a -> right.partners(a).anyMatch(b -> b.cents() > a.cents())).toList());
      case 4 ->
          new Checked(
              relation.antiJoin(right.relation, ON),
              rows.filter(a -> right.partners(a).count() == 0).toList());
      case 5 ->
          new Checked(
              relation
                  .join(right.relation, ON)
                  .filter(p -> p.first().weight() != 0)
                  .map(Item.class, Pair::second),
              rows.filter(a -> a.weight() != 0).flatMap(right::partners).toList());
      case 6 ->
          new Checked(
              relation.leftJoin(right.relation, ON, Item.class, (a, b) -> b == null ? a : b),
              rows.flatMap(a -> right.partners(a).count() == 0 ? Stream.of(a) : right.partners(a))
                  .toList());
      default -> left.filter(TESTS.get(random.nextInt(TESTS.size())));
    };
  }

  private static List<Item> items(Random random) {
    return IntStream.range(0, 14)
        .mapToObj(
            i ->
                new Item(
                    i % 7,
                    random.nextInt(5) == 0 ? null : random.nextInt(8),
                    Arrays.asList("a", "b", "c", null).get(random.nextInt(4)),
                    List.of(0.0, 1.0, 2.0, Double.NaN).get(random.nextInt(4)),
                    random.nextInt(50),
                    random.nextBoolean() ? null : "note " + i))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("joinStrategies")
  void randomPlansGiveTheRowsOfPlainJava(Rewrites rewrites) {
    for (int seed = 0; seed < 15; seed++) {
      Random random =
          new Random(
              seed
                  + 100L * Long.signum(rewrites.smallLeft)
                  + 300L * Long.signum(rewrites.smallRight));
      List<Item> items = items(random);
      List<Checked> nodes =
          new ArrayList<>(List.of(new Checked(Relation.of(Eager.of(items), rewrites), items)));
      for (int i = 0; i < 4; i++) {
        nodes.add(step(random, nodes.get(i), nodes.get(random.nextInt(i + 1))));
      }
      Checked last = nodes.get(4);
      List<Item> rows = last.rows;
      if (seed % 3 == 0) {
        assertThat(rows(last.relation.project(Named.class)))
            .as("seed %d", seed)
            .containsExactlyInAnyOrderElementsOf(
                rows.stream().map(i -> new Named(i.id(), i.name())).toList());
      } else if (seed % 3 == 1) {
        assertThat(
                rows(
                    last.relation
                        .groupBy(Item::group)
                        .aggregate(Total.class, count(), sumLong(Item::cents))))
            .as("seed %d", seed)
            .containsExactlyInAnyOrderElementsOf(
                rows.stream()
                    .map(Item::group)
                    .distinct()
                    .map(group -> total(rows, group))
                    .toList());
      } else {
        assertThat(
                rows(
                    last.relation
                        .groupBy(Item::id)
                        .<Double>mapGroups(
                            Double.class,
                            (id, group, out) -> group.forEach(i -> out.write(i.weight() + id)))))
            .as("seed %d", seed)
            .containsExactlyInAnyOrderElementsOf(
                rows.stream().map(i -> i.weight() + i.id()).toList());
      }
    }
  }

  private static Total total(List<Item> rows, Integer group) {
    List<Item> own = rows.stream().filter(item -> Objects.equals(item.group(), group)).toList();
    return new Total(group, own.size(), own.stream().mapToLong(Item::cents).sum());
  }

  private static String offered() {
    Pushdown pushdown = OFFERS.remove();
    return ITEM.fields().stream().filter(pushdown::needs).map(Field::name).toList()
        + " "
        + pushdown.constraints()
        + " "
        + pushdown.filters().size();
  }

  static final class Cents extends BaseReducer<Item, Long> {
    @Override
    public void reduce(Iterable<Item> group, TapContext<Long> context) {
      for (Item item : group) {
        context.write(item.cents());
      }
    }
  }

  @Test
  void aReaderIsOfferedTheFieldsAndFiltersOfRelationsAndOfPhases() {
    OFFERS.clear();
    List<Item> items = items(new Random(1));
    rows(
        Relation.of(Eager.of(items))
            .filter(i -> i.id() < 3)
            .filter(i -> i.note() != null)
            .map(Long.class, Item::cents));
    assertThat(offered()).isEqualTo("[id, cents, note] [id < 3] 2");

    Pipe<Long> cents = Pipe.of(Long.class);
    new Phase()
        .reads(Eager.of(items))
        .groupBy("name")
        .sortBy("weight")
        .reduce(Cents.class)
        .writes(cents);
    assertThat(rows(Relation.of(cents)))
        .containsExactlyInAnyOrderElementsOf(items.stream().map(Item::cents).toList());
    assertThat(offered()).isEqualTo("[name, weight, cents] [] 0");
  }

  @Test
  void aStoredRelationIsBuiltAgainWhenALaterStepReadsOneMoreField() {
    List<Item> items = items(new Random(2));
    Function<KeyFunction<Item, Long>, Long> sum =
        value -> {
          Relation<Item> shared = Relation.of(Eager.of(items)).filter(item -> item.id() > 0);
          Relation<Long> total = shared.semiJoin(shared, On.fields("id")).aggregate(sumLong(value));
          OFFERS.clear();
          return rows(tap().workDir(folder.resolve("same").toString()), total).get(0);
        };
    assertThat(sum.apply(item -> 1L)).isEqualTo(12);
    assertThat(offered()).isEqualTo("[id] [id > 0] 1");
    assertThat(sum.apply(item -> 2L)).isEqualTo(24);
    assertThat(OFFERS).isEmpty();
    assertThat(sum.apply(Item::cents))
        .isEqualTo(items.stream().filter(item -> item.id() > 0).mapToLong(Item::cents).sum());
    assertThat(offered()).isEqualTo("[id, cents] [id > 0] 1");
  }

  @Test
  void partitionFoldersThatAFilterRulesOutAreSkipped() {
    List<Item> items = items(new Random(3));
    String path = folder.resolve("parts").toString();
    Pipe<Item> parts = Pipe.of(Item.class).at(path).partitionBy("id");
    Relation.of(Pipe.from(Item.class, items)).writes(parts);
    tap().produces(parts).run();
    List<Condition<Item>> tests =
        List.of(item -> item.id() >= 5 && item.cents() >= 0, item -> item.id() % 5 == 1);
    for (Condition<Item> test : tests) {
      Pipe<Item> found = Pipe.of(Item.class).at(folder.resolve("found").toString());
      Relation.of(Pipe.of(Item.class).at(path)).filter(test).writes(found);
      assertThat(tap().produces(found).run().counter(Pushdown.FILES_SKIPPED)).isEqualTo(5);
      assertThat(rows(Relation.of(Pipe.of(Item.class).at(folder.resolve("found").toString()))))
          .containsExactlyInAnyOrderElementsOf(items.stream().filter(test::test).toList());
    }
  }
}
