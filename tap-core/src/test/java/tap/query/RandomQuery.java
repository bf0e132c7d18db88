package tap.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import tap.query.NestedLoops.Aggregation;
import tap.query.op.Count;
import tap.query.op.DistinctCount;
import tap.query.op.Equals;
import tap.query.op.LTE;
import tap.query.op.Limit;
import tap.query.op.Max;
import tap.query.op.Plus;
import tap.query.op.Sum;

/**
 * A random query with the rows that it must give. Each predicate is evaluated by {@link
 * NestedLoops} as it is made; the query gets them shuffled.
 */
final class RandomQuery {
  private static final List<Object> VALUES = Arrays.asList(0, 1, 2, 0L, 1L, 2L, 3L, null);

  final Subquery query;
  final List<List<Object>> expected;
  final List<String> description = new ArrayList<>();

  private final Random random;
  private final int depth;
  private final NestedLoops oracle = new NestedLoops();
  private final List<Predicate> predicates = new ArrayList<>();
  private final List<String> bound = new ArrayList<>();
  private int names;

  RandomQuery(Random random, int depth) {
    this.random = random;
    this.depth = depth;
    boolean full = random.nextInt(6) == 0;
    if (full) {
      addFullJoin();
    } else {
      addGenerator();
    }
    for (int steps = random.nextInt(5); steps > 0 && oracle.size() < 500; steps--) {
      switch (random.nextInt(full ? 3 : 6)) {
        case 0, 1 -> addCall(pick(bound));
        case 2 -> addSet();
        case 3 -> addOptionalGenerator();
        default -> addGenerator();
      }
    }
    List<String> outputs = some(bound);
    boolean distinct = random.nextBoolean();
    add(Option.DISTINCT, List.of(distinct), null);
    if (random.nextInt(3) == 0) {
      outputs = aggregate(random.nextInt(4) == 0 ? new ArrayList<>() : outputs);
      distinct = false;
    }
    Collections.shuffle(predicates, random);
    description.add("outputs " + outputs);
    query = new Subquery(new Fields(outputs), predicates);
    expected = oracle.result(outputs, distinct);
  }

  private record Source(Object generator, List<List<Object>> rows, int width) {}

  private Source source(int leastWidth) {
    if (depth > 0 && random.nextInt(4) == 0) {
      RandomQuery inner = new RandomQuery(random, depth - 1);
      int width = Api.numOutFields(inner.query);
      boolean numeric =
          inner.expected.stream().flatMap(List::stream).noneMatch(Boolean.class::isInstance);
      if (width >= leastWidth && numeric && inner.expected.size() < 20) {
        description.add("subquery " + inner.description);
        return new Source(inner.query, inner.expected, width);
      }
    }
    int width = leastWidth + random.nextInt(2);
    List<List<Object>> rows = new ArrayList<>();
    for (int size = random.nextInt(12) == 0 ? 0 : 3 + random.nextInt(6); size > 0; size--) {
      rows.add(Stream.generate(() -> pick(VALUES)).limit(width).toList());
    }
    return new Source(rows, rows, width);
  }

  private void addGenerator() {
    Source source = source(2);
    List<String> joinable = joinable();
    List<Object> fields = new ArrayList<>();
    if (!joinable.isEmpty() && random.nextInt(10) > 0) {
      fields.add(pick(joinable));
    } else {
      if (!bound.isEmpty()) {
        predicates.add(Api.crossJoin());
      }
      fields.add(bind(random.nextBoolean() ? "?" : "!"));
    }
    while (fields.size() < source.width()) {
      fields.add(output());
    }
    Collections.shuffle(fields, random);
    add(source.generator(), fields, null);
    oracle.join(source.rows(), fields);
  }

  private void addOptionalGenerator() {
    Source source = source(2);
    List<Object> fields = new ArrayList<>(List.of(pick(joinable()), bind("!!")));
    while (fields.size() < source.width()) {
      fields.add(pick(List.of("_", pick(joinable()))));
    }
    add(source.generator(), fields, null);
    oracle.leftJoin(source.rows(), fields);
  }

  private void addFullJoin() {
    String key = bind(random.nextBoolean() ? "?" : "!");
    for (int side = 0, sides = 2 + random.nextInt(2); side < sides; side++) {
      Source source = source(2);
      List<Object> fields = new ArrayList<>(List.of(key, bind("!!")));
      fields.addAll(Collections.nCopies(source.width() - 2, "_"));
      add(source.generator(), fields, null);
      if (side == 0) {
        oracle.join(source.rows(), fields);
      } else {
        oracle.fullJoin(source.rows(), fields);
      }
    }
  }

  private void addSet() {
    Source source = source(1);
    List<Object> fields = new ArrayList<>(List.of(pick(joinable())));
    while (fields.size() < source.width()) {
      fields.add(pick(List.of("_", 1, "?own" + names++, pick(joinable()))));
    }
    Object found = random.nextInt(3) == 0 ? bind("?flag") : (Object) random.nextBoolean();
    add(source.generator(), fields, List.of(found));
    oracle.set(source.rows(), fields, found);
  }

  private void addCall(String input) {
    List<Object> in = Arrays.asList(input, random.nextBoolean() ? pick(bound) : pick(VALUES));
    boolean numbers = in.stream().allMatch(field -> field instanceof Number || isNumber(field));
    switch (random.nextInt(numbers ? 5 : 3)) {
      case 0 -> {
        List<Object> out = List.of(random.nextBoolean() ? bind("?flag") : false);
        add(new Equals(), in, out);
        oracle.call(v -> one(Objects.equals(v.get(0), v.get(1))), in, out);
      }
      case 1 -> {
        List<Object> out = Collections.singletonList(output());
        add(Api.fn((Object a) -> below(a).stream()), List.of(input), out);
        oracle.call(v -> below(v.get(0)).stream().map(n -> one(n).get(0)).toList(), in, out);
      }
      case 2 -> {
        add(Api.fn((Object a) -> !Objects.equals(NestedLoops.plain(a), 1L)), List.of(input), null);
        oracle.call(v -> one(Objects.equals(v.get(0), 1L)), in, List.of(false));
      }
      case 3 -> {
        add(new LTE(), in, null);
        oracle.call(v -> one((Long) v.get(0) <= (Long) v.get(1)), in, List.of(true));
      }
      default -> {
        List<Object> out = Collections.singletonList(output());
        add(new Plus(), in, out);
        oracle.call(v -> one((Long) v.get(0) + (Long) v.get(1)), in, out);
      }
    }
  }

  /** Several values, with a duplicate, for a number; a null for anything else. */
  private static List<Object> below(Object value) {
    return value instanceof Number n
        ? LongStream.range(0, Math.min(3, n.longValue() + 1)).<Object>mapToObj(i -> i / 2).toList()
        : Collections.singletonList(null);
  }

  private List<String> aggregate(List<String> keys) {
    List<String> numbers = bound.stream().filter(RandomQuery::isNumber).toList();
    List<Aggregation> aggregations = new ArrayList<>();
    List<String> results = new ArrayList<>();
    boolean buffer = !numbers.isEmpty() && random.nextInt(4) == 0;
    for (int count = buffer ? 1 : 1 + random.nextInt(3); count > 0; count--) {
      results.add("?v" + names++);
      List<String> out = List.of(results.get(results.size() - 1));
      aggregations.add(buffer ? addLimit(pick(numbers), out) : addAggregator(numbers, out));
    }
    oracle.group(keys, aggregations);
    bound.retainAll(keys);
    bound.addAll(results);
    if (random.nextBoolean()) {
      addCall(pick(results));
    }
    return new ArrayList<>(bound);
  }

  private Aggregation addLimit(String number, List<String> out) {
    boolean reverse = random.nextBoolean();
    add(new Limit(2), List.of(number), out);
    add(Option.SORT, List.of(number), null);
    add(Option.REVERSE, List.of(reverse), null);
    Comparator<List<Object>> order =
        Comparator.comparing(row -> (Long) row.get(0) * (reverse ? -1 : 1));
    return new Aggregation(
        rows -> rows.stream().sorted(order).limit(2).toList(), List.of(number), out);
  }

  private Aggregation addAggregator(List<String> numbers, List<String> out) {
    int kind = random.nextInt(numbers.isEmpty() ? 2 : 4);
    List<String> in = kind == 0 ? List.of() : kind == 1 ? some(bound) : List.of(pick(numbers));
    add(List.of(new Count(), new DistinctCount(), new Sum(), new Max()).get(kind), in, out);
    return new Aggregation(
        rows ->
            one(
                switch (kind) {
                  case 0 -> (long) rows.size();
                  case 1 -> rows.stream().distinct().count();
                  case 2 -> rows.stream().mapToLong(row -> (Long) row.get(0)).sum();
                  default -> rows.stream().mapToLong(row -> (Long) row.get(0)).max().orElseThrow();
                }),
        in,
        out);
  }

  private static boolean isNumber(Object field) {
    return field instanceof String name && name.startsWith("?v");
  }

  private List<String> joinable() {
    return bound.stream()
        .filter(name -> !name.startsWith("!!") && !name.startsWith("?flag"))
        .toList();
  }

  private Object output() {
    return switch (random.nextInt(10)) {
      case 0 -> pick(VALUES);
      case 1 -> "_";
      case 2 -> joinable().isEmpty() ? "_" : pick(joinable());
      case 3, 4, 5 -> bind("!");
      default -> bind("?");
    };
  }

  private String bind(String prefix) {
    bound.add(prefix + "v" + names++);
    return bound.get(bound.size() - 1);
  }

  private void add(Object subject, List<?> first, List<?> second) {
    predicates.add(
        second == null ? new Predicate(subject, first) : new Predicate(subject, first, second));
    Object name = subject instanceof Operation operation ? operation.label() : subject;
    description.add(name + " " + first + (second == null ? "" : " -> " + second));
  }

  private static List<List<Object>> one(Object value) {
    return List.of(Collections.singletonList(value));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private List<String> some(List<String> variables) {
    List<String> shuffled = new ArrayList<>(variables);
    Collections.shuffle(shuffled, random);
    return new ArrayList<>(shuffled.subList(0, 1 + random.nextInt(Math.min(3, shuffled.size()))));
  }
}
