package tap;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tap.type.RecordType;

/** Random records, keys, orders, threads, splits and budgets against plain Java. */
class OneAnswerTest extends PipelineFixture {
  public record Inner(Integer small) {}

  public record Sample(int id, String text, long big, double real, BigDecimal money, Inner inner) {}

  private static final Map<String, Comparator<Sample>> ORDERS =
      new TreeMap<>(
          Map.of(
              "text", by(Sample::text, (a, b) -> Arrays.compare(points(a), points(b))),
              "big", by(Sample::big, Long::compare),
              "real", by(Sample::real, (a, b) -> Double.compare(a + 0.0, b + 0.0)),
              "money", by(Sample::money, BigDecimal::compareTo),
              "inner.small",
                  by(s -> s.inner() == null ? null : s.inner().small(), Integer::compare)));

  private static final Comparator<Sample> ALL_TIE = Comparator.comparingInt(unused -> 0);

  private static <K> Comparator<Sample> by(Function<Sample, K> key, Comparator<K> order) {
    return Comparator.comparing(key, Comparator.nullsFirst(order));
  }

  private static int[] points(String text) {
    return text.codePoints().toArray();
  }

  private record Order(String fields, Comparator<Sample> oracle) {}

  /** One random case. */
  private final class Case {
    final Random random;
    final List<Sample> input = new ArrayList<>();
    final Order group;
    final Order sort;
    final Tap tap;

    Case(int seed) {
      random = new Random(seed * 7919L);
      int variety = pick(2, 10, 5_000);
      for (int id = pick(0, 1, 40, 700, 3_000); id > 0; id--) {
        input.add(sample(id, variety));
      }
      group = order();
      sort = order();
      tap =
          tap()
              .threads(pick(1, 2, 5))
              .memory(pick(1, 20_000, 200_000, 50_000_000))
              .splitSize(pick(3_000, 20_000, 1 << 24));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
      return choices[random.nextInt(choices.length)];
    }

    private Sample sample(int id, int variety) {
      String stem = pick("", "a", "a\0", "\uFFFF", "\uD83D\uDE00", "x".repeat(pick(7, 8, 9, 300)));
      long whole = random.nextInt(variety) - 1L;
      return new Sample(
          id,
          pick(null, stem, stem + whole, stem + whole),
          pick(whole, whole << 40, Long.MIN_VALUE, Long.MAX_VALUE),
          pick(0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, whole / 3.0),
          pick(null, BigDecimal.valueOf(whole), BigDecimal.valueOf(whole * 100, 2)),
          pick(null, new Inner(null), new Inner((int) whole), new Inner((int) -whole)));
    }

    private Order order() {
      List<String> names = new ArrayList<>(ORDERS.keySet());
      Collections.shuffle(names, random);
      List<String> fields = new ArrayList<>();
      Comparator<Sample> oracle = ALL_TIE;
      for (String name : names.subList(0, pick(1, 1, 2, 3))) {
        boolean descending = random.nextInt(3) == 0;
        fields.add(descending ? name + " desc" : name);
        oracle = oracle.thenComparing(descending ? ORDERS.get(name).reversed() : ORDERS.get(name));
      }
      return new Order(String.join(", ", fields), oracle);
    }

    /** Reads the input as two pipes. */
    Phase phase() {
      int cut = random.nextInt(input.size() + 1);
      return new Phase()
          .reads(
              Pipe.from(Sample.class, input.subList(0, cut)),
              Pipe.from(Sample.class, input.subList(cut, input.size())));
    }

    /** Each group in input order, or sorted. */
    List<List<Sample>> groups(boolean sorted) {
      Map<Sample, List<Sample>> groups = new TreeMap<>(group.oracle());
      input.forEach(s -> groups.computeIfAbsent(s, unused -> new ArrayList<>()).add(s));
      groups.values().forEach(members -> members.sort(sorted ? sort.oracle() : ALL_TIE));
      return List.copyOf(groups.values());
    }

    /** The lists that a phase writes, in the order of their keys. */
    List<List<Sample>> lists(Phase phase) {
      Pipe<List<Sample>> output = Pipe.of(RecordType.listOf(RecordType.of(Sample.class)));
      phase.writes(output);
      List<List<Sample>> lists = new ArrayList<>(rows(tap, output));
      lists.sort(Comparator.comparing(list -> list.get(0), group.oracle()));
      return lists;
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("tap.seeds", 25));
  }

  private static List<Sample> first(int limit, Iterable<Sample> group) {
    List<Sample> first = new ArrayList<>();
    for (var samples = group.iterator(); samples.hasNext() && first.size() < limit; ) {
      first.add(samples.next());
    }
    return first;
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void groupsAreSortedStably(int seed) {
    Case test = new Case(seed);
    Phase phase =
        test.phase()
            .groupBy(test.group.fields())
            .sortBy(test.sort.fields())
            .partition(test.pick(Partitioning.values()))
            .reduce(
                (Iterable<Sample> group, TapContext<List<Sample>> out) ->
                    out.write(first(Integer.MAX_VALUE, group)));
    assertThat(test.lists(phase)).isEqualTo(test.groups(true));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aTotalSortRunsAcrossParts(int seed) {
    Case test = new Case(seed + 1_000);
    assertThat(rows(test.tap, output(Sample.class, test.phase().sortBy(test.sort.fields()))))
        .isEqualTo(test.input.stream().sorted(test.sort.oracle()).toList());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void combiningChangesNothing(int seed) {
    Case test = new Case(seed + 2_000);
    int limit = test.pick(1, 3, 100);
    boolean sorted = test.random.nextBoolean();
    Phase phase =
        test.phase()
            .groupBy(test.group.fields())
            .combine(
                (Iterable<Sample> group, TapContext<Sample> out) ->
                    first(limit, group).forEach(out::write))
            .reduce(
                (Iterable<Sample> group, TapContext<List<Sample>> out) ->
                    out.write(first(limit, group)));
    assertThat(test.lists(sorted ? phase.sortBy(test.sort.fields()) : phase))
        .isEqualTo(test.groups(sorted).stream().map(group -> first(limit, group)).toList());
  }

  static class Collect implements Aggregate<Sample, List<Sample>, List<Sample>> {
    @Override
    public List<Sample> create() {
      return new ArrayList<>();
    }

    @Override
    public List<Sample> add(List<Sample> list, Sample sample) {
      list.add(sample);
      return list;
    }

    @Override
    public List<Sample> merge(List<Sample> earlier, List<Sample> later) {
      earlier.addAll(later);
      return earlier;
    }

    @Override
    public List<Sample> finish(List<Sample> list) {
      return list;
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aggregatesSeeEveryRecordInInputOrder(int seed) {
    Case test = new Case(seed + 3_000);
    assertThat(test.lists(test.phase().groupBy(test.group.fields()).aggregate(new Collect())))
        .isEqualTo(test.groups(false));
  }
}
