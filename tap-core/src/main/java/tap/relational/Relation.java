package tap.relational;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.BaseMapper;
import tap.MapFunction;
import tap.Phase;
import tap.Pipe;
import tap.TapException;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.Row;

/**
 * Records of one type, and the steps that can follow them. A step reads no data: it adds a node to
 * a graph, which is optimized and turned into {@link Phase}s when a run starts. Neighbouring steps
 * are fused, and a relation that is used twice is computed once.
 *
 * <p>Records and keys are compared by value, never with {@code equals}. Functions must be
 * serializable. A mistake, such as an unknown field, is a {@link TapException} with its line.
 *
 * <p>In a join an int key equals a long, and a null key matches nothing unless {@link
 * On#matchingNulls} is used. Any key may have more records than memory. The order of a join's
 * result is unspecified.
 */
public final class Relation<T> {
  /** A setting for tests: if it is {@code true}, every {@link #sample} keeps all records. */
  public static final String SAMPLE_ALL = "tap.sample.all";

  private final RelNode node;
  private final RecordType<T> type;
  private final Rewrites rewrites;

  /** The step that {@link #named} and {@link #with} set up; null if there is none yet. */
  private final @Nullable StepOrigin last;

  private Relation(RelNode node, RecordType<T> type, Rewrites rewrites, @Nullable StepOrigin last) {
    this.node = node;
    this.type = type;
    this.rewrites = rewrites;
    this.last = last;
  }

  /** The records of a pipe, whose type must be known by now. */
  public static <T> Relation<T> of(Pipe<T> pipe) {
    return of(pipe, Rewrites.ALL);
  }

  static <T> Relation<T> of(Pipe<T> pipe, Rewrites rewrites) {
    RecordType<T> type = pipe.type();
    return new Relation<>(new RelNode.Scan(pipe, type), type, rewrites, null);
  }

  /** The type of the records. */
  public RecordType<T> type() {
    return type;
  }

  /** The pipe that holds the records, for a hand-written phase or {@code tap.read}. */
  public Pipe<T> pipe() {
    return Erased.cast(
        node instanceof RelNode.Computed step ? step.origin().expose() : pipeOf(node));
  }

  /** Makes this relation the producer of a pipe of its type, for {@code tap.produces} to name. */
  public void writes(Pipe<T> output) {
    new Phase()
        .named("write " + Declared.label(output, type))
        .fusable()
        .reads(pipe())
        .writes(output);
  }

  /** Names the last step in plans and reports. */
  public Relation<T> named(String name) {
    last().outline().named(name);
    return this;
  }

  /** For a library that builds relations late: the user's line to show for the last step. */
  public Relation<T> declaredAt(String file, int line) {
    last().outline().declaredAt(file, line);
    return this;
  }

  /** Sets up the last step's phase: parameters, side inputs, further outputs or a version. */
  public Relation<T> with(Consumer<Phase> settings) {
    last().setUp(settings);
    return this;
  }

  private StepOrigin last() {
    if (last == null) {
      throw TapException.declaration(
          "Relation.of(pipe) has no phase to name or set up. Add a step first");
    }
    return last;
  }

  /** The records that pass a test. */
  public Relation<T> filter(Condition<? super T> condition) {
    Declared.takes("filter", condition, 0, type);
    return then(
        "filter " + Declared.label(type),
        type,
        (origin, input) -> new RelNode.Filter(origin, input, type, condition));
  }

  /** One result for each record. */
  public <O> Relation<O> map(Class<O> result, KeyFunction<? super T, ? extends O> function) {
    return map(Declared.type(result), function);
  }

  /** One result for each record. It may be null if its type is nullable. */
  public <O> Relation<O> map(RecordType<O> result, KeyFunction<? super T, ? extends O> function) {
    Declared.takes("map", function, 0, type);
    return then(
        "map to " + Declared.label(result),
        result,
        (origin, input) -> new RelNode.Map(origin, input, result, function));
  }

  /** Any number of results for each record. Null stands for none. */
  public <O> Relation<O> flatMap(
      Class<O> result, KeyFunction<? super T, ? extends Iterable<? extends O>> function) {
    return flatMap(Declared.type(result), function);
  }

  /** Any number of results for each record. Null stands for none. */
  public <O> Relation<O> flatMap(
      RecordType<O> result, KeyFunction<? super T, ? extends Iterable<? extends O>> function) {
    Declared.takes("flatMap", function, 0, type);
    return then(
        "flatMap to " + Declared.label(result),
        result,
        (origin, input) -> new RelNode.FlatMap(origin, input, result, function));
  }

  /** What a lambda writes to its context, which also has counters, parameters and side inputs. */
  public <O> Relation<O> process(Class<O> result, MapFunction<T, O> mapper) {
    return process(Declared.type(result), mapper);
  }

  /** What a lambda writes to its context. */
  public <O> Relation<O> process(RecordType<O> result, MapFunction<T, O> mapper) {
    return then(
        "process to " + Declared.label(result),
        result,
        (origin, input) -> new RelNode.Emit(origin, input, result, mapper));
  }

  /** What a mapper writes, with its {@code setup} and {@code cleanup}. */
  public <O> Relation<O> process(Class<O> result, BaseMapper<T, O> mapper) {
    return process(Declared.type(result), mapper);
  }

  /** What a mapper writes, with its {@code setup} and {@code cleanup}. */
  public <O> Relation<O> process(RecordType<O> result, BaseMapper<T, O> mapper) {
    return then(
        "process to " + Declared.label(result),
        result,
        (origin, input) -> new RelNode.Mapper(origin, input, result, mapper));
  }

  /**
   * Rows of some fields, as in {@code "user, address.city"}, named by their last part. Where two
   * share that, they get their whole names, as in {@code address_city}.
   */
  public Relation<Row> project(String fields) {
    return Projections.toRows(this, fields);
  }

  /** Records of another class, each field taken from the field of the same name. */
  public <O> Relation<O> project(Class<O> result) {
    return project(Declared.type(result));
  }

  /** Records of another type, each field taken from the field of the same name. */
  public <O> Relation<O> project(RecordType<O> result) {
    return Projections.byName(this, result);
  }

  /**
   * Keeps each record with a probability. The same input and seed give the same records. With the
   * setting {@link #SAMPLE_ALL} it keeps them all.
   */
  public Relation<T> sample(double probability, long seed) {
    return process(type, new RandomSample<T>(probability, seed))
        .named("sample " + Declared.label(type));
  }

  /** The first {@code n} records, in their present order. */
  public Relation<T> take(long n) {
    Declared.notNegative("take", n);
    return then("take " + n, type, (origin, input) -> new RelNode.Limit(origin, input, type, n));
  }

  /** Each record after its position in the present order, counted from 0. */
  public Relation<Pair<Long, T>> numbered() {
    return numbered(RecordType.pair(RecordType.of(Long.class), type()), Relation.pairing());
  }

  /** One result for each position, counted from 0, and the record there. */
  public <O> Relation<O> numbered(Class<O> result, PairFunction<Long, T, O> function) {
    return numbered(Declared.type(result), function);
  }

  /** One result for each position, counted from 0, and the record there. */
  public <O> Relation<O> numbered(RecordType<O> result, PairFunction<Long, T, O> function) {
    return then(
        "number " + Declared.label(type),
        result,
        (origin, input) -> new RelNode.Numbered(origin, input, result, function));
  }

  /** All records in order, across part files. Ties keep their present order. */
  public Relation<T> sortBy(Key<T, ?> order) {
    Declared.key("sortBy", order, type);
    return then(
        "sort " + Declared.label(type),
        type,
        (origin, input) -> new RelNode.Sort(origin, input, type, order));
  }

  /** All records in the order of a function's values. */
  public <K> Relation<T> sortBy(KeyFunction<T, K> order) {
    return sortBy(Key.of(order));
  }

  /** All records in the order of fields, as in {@code "count desc, word"}. */
  public Relation<T> sortBy(String fields) {
    return sortBy(Key.fields(fields));
  }

  /** The first {@code n} records of an order, sorted, in memory proportional to {@code n}. */
  public Relation<T> firstN(int n, Key<T, ?> order) {
    return whole().firstN(n, order);
  }

  /** The {@code n} records with the least values of a function. */
  public <K> Relation<T> firstN(int n, KeyFunction<T, K> order) {
    return firstN(n, Key.of(order));
  }

  /** The first {@code n} records in the order of fields, as in {@code "count desc, word"}. */
  public Relation<T> firstN(int n, String fields) {
    return firstN(n, Key.fields(fields));
  }

  /** Groups by a key. Records with a null key form a group like any other. */
  public <K> Grouped<K, T> groupBy(Key<T, K> key) {
    return new Grouped<>(this, GroupKey.of(key, type));
  }

  /** Groups by the value of a function. */
  public <K> Grouped<K, T> groupBy(KeyFunction<T, K> key) {
    return groupBy(Key.of(key));
  }

  /** Groups by the values of two functions. */
  public <A, B> Grouped<Pair<A, B>, T> groupBy(KeyFunction<T, A> first, KeyFunction<T, B> second) {
    return new Grouped<>(this, GroupKey.pairs(Key.of(first).then(Key.of(second)), type));
  }

  /** Groups by the values of three functions. */
  public <A, B, C> Grouped<Pair<Pair<A, B>, C>, T> groupBy(
      KeyFunction<T, A> first, KeyFunction<T, B> second, KeyFunction<T, C> third) {
    return new Grouped<>(
        this, GroupKey.pairs(Key.of(first).then(Key.of(second)).then(Key.of(third)), type));
  }

  /** Groups by the values of four or more functions, for an aggregate that fills a record. */
  @SafeVarargs
  public final <A, B, C, D> Grouped<Row, T> groupBy(
      KeyFunction<T, A> first,
      KeyFunction<T, B> second,
      KeyFunction<T, C> third,
      KeyFunction<T, D> fourth,
      KeyFunction<T, ?>... more) {
    Key<T, ?> key = Key.of(first).then(Key.of(second)).then(Key.of(third)).then(Key.of(fourth));
    for (KeyFunction<T, ?> function : more) {
      key = key.then(Declared.typed(function, type));
    }
    return groupBy(Erased.<Key<T, Row>>cast(key));
  }

  /** Groups by the fields that a key class has, and gives each key as a record of that class. */
  public <K> Grouped<K, T> groupBy(Class<K> key) {
    return new Grouped<>(this, GroupKey.record(Declared.type(key), type));
  }

  /** Groups by fields. The key is one field's value, or a {@link Row} of several. */
  public Grouped<Object, T> groupBy(String fields) {
    return groupBy(Key.fields(fields));
  }

  /** Groups by the windows that hold each record's time. */
  public Aggregable<Window, T> groupBy(Windows<T> windows) {
    return windows.divide(
        this, GroupKey.of(Key.none(), type), RecordType.of(Window.class), (none, window) -> window);
  }

  /** Each record once. Of equal records (1.0 and 1.00), the first is kept. */
  public Relation<T> distinct() {
    return groupBy(Key.whole()).keys(type).named("distinct " + Declared.label(type));
  }

  /** The records of any of the relations, each once. */
  @SafeVarargs
  public final Relation<T> union(Relation<T>... others) {
    return unionAll(others).distinct();
  }

  /** The records of all the relations, one relation after another. */
  @SafeVarargs
  public final Relation<T> unionAll(Relation<T>... others) {
    List<Relation<T>> all = new ArrayList<>(List.of(this));
    for (Relation<T> other : others) {
      all.add(other);
    }
    return unionAll(all);
  }

  /** The records of one or more relations, one relation after another. */
  public static <T> Relation<T> unionAll(List<Relation<T>> relations) {
    return Multisets.concatenate(relations);
  }

  /** The records that are in both relations, each once. */
  public Relation<T> intersection(Relation<T> other) {
    return Multisets.INTERSECTION.of(this, other);
  }

  /** Each record as often as in the relation that has fewer of it. */
  public Relation<T> intersectionAll(Relation<T> other) {
    return Multisets.INTERSECTION_ALL.of(this, other);
  }

  /** The records that are not in the other relation, each once. */
  public Relation<T> difference(Relation<T> other) {
    return Multisets.DIFFERENCE.of(this, other);
  }

  /** Each record as often as this relation has more of it than the other. */
  public Relation<T> differenceAll(Relation<T> other) {
    return Multisets.DIFFERENCE_ALL.of(this, other);
  }

  /** One record: the aggregate of all records, even if there are none. */
  public <R> Relation<R> aggregate(Aggregate<? super T, ?, R> aggregate) {
    return whole().results(aggregate);
  }

  /** One record, even if there is no input, whose fields the aggregates fill in order. */
  @SafeVarargs
  @SuppressWarnings("varargs")
  public final <O> Relation<O> aggregate(
      Class<O> result, Aggregate<? super T, ?, ?>... aggregates) {
    return whole().filling(Declared.type(result), List.of(aggregates));
  }

  /** One record: the number of records. */
  public Relation<Long> count() {
    return aggregate(Aggregates.count());
  }

  /** The records merged, in parallel, by an associative function; no record if there are none. */
  public Relation<T> reduce(PairFunction<T, T, T> merge) {
    return groupBy(Key.none()).reduce(merge);
  }

  /** One record: a seed to which one task applies each record in order. */
  public <A> Relation<A> reduce(Class<A> result, A seed, PairFunction<A, T, A> function) {
    return reduce(Declared.type(result), seed, function);
  }

  /** One record: a seed to which one task applies each record in order. */
  public <A> Relation<A> reduce(RecordType<A> result, A seed, PairFunction<A, T, A> function) {
    // In a pipe, the seed need not be serializable, and is used as a copy.
    Pipe<A> start = Pipe.from(result.nullable(), Collections.singletonList(seed));
    return then(
        "reduce " + Declared.label(type),
        result,
        (origin, input) -> new RelNode.FoldLeft(origin, input, result, start, function));
  }

  /** One record: a list of all records, in order. It must fit in memory. */
  public Relation<List<T>> intoList() {
    return aggregate(Aggregates.<T>collect());
  }

  /** One record: the set of all records. It must fit in memory. */
  public Relation<Set<T>> intoSet() {
    return aggregate(Aggregates.collectSet(Key.<T>whole()));
  }

  /** Each pair of records with equal keys. */
  public <R> Relation<Pair<T, R>> join(Relation<R> right, On<? super T, ? super R> on) {
    return Joins.toPairs(JoinKind.INNER, this, right, on);
  }

  /** Each pair of records with equal keys. */
  public <R, K, L> Relation<Pair<T, R>> join(
      Relation<R> right, KeyFunction<T, K> leftKey, KeyFunction<R, L> rightKey) {
    return join(right, On.keys(leftKey, rightKey));
  }

  /** A join whose result takes each field from the side that has one of its name. */
  public <R, O> Relation<O> join(Relation<R> right, On<? super T, ? super R> on, Class<O> result) {
    return Joins.byName(JoinKind.INNER, this, right, on, Declared.type(result));
  }

  /** A join whose result takes each field from the side that has one of its name. */
  public <R, K, L, O> Relation<O> join(
      Relation<R> right, KeyFunction<T, K> leftKey, KeyFunction<R, L> rightKey, Class<O> result) {
    return join(right, On.keys(leftKey, rightKey), result);
  }

  /** A result for each pair of records with equal keys. */
  public <R, K, L, O> Relation<O> join(
      Relation<R> right,
      KeyFunction<T, K> leftKey,
      KeyFunction<R, L> rightKey,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return join(right, On.keys(leftKey, rightKey), result, function);
  }

  /** A result for each pair of records with equal keys. */
  public <R, O> Relation<O> join(
      Relation<R> right,
      On<? super T, ? super R> on,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return join(right, on, Declared.type(result), function);
  }

  /** A result for each pair of records with equal keys. */
  public <R, O> Relation<O> join(
      Relation<R> right,
      On<? super T, ? super R> on,
      RecordType<O> result,
      PairFunction<T, R, O> function) {
    return Joins.of(JoinKind.INNER, this, right, on, result, function);
  }

  /** The pairs of a left join. An unmatched record has null as its second half. */
  public <R> Relation<Pair<T, R>> leftJoin(Relation<R> right, On<? super T, ? super R> on) {
    return Joins.toPairs(JoinKind.LEFT, this, right, on);
  }

  /** The pairs of a left join. An unmatched record has null as its second half. */
  public <R, K, L> Relation<Pair<T, R>> leftJoin(
      Relation<R> right, KeyFunction<T, K> leftKey, KeyFunction<R, L> rightKey) {
    return leftJoin(right, On.keys(leftKey, rightKey));
  }

  /** A left join whose result takes each field from the side that has one of its name. */
  public <R, O> Relation<O> leftJoin(
      Relation<R> right, On<? super T, ? super R> on, Class<O> result) {
    return Joins.byName(JoinKind.LEFT, this, right, on, Declared.type(result));
  }

  /** A left join whose result takes each field from the side that has one of its name. */
  public <R, K, L, O> Relation<O> leftJoin(
      Relation<R> right, KeyFunction<T, K> leftKey, KeyFunction<R, L> rightKey, Class<O> result) {
    return leftJoin(right, On.keys(leftKey, rightKey), result);
  }

  /** A join that also passes each unmatched record of this relation, with null as its partner. */
  public <R, K, L, O> Relation<O> leftJoin(
      Relation<R> right,
      KeyFunction<T, K> leftKey,
      KeyFunction<R, L> rightKey,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return leftJoin(right, On.keys(leftKey, rightKey), result, function);
  }

  /** A join that also passes each unmatched record of this relation, with null as its partner. */
  public <R, O> Relation<O> leftJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return leftJoin(right, on, Declared.type(result), function);
  }

  /** A join that also passes each unmatched record of this relation, with null as its partner. */
  public <R, O> Relation<O> leftJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      RecordType<O> result,
      PairFunction<T, R, O> function) {
    return Joins.of(JoinKind.LEFT, this, right, on, result, function);
  }

  /** The pairs of a right join. An unmatched record has null as its first half. */
  public <R> Relation<Pair<T, R>> rightJoin(Relation<R> right, On<? super T, ? super R> on) {
    return Joins.toPairs(JoinKind.RIGHT, this, right, on);
  }

  /** The pairs of a right join. An unmatched record has null as its first half. */
  public <R, K, L> Relation<Pair<T, R>> rightJoin(
      Relation<R> right, KeyFunction<T, K> leftKey, KeyFunction<R, L> rightKey) {
    return rightJoin(right, On.keys(leftKey, rightKey));
  }

  /** A right join whose result takes each field from the side that has one of its name. */
  public <R, O> Relation<O> rightJoin(
      Relation<R> right, On<? super T, ? super R> on, Class<O> result) {
    return Joins.byName(JoinKind.RIGHT, this, right, on, Declared.type(result));
  }

  /** A right join whose result takes each field from the side that has one of its name. */
  public <R, K, L, O> Relation<O> rightJoin(
      Relation<R> right, KeyFunction<T, K> leftKey, KeyFunction<R, L> rightKey, Class<O> result) {
    return rightJoin(right, On.keys(leftKey, rightKey), result);
  }

  /** A join that also passes each unmatched record of {@code right}, with null as its partner. */
  public <R, K, L, O> Relation<O> rightJoin(
      Relation<R> right,
      KeyFunction<T, K> leftKey,
      KeyFunction<R, L> rightKey,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return rightJoin(right, On.keys(leftKey, rightKey), result, function);
  }

  /** A join that also passes each unmatched record of {@code right}, with null as its partner. */
  public <R, O> Relation<O> rightJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return rightJoin(right, on, Declared.type(result), function);
  }

  /** A join that also passes each unmatched record of {@code right}, with null as its partner. */
  public <R, O> Relation<O> rightJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      RecordType<O> result,
      PairFunction<T, R, O> function) {
    return Joins.of(JoinKind.RIGHT, this, right, on, result, function);
  }

  /** The pairs of a full join. The missing half of an unmatched record is null. */
  public <R> Relation<Pair<T, R>> fullJoin(Relation<R> right, On<? super T, ? super R> on) {
    return Joins.toPairs(JoinKind.FULL, this, right, on);
  }

  /** The pairs of a full join. The missing half of an unmatched record is null. */
  public <R, K, L> Relation<Pair<T, R>> fullJoin(
      Relation<R> right, KeyFunction<T, K> leftKey, KeyFunction<R, L> rightKey) {
    return fullJoin(right, On.keys(leftKey, rightKey));
  }

  /** A full join whose result takes each field from the side that has one of its name. */
  public <R, O> Relation<O> fullJoin(
      Relation<R> right, On<? super T, ? super R> on, Class<O> result) {
    return Joins.byName(JoinKind.FULL, this, right, on, Declared.type(result));
  }

  /** A full join whose result takes each field from the side that has one of its name. */
  public <R, K, L, O> Relation<O> fullJoin(
      Relation<R> right, KeyFunction<T, K> leftKey, KeyFunction<R, L> rightKey, Class<O> result) {
    return fullJoin(right, On.keys(leftKey, rightKey), result);
  }

  /** A join that also passes the unmatched records of both sides, with null as their partner. */
  public <R, K, L, O> Relation<O> fullJoin(
      Relation<R> right,
      KeyFunction<T, K> leftKey,
      KeyFunction<R, L> rightKey,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return fullJoin(right, On.keys(leftKey, rightKey), result, function);
  }

  /** A join that also passes the unmatched records of both sides, with null as their partner. */
  public <R, O> Relation<O> fullJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return fullJoin(right, on, Declared.type(result), function);
  }

  /** A join that also passes the unmatched records of both sides, with null as their partner. */
  public <R, O> Relation<O> fullJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      RecordType<O> result,
      PairFunction<T, R, O> function) {
    return Joins.of(JoinKind.FULL, this, right, on, result, function);
  }

  /** The records that have a match, each as often as before however many matches it has. */
  public <R, K, L> Relation<T> semiJoin(
      Relation<R> right, KeyFunction<T, K> leftKey, KeyFunction<R, L> rightKey) {
    return semiJoin(right, On.keys(leftKey, rightKey));
  }

  /** The records that have a match, each as often as before however many matches it has. */
  public <R> Relation<T> semiJoin(Relation<R> right, On<? super T, ? super R> on) {
    return Joins.filter(JoinKind.SEMI, this, right, on, null);
  }

  /** The records for which some record with an equal key passes a test. */
  public <R> Relation<T> semiJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      PairCondition<? super T, ? super R> condition) {
    return Joins.filter(JoinKind.SEMI, this, right, on, condition);
  }

  /** The records that have no match, as with SQL's {@code NOT EXISTS}. */
  public <R, K, L> Relation<T> antiJoin(
      Relation<R> right, KeyFunction<T, K> leftKey, KeyFunction<R, L> rightKey) {
    return antiJoin(right, On.keys(leftKey, rightKey));
  }

  /** The records that have no match, as with SQL's {@code NOT EXISTS}. */
  public <R> Relation<T> antiJoin(Relation<R> right, On<? super T, ? super R> on) {
    return Joins.filter(JoinKind.ANTI, this, right, on, null);
  }

  /** The records for which no record with an equal key passes a test. */
  public <R> Relation<T> antiJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      PairCondition<? super T, ? super R> condition) {
    return Joins.filter(JoinKind.ANTI, this, right, on, condition);
  }

  /** Every pair of records. */
  public <R> Relation<Pair<T, R>> crossJoin(Relation<R> right) {
    return crossJoin(right, RecordType.pair(type, right.type()), Relation.pairing());
  }

  /** For every pair of records, a result that takes each field from the side that has it. */
  public <R, O> Relation<O> crossJoin(Relation<R> right, Class<O> result) {
    return Joins.byName(
        JoinKind.CROSS, this, right, On.keys(Key.<T>none(), Key.<R>none()), Declared.type(result));
  }

  /** A result for every pair of records. */
  public <R, O> Relation<O> crossJoin(
      Relation<R> right, Class<O> result, PairFunction<T, R, O> function) {
    return crossJoin(right, Declared.type(result), function);
  }

  /** A result for every pair of records. */
  public <R, O> Relation<O> crossJoin(
      Relation<R> right, RecordType<O> result, PairFunction<T, R, O> function) {
    On<T, R> always = On.keys(Key.<T>none(), Key.<R>none());
    return Joins.of(JoinKind.CROSS, this, right, always, result, function);
  }

  /**
   * One result for each record and its match: of the records with an equal key, the latest whose
   * {@code since} is at or before the record's {@code time}, or else null. Of several with that
   * time it is the last in the input. A null time matches nothing.
   */
  public <R, A, B, O> Relation<O> asOfJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      KeyFunction<T, A> time,
      KeyFunction<R, B> since,
      Class<O> result,
      PairFunction<T, R, O> function) {
    return asOfJoin(right, on, time, since, Declared.type(result), function);
  }

  /** One result for each record and the latest match at or before its time, or else null. */
  public <R, A, B, O> Relation<O> asOfJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      KeyFunction<T, A> time,
      KeyFunction<R, B> since,
      RecordType<O> result,
      PairFunction<T, R, O> function) {
    return Joins.asOf(this, right, on, Key.of(time), Key.of(since), result, function);
  }

  /** Each record, paired with the latest match at or before its time, or else with null. */
  public <R, A, B> Relation<Pair<T, R>> asOfJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      KeyFunction<T, A> time,
      KeyFunction<R, B> since) {
    return asOfJoin(
        right, on, time, since, RecordType.pair(type, right.type()), Relation.pairing());
  }

  /** An as-of join whose result takes each field from the side that has one of its name. */
  public <R, A, B, O> Relation<O> asOfJoin(
      Relation<R> right,
      On<? super T, ? super R> on,
      KeyFunction<T, A> time,
      KeyFunction<R, B> since,
      Class<O> result) {
    RecordType<O> filled = Declared.type(result);
    return asOfJoin(
        right,
        on,
        time,
        since,
        filled,
        Joins.<T, R, O>filler(AsOfJoin.STEP, JoinKind.LEFT, this, right, on, filled));
  }

  /**
   * These records with changes applied: a change replaces the records that have its key, or is
   * added. Of several changes with one key, the last in the input counts. A null key matches
   * nothing, so all records that have one are kept.
   */
  public Relation<T> upsert(Relation<T> changes, Key<T, ?> key) {
    return Joins.upsert(this, changes, key);
  }

  /** These records with changes applied, matched by the value of a function. */
  public <K> Relation<T> upsert(Relation<T> changes, KeyFunction<T, K> key) {
    return upsert(changes, Key.of(key));
  }

  /** These records with changes applied, matched by fields, as in {@code "shop, id"}. */
  public Relation<T> upsert(Relation<T> changes, String fields) {
    return upsert(changes, Key.fields(fields));
  }

  Aggregable<Row, T> whole() {
    GroupKey<T, Row> none = GroupKey.of(Key.none(), type);
    return new Aggregable<>(none.type(), type, new KeyedGroups<>(this, none, true, Key.whole()));
  }

  /** Adds a step that reads this relation alone. */
  <O> Relation<O> then(
      String name, RecordType<O> result, BiFunction<StepOrigin, RelNode, RelNode.Computed> step) {
    return add(name, result, List.of(this), (origin, inputs) -> step.apply(origin, inputs.get(0)));
  }

  /** Adds a second node to the last step, whose first node remains the one that users name. */
  <O> Relation<O> finishing(String name, RecordType<O> result, MapFunction<T, O> mapper) {
    return new Relation<>(process(result, mapper).named(name).node, result, rewrites, last);
  }

  /** Adds a step. Until a run starts, its phase is only an outline. */
  static <O> Relation<O> add(
      String name,
      RecordType<O> result,
      List<? extends Relation<?>> inputs,
      BiFunction<StepOrigin, List<RelNode>, RelNode.Computed> step) {
    Relation<?> first = inputs.get(0);
    StepOrigin origin = new StepOrigin(name, result);
    List<RelNode> nodes = new ArrayList<>();
    for (Relation<?> input : inputs) {
      boolean sameGraph = input.rewrites.equals(first.rewrites);
      nodes.add(sameGraph ? input.node : new RelNode.Scan(input.pipe(), input.type));
      origin.outline().reads(pipeOf(input.node));
    }
    RelNode.Computed node = step.apply(origin, List.copyOf(nodes));
    origin.outline().outlines(node, first.rewrites);
    return new Relation<>(node, result, first.rewrites, origin);
  }

  // Written once, as javac deserializes all of a class's references to one method as the first.
  private static <A, B> PairFunction<A, B, Pair<A, B>> pairing() {
    return Pair::new;
  }

  private static Pipe<?> pipeOf(RelNode node) {
    return node instanceof RelNode.Scan scan
        ? scan.pipe()
        : ((RelNode.Computed) node).origin().pipe();
  }
}
