package tap.internal.fields;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tap.BaseMapper;
import tap.BaseReducer;
import tap.MapFunction;
import tap.TapContext;
import tap.format.Constraint;
import tap.relational.Condition;
import tap.relational.PairFunction;
import tap.spi.FieldUse;
import tap.type.Field;
import tap.type.KeyFunction;
import tap.type.RecordType;

class FieldAnalysisTest {
  interface Priced {
    BigDecimal price();

    default boolean isFree() {
      return price().signum() == 0;
    }
  }

  record Shop(String city, int floor) {}

  record Sale(
      long id, Integer size, String name, double weight, BigDecimal price, LocalDate day, Shop shop)
      implements Priced {}

  record Checked(long id, String name) {
    Checked {
      requireNonNull(name);
    }
  }

  record Both(Sale sale, Shop shop) {}

  static final class Visit {
    String page;
    long seconds;
    String agent;
  }

  private static final RecordType<Sale> SALE = RecordType.of(Sale.class);
  private static final LocalDate NEW_YEAR = LocalDate.of(2026, 1, 1);
  private static final String ALL = "all fields";
  private static final List<Object> KEPT = new ArrayList<>();
  private static int calls;

  private static String use(KeyFunction<Sale, ?> function) {
    return FieldAnalysis.INSTANCE
        .of(KeyFunction.class, function, List.of(SALE), FieldUse.ALL)
        .get(0)
        .toString();
  }

  private static long depth(Sale sale, int left) {
    return left == 0 ? sale.id() : depth(sale, left - 1);
  }

  private static Sale either(Sale first, Sale second) {
    return first == null ? second : first;
  }

  @Test
  void fieldsAreFollowedThroughHelpersLambdasAndNestedRecords() {
    KeyFunction<Sale, Object> captured = Sale::day;
    assertThat(use(Sale::name)).isEqualTo("name");
    assertThat(use(s -> 1)).isEqualTo("no field");
    assertThat(use(s -> s.isFree() ? s.name() + s.weight() : "")).isEqualTo("name, price, weight");
    assertThat(use(s -> either(null, requireNonNull(s)).shop().city())).isEqualTo("shop(city)");
    assertThat(use(s -> s.shop() == null)).isEqualTo("shop(no field)");
    assertThat(use(Sale::shop)).isEqualTo("shop");
    assertThat(use(s -> captured.apply(s))).isEqualTo("day");
    assertThat(use(s -> new Both(s, null).sale().id())).isEqualTo("id");
    assertThat(
            use(
                s -> {
                  Supplier<Integer> later = () -> s.size();
                  try {
                    return later.get();
                  } catch (RuntimeException e) {
                    return s.name();
                  }
                }))
        .isEqualTo("name, size");
  }

  @Test
  void aRecordThatEscapesIsNeededWhole() {
    List<KeyFunction<Sale, ?>> escapes =
        List.of(
            s -> s,
            Sale::toString,
            Sale::hashCode,
            s -> "sale " + s,
            s -> KEPT.add(s),
            s -> new Object[] {s}.length,
            s -> List.of(s).get(0).id(),
            s -> Stream.of(1).map(n -> s.id()).count(),
            s -> new Both(s, null).toString(),
            s -> s.equals(KEPT.get(0)),
            s -> depth(s, 3),
            s ->
                new Object() {
                  long id() {
                    return s.id();
                  }
                }.id());
    assertThat(escapes).map(FieldAnalysisTest::use).containsOnly(ALL);
  }

  @Test
  void aRecordWhoseConstructorChecksItsValuesIsNeededWhole() {
    KeyFunction<Checked, Long> id = Checked::id;
    assertThat(
            FieldAnalysis.INSTANCE.of(
                KeyFunction.class, id, List.of(RecordType.of(Checked.class)), FieldUse.ALL))
        .containsExactly(FieldUse.ALL);
  }

  @Test
  void whatIsReadOfAResultIsReadOfTheArgumentsInIt() {
    PairFunction<Sale, Shop, Both> join = Both::new;
    FieldUse result = FieldUse.ALL.inField("day").inField("sale");
    assertThat(
            FieldAnalysis.INSTANCE.of(
                PairFunction.class, join, List.of(SALE, RecordType.of(Shop.class)), result))
        .map(FieldUse::toString)
        .containsExactly("day", "no field");
  }

  static final class LongVisits extends BaseMapper<Visit, Visit> {
    @Override
    public void map(Visit in, Visit out, TapContext<Visit> context) {
      if (in.seconds <= 60) {
        return;
      }
      out.page = in.page;
      context.write(out);
    }
  }

  static final class Longest extends BaseReducer<Sale, Sale> {
    @Override
    public void reduce(Iterable<Sale> group, TapContext<Sale> context) {
      Sale best = null;
      for (Sale sale : group) {
        best = best == null || sale.weight() > best.weight() ? sale : best;
      }
      context.write(best);
    }
  }

  @Test
  void mapperAndReducerClassesAreFollowed() throws NoSuchMethodException {
    Method map = BaseMapper.class.getMethod("map", Object.class, Object.class, TapContext.class);
    Method reduce = BaseReducer.class.getMethod("reduce", Iterable.class, TapContext.class);
    RecordType<Visit> visit = RecordType.of(Visit.class);
    assertThat(FieldAnalysis.INSTANCE.of(map, LongVisits.class, List.of(visit), FieldUse.ALL))
        .hasToString("[page, seconds]");
    assertThat(ConstraintFinder.of(map, LongVisits.class, visit)).hasToString("[seconds > 60]");
    assertThat(
            FieldAnalysis.INSTANCE.of(
                reduce, new Longest(), List.of(SALE), FieldUse.ALL.inField("id")))
        .hasToString("[id, weight]");
  }

  private static MapFunction<Sale, Sale> filter(Condition<Sale> condition) {
    return (sale, out) -> {
      if (condition.test(sale)) {
        out.write(sale);
      }
    };
  }

  @Test
  void onlyCodeWithoutEffectsIsAFilter() {
    Set<String> names = new HashSet<>(List.of("a"));
    assertThat(
            FieldAnalysis.INSTANCE.ofFilter(
                filter(s -> names.contains(s.name().strip()) && !s.isFree()), SALE))
        .hasToString("name, price");
    List<MapFunction<Sale, Sale>> others =
        List.of(
            filter(s -> names.add(s.name())),
            filter(s -> ++calls > 3),
            filter(s -> s.id() > calls),
            filter(s -> Math.random() < s.weight()),
            filter(s -> s.day().isBefore(LocalDate.now(ZoneOffset.UTC))),
            (s, out) -> out.write(s.id() > 0 ? s : new Sale(0, 0, "", 0, null, null, null)),
            (s, out) -> {
              out.count("seen", 1);
              out.write(s);
            });
    assertThat(others)
        .map(mapper -> FieldAnalysis.INSTANCE.ofFilter(mapper, SALE))
        .containsOnlyNulls();
  }

  private static List<Constraint> constraints(Condition<Sale> condition) {
    return ConstraintFinder.of(
        CallTarget.abstractMethod(MapFunction.class), filter(condition), SALE);
  }

  private static boolean within(LocalDate day, LocalDate first, int months) {
    return !day.isBefore(first) && first.plusMonths(months).isAfter(day);
  }

  @Test
  void comparisonsWithConstantsBecomeConstraintsThatNoPassingRecordFails() {
    long limit = Long.parseLong("5");
    long huge = limit << 40;
    Set<Integer> sizes = Set.of(2, 4);
    Map<Condition<Sale>, String> cases = new LinkedHashMap<>();
    cases.put(s -> s.id() >= limit && 7 > s.id(), "id >= 5, id < 7");
    cases.put(s -> s.id() == 1 || (s.id() > 3 && s.id() <= 6), "id >= 1, id <= 6");
    cases.put(s -> s.id() != 3, "");
    cases.put(s -> s.id() > 3 || s.isFree(), "");
    cases.put(s -> s.id() + 1 > 3, "");
    cases.put(s -> (int) s.id() > 3, "");
    cases.put(s -> s.size() == null || s.size() < 3, "");
    cases.put(s -> s.size() != null && s.size() > 0, "size > 0");
    cases.put(s -> s.size() != null && s.size() < huge, "");
    cases.put(s -> s.size() != null && sizes.contains(s.size()), "size in [2, 4]");
    cases.put(s -> "a".equals(s.name()) || Objects.equals(s.name(), "c"), "name in [a, c]");
    cases.put(s -> !s.name().equals("a"), "");
    cases.put(s -> s.name().compareTo("b") <= 0, "name <= b");
    cases.put(s -> s.name().compareTo("\uFFFD") < 0, "");
    cases.put(
        s ->
            switch (s.name()) {
              case "a", "b" -> true;
              default -> false;
            },
        "name in [a, b]");
    cases.put(s -> s.weight() > 0.5, "weight > 0.5");
    cases.put(s -> !(s.weight() <= 0.5), "");
    cases.put(s -> Double.compare(s.weight(), 0.5) > 0, "");
    cases.put(s -> new BigDecimal("2.50").compareTo(s.price()) < 0, "price > 2.50");
    cases.put(Sale::isFree, "price = 0");
    cases.put(s -> within(s.day(), NEW_YEAR, 1), "day >= 2026-01-01, day < 2026-02-01");
    cases.put(s -> !within(s.day(), NEW_YEAR, 1), "");
    cases.put(s -> ++calls > 0 && s.id() > 3, "");
    Random random = new Random(1);
    cases.forEach(
        (condition, expected) -> {
          List<Constraint> found = constraints(condition);
          assertThat(found).hasToString("[" + expected + "]");
          for (int i = 0; i < 300; i++) {
            Sale sale =
                new Sale(
                    random.nextInt(9),
                    random.nextInt(4) == 0 ? null : random.nextInt(6) - 1,
                    List.of("a", "b", "c", "😀").get(random.nextInt(4)),
                    List.of(0.0, 0.5, 1.0, Double.NaN).get(random.nextInt(4)),
                    BigDecimal.valueOf(random.nextInt(3) * 25L, 1),
                    NEW_YEAR.plusDays(random.nextInt(35) - 2),
                    null);
            for (Constraint constraint : condition.test(sale) ? found : List.<Constraint>of()) {
              Field field = SALE.field(constraint.field()).orElseThrow();
              assertThat(constraint.allows(field.type(), field.get(sale))).as("%s", sale).isTrue();
              assertThat(field.get(sale)).isNotEqualTo(Double.NaN);
            }
          }
        });
  }
}
